#include "sandbox/Cluster.h"

#include "base/Ids.h"
#include "base/Json.h"
#include "platform/Descriptors.h"
#include "sandbox/Bubblewrap.h"
#include "sandbox/Kubectl.h"
#include "sandbox/RemoteCell.h"
#include "sandbox/Watchdog.h"

#include <QDeadlineTimer>
#include <QJsonArray>
#include <QRegularExpression>

namespace countersign {
namespace {

constexpr Duration kRequestTime = 20s;
constexpr Duration kQuestionTime = 5s;
constexpr Duration kSchedulingTime = 5min; // A node may have to be added, and to fetch the image.
constexpr Duration kBetweenLooksAtPod = 10s;
constexpr const char* kOwnerLabel = "countersign/executor";
constexpr const char* kRunLabel = "countersign/run";

QStringList loaderCommand(const QString& role)
{
    return {kPythonPath, "-I", "-S", "-c", resourceFile("cell/cell_loader.py"), role};
}

class Pod final : public Carrier {
public:
    explicit Pod(std::shared_ptr<Cluster> cluster)
        : m_cluster(std::move(cluster))
        , m_name(newId("cell"))
    {
    }
    ~Pod() override { m_cluster->discard(m_name); }
    Q_DISABLE_COPY_MOVE(Pod)

    const QString& name() const { return m_name; }

    Result<> start(const QJsonObject& manifest, const File& stream, const std::stop_token& stop)
    {
        const ClusterSettings& settings = m_cluster->settings();
        TRY(Kubectl::run(settings, {"create", "--validate=false", "--filename=-"}, kRequestTime, stop,
                         compactJson(manifest)));
        TRY(awaitRunning(stop));
        return m_exec.start(
            settings, QStringList{"exec", "--stdin", "--container=cell", m_name, "--"} + loaderCommand("pod"),
            stream, stream);
    }

    bool mayFallSilent() const override { return true; }
    bool hasEnded() const override { return m_exec.waitForEnd(0ms); }

    Error causeOfLoss(const CellLimits& limits) const override
    {
        const bool isSilent = !m_exec.waitForEnd(500ms);
        const Result<QString> trouble = troubleOf({});
        if (trouble && trouble->contains("OOMKilled"))
            return overMemory(limits).value();
        const QString cause = !trouble              ? trouble.error().message
                              : !trouble->isEmpty() ? "The cluster says: " + *trouble
                              : isSilent            ? "Its node has stopped answering."
                                                    : "Its stream ended (" + m_exec.complaint() + ").";
        return {ErrorCode::CellFailed, QString("Its Pod, %1, was lost. %2").arg(m_name, cause)};
    }

private:
    /// Whatever the cluster has against it. Empty if all is well.
    Result<QString> troubleOf(const std::stop_token& stop) const
    {
        const QStringList fields{"reason",
                                 "message",
                                 R"(conditions[?(@.type=="DisruptionTarget")].message)",
                                 R"(conditions[?(@.type=="PodScheduled")].message)",
                                 "containerStatuses[*].state.*.reason",
                                 "containerStatuses[*].state.*.message"};
        const QString output = "--output=jsonpath=found {.status." + fields.join("} {.status.") + '}';
        const QString told
            = TRY(Kubectl::run(m_cluster->settings(), {"get", "pod", m_name, "--ignore-not-found", output},
                               kQuestionTime, stop));
        return told.isEmpty() ? QString("It was evicted or deleted.") : told.section(' ', 1);
    }

    /// A node that cannot make a Pod, as for want of its runtime, says so only in an event.
    QString refusalByNode(const std::stop_token& stop) const
    {
        const QString wanted = "--field-selector=reason=FailedCreatePodSandBox,involvedObject.name=" + m_name;
        return Kubectl::run(m_cluster->settings(),
                            {"get", "events", wanted, "--output=jsonpath={.items[*].message}"}, kQuestionTime,
                            stop)
            .value_or(QString());
    }

    Result<> awaitRunning(const std::stop_token& stop) const
    {
        // Waiting mends only a lack of room, or an image that is on its way.
        static const QRegularExpression passing(R"(\A(ContainerCreating|0/\d+ nodes .*|no nodes .*|)\z)");
        const QStringList waiting{"wait", "--for=condition=Ready",
                                  QString("--timeout=%1s").arg(kBetweenLooksAtPod / 1s), "pod/" + m_name};
        const QDeadlineTimer deadline(kSchedulingTime);
        while (!Kubectl::run(m_cluster->settings(), waiting, kRequestTime, stop)) {
            const QString refusal = refusalByNode(stop);
            const QString trouble = refusal.isEmpty() ? TRY(troubleOf(stop)) : refusal;
            if (deadline.hasExpired() || !trouble.contains(passing))
                return fail(ErrorCode::CellUnavailable,
                            "Its Pod did not start. The cluster says: " + trouble);
            std::this_thread::sleep_for(200ms); // In case it is the waiting that is refused.
        }
        return {};
    }

    std::shared_ptr<Cluster> m_cluster;
    QString m_name;
    Kubectl m_exec;
};

} // namespace

Cluster::Cluster(ClusterSettings settings, QString owner)
    : m_settings(std::move(settings))
    , m_owner(std::move(owner))
    , m_run(newId("run"))
    , m_sweeper([this](const std::stop_token& stop) { sweep(stop); })
{
}

Result<> Cluster::checkOffers(Isolation isolation) const
{
    if (isolation == Isolation::Namespaces || m_settings.runtimeClasses.contains(isolation))
        return {};
    return fail(ErrorCode::TaskNotPermitted,
                QString("The policy asks for %1, and %2 names no runtime class for that, so nothing was run.")
                    .arg(nameOf(isolation), kClusterFile));
}

QJsonObject Cluster::podFor(const CellSpec& spec, const QString& name) const
{
    const QJsonObject unconfined{{"type", "Unconfined"}};
    const QJsonObject container{
        {"name", "cell"},
        {"image", m_settings.repository + "@sha256:" + orEmpty(spec.site.image).digest.hex()},
        {"imagePullPolicy", "IfNotPresent"},
        {"command", toJsonArray(loaderCommand("keep"))},
        {"resources", QJsonObject{{"requests", QJsonObject{{"cpu", "50m"}, {"memory", "256Mi"}}},
                                  {"limits", QJsonObject{{"memory", QString::number(memoryToCarry(spec))}}}}},
        {"volumeMounts", QJsonArray{QJsonObject{{"name", "inputs"}, {"mountPath", kInputHatch}}}},
        // The runtime's own profiles forbid the namespaces that take the network away. The cell's filter is
        // stricter.
        {"securityContext", QJsonObject{{"runAsNonRoot", true},
                                        {"runAsUser", 1000},
                                        {"runAsGroup", 1000},
                                        {"readOnlyRootFilesystem", true},
                                        {"allowPrivilegeEscalation", false},
                                        {"capabilities", QJsonObject{{"drop", QJsonArray{"ALL"}}}},
                                        {"seccompProfile", unconfined},
                                        {"appArmorProfile", unconfined}}}};
    QJsonObject terms{{"containers", QJsonArray{container}},
                      {"volumes", QJsonArray{QJsonObject{{"name", "inputs"},
                                                         {"emptyDir", QJsonObject{{"medium", "Memory"}}}}}},
                      {"restartPolicy", "Never"},
                      {"terminationGracePeriodSeconds", 1},
                      {"automountServiceAccountToken", false},
                      {"enableServiceLinks", false},
                      {"dnsPolicy", "None"},
                      {"dnsConfig", QJsonObject{{"nameservers", QJsonArray{"127.0.0.1"}}}}};
    if (m_settings.runtimeClasses.contains(spec.site.isolation))
        terms["runtimeClassName"] = m_settings.runtimeClasses[spec.site.isolation];
    return {{"apiVersion", "v1"},
            {"kind", "Pod"},
            {"metadata", QJsonObject{{"name", name},
                                     {"labels", QJsonObject{{kOwnerLabel, m_owner}, {kRunLabel, m_run}}}}},
            {"spec", terms}};
}

Result<std::unique_ptr<Cell>> Cluster::start(const CellSpec& spec, const std::stop_token& stop)
{
    SocketPair stream = TRY(socketPair());
    auto pod = std::make_unique<Pod>(spec.site.cluster);
    TRY(pod->start(podFor(spec, pod->name()), std::exchange(stream.theirs, {}), stop));
    return startRemoteCell(std::move(pod), std::move(stream.ours), spec, stop);
}

void Cluster::discard(const QString& pod)
{
    const std::scoped_lock lock(m_mutex);
    m_discarded << pod;
    m_hasWork.notify_one();
}

/// A Pod ends by itself once its stream has. This only tidies up, and tries until it can.
void Cluster::sweep(const std::stop_token& stop)
{
    constexpr qsizetype kDeletedAtOnce = 50;
    const QStringList deletion{"delete", "pod", "--wait=false", "--ignore-not-found"};
    std::ignore = Kubectl::run(
        m_settings,
        deletion
            + QStringList{QString("--selector=%1=%2,%3!=%4").arg(kOwnerLabel, m_owner, kRunLabel, m_run)},
        kSchedulingTime, stop);
    std::unique_lock lock(m_mutex);
    while (m_hasWork.wait(lock, stop, [this] { return !m_discarded.isEmpty(); })) {
        const QStringList pods = m_discarded.mid(0, kDeletedAtOnce);
        lock.unlock();
        const bool areGone = Kubectl::run(m_settings, deletion + pods,
                                          stop.stop_requested() ? kQuestionTime : kRequestTime, {})
                                 .has_value();
        lock.lock();
        if (areGone)
            m_discarded.remove(0, pods.size());
        else if (m_hasWork.wait_for(lock, stop, kBetweenLooksAtPod, [&] { return stop.stop_requested(); }))
            return;
    }
}

} // namespace countersign
