// A team's executor over TLS on loopback: each interactive request with 100,000 artifacts stored, beside the
// same with 10,000; then 50 consoles and 20 agents at work on the larger store. QT_QPA_PLATFORM=offscreen
// build/release/bin/load-bench [SECONDS [LOG_ENTRIES]]

#include "Filling.h"
#include "Measure.h"
#include "client/Dial.h"
#include "widgets/RecordView.h"
#include "window/Workspace.h"

#include <QApplication>

#include <cmath>
#include <cstdio>
#include <future>
#include <set>
#include <thread>

using namespace countersign;
using namespace countersign::test;

namespace {

constexpr int kConsoles = 50;
constexpr int kAgents = 20;
constexpr int kArtifacts = 100'000;
using Moment = std::chrono::steady_clock::time_point;

template <class Work>
double millisecondsFor(Work work)
{
    QElapsedTimer timer;
    timer.start();
    work();
    return millisecondsOf(timer);
}

double percentile(std::vector<double> values, double share)
{
    std::ranges::sort(values);
    return values.at(static_cast<size_t>(std::ceil(share * static_cast<double>(values.size()))) - 1);
}

QString newestCandidate(Caller& analyst, qsizetype skipping)
{
    return must(analyst.call("queue.list", {{"search", "is:ready"}}))
        .value("items")[skipping]["id"]
        .toString();
}

Statement approvalOf(Caller& analyst, const QString& id)
{
    const Review review = must(Review::fetch(analyst, id));
    return must(review.approval(analyst, must(review.offer()), 10min, {}));
}

/// A team's executor with its agents and reviewers, and a tenth of its artifacts in quarantine.
void setUpTeam(Installation& site, int artifacts, qint64 logEntries)
{
    QString requesters;
    for (int number = 0; number < kAgents; ++number) {
        site.addAgent(QString("agent-%1").arg(number));
        requesters += QString("'agent-%1', ").arg(number);
    }
    for (int number = 0; number < kConsoles; ++number)
        site.addPerson(QString("reviewer-%1").arg(number), "analyst");
    Caller admin = site.as("admin");
    must(applyPolicy(admin, site.policyText().replace("requesters = [", "requesters = [" + requesters)));
    site.serveTeam();

    const QString waiting = site.artifact();
    const QString quarantined = site.artifact("x", "stray.txt");
    fillQueue(site, waiting, artifacts / 10 * 9);
    fillQueue(site, quarantined, artifacts / 10);
    fillLog(site, logEntries);
    must(startExecutor(site.home()));
}

using Timing = std::function<double(const Installation&, Caller&)>;

double timeApproval(const Installation&, Caller& analyst)
{
    const Statement approval = approvalOf(analyst, newestCandidate(analyst, 0));
    DeliveryView delivery;
    const double taken = millisecondsFor([&] { delivery = must(relayApproval(analyst, approval)); });
    must(awaitDelivery(analyst, delivery.id));
    return taken;
}

Timing timing(const QString& op, const QJsonObject& arguments = {})
{
    return [=](const Installation&, Caller& client) {
        return millisecondsFor([&] { must(client.call(op, arguments)); });
    };
}

double timeReview(const Installation& site, Caller& analyst)
{
    return timing("artifact.review", {{"id", newestCandidate(analyst, 0)}})(site, analyst);
}

/// The two stores are asked in turn, or a machine that slows down would pass for growth.
void benchGrowth(const Installation& large, qint64 logEntries)
{
    Installation small;
    setUpTeam(small, kArtifacts / 10, logEntries / 10);
    Caller withFew = small.as("owner");
    Caller withMany = large.as("owner");
    const std::vector<std::pair<const char*, Timing>> requests{
        {"approval.relay", timeApproval},
        {"queue.list", timing("queue.list")},
        {"queue.list, no match", timing("queue.list", {{"search", "nothing-has-this"}})},
        {"quarantine.list", timing("queue.list", {{"quarantine", true}})},
        {"artifact.review", timeReview},
        {"task.list", timing("task.list")},
        {"delivery.list", timing("delivery.list", {{"waiting", true}})},
        {"audit.list", timing("audit.list")},
        {"audit.head", timing("audit.head", {{"since", 9}})},
        {"policy.list", timing("policy.list")},
        {"status", timing("status")}};
    for (const auto& [name, once] : requests) {
        std::vector<double> few;
        std::vector<double> many;
        for (int round = 0; round < 25; ++round) {
            few.push_back(once(small, withFew));
            many.push_back(once(large, withMany));
        }
        std::printf("%-22s %6.2f ms with 100,000 artifacts, %.2f times that with 10,000\n", name,
                    median(many), median(many) / median(few));
    }
}

/// Runs one script after another, each of which makes a report, with a second's thought between them.
qint64 workAsAgent(const Installation& site, const QString& name, const std::stop_token& stop)
{
    Caller agent = site.as(name);
    qint64 tasks = 0;
    for (; !stop.stop_requested(); ++tasks) {
        must(awaitTask(agent,
                       must(startTask(agent, {.policy = "plain", .scriptPath = site.path("agent.py")}))));
        std::this_thread::sleep_for(1s);
    }
    return tasks;
}

/// Real consoles, on Review, that paint only once: their people's own machines would do that work.
class Consoles {
public:
    explicit Consoles(const Installation& site)
    {
        for (int number = 0; number < kConsoles; ++number) {
            ui::Workspace& window
                = m_windows.emplace_back(site.way(), site.identity(QString("reviewer-%1").arg(number)));
            window.open({ui::Place::Review});
            window.show();
            auto* view = window.findChild<QWidget*>("reviewScreen")->findChild<ui::RecordView*>("queue");
            auto* queue = static_cast<ui::ListModel*>(view->model());
            spinUntil([&] { return queue->rowCount() > 0; });
            view->setCurrentIndex(queue->index(90, 0));
            window.grab();
            window.setUpdatesEnabled(false);
            QObject::connect(queue, &ui::ListModel::refreshed, &window, [this, queue] { lookIn(queue); });
            m_queues.insert(queue);
        }
    }

    /// From any thread: the artifact is about to leave the queue.
    void expectToGo(const QString& id)
    {
        QMetaObject::invokeMethod(
            qApp,
            [this, id, now = std::chrono::steady_clock::now()] { m_awaited.push_back({id, now, m_queues}); },
            Qt::QueuedConnection);
    }

    /// For each, how long the last console took.
    const std::vector<double>& delays() const { return m_delays; }

private:
    struct Change {
        QString id;
        Moment made;
        std::set<const ui::ListModel*> unaware;
    };

    void lookIn(const ui::ListModel* queue)
    {
        for (Change& change : m_awaited) {
            if (!change.unaware.contains(queue) || queue->keys().contains(change.id))
                continue;
            change.unaware.erase(queue);
            if (change.unaware.empty())
                m_delays.push_back(
                    std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - change.made)
                        .count());
        }
        std::erase_if(m_awaited, [](const Change& change) { return change.unaware.empty(); });
    }

    std::list<ui::Workspace> m_windows;
    std::set<const ui::ListModel*> m_queues;
    std::vector<Change> m_awaited;
    std::vector<double> m_delays;
};

struct Probes {
    std::vector<double> queue;
    std::vector<double> review;
    std::vector<double> approval;
    std::vector<double> megabytes; ///< The executor's, after each approval.
};

/// One more analyst, who opens the queue afresh four times for each file that they approve.
Probes probe(const Installation& site, Consoles& consoles, Duration lasting)
{
    std::this_thread::sleep_for(10s); // Until every console has loaded all its screens.
    Caller analyst = site.as("analyst-1");
    const QString pid = must(analyst.call("status")).value("pid").toVariant().toString();
    Probes seen;
    for (const QDeadlineTimer end(lasting); !end.hasExpired();) {
        for (int round = 0; round < 4; ++round) {
            seen.queue.push_back(millisecondsFor([&] { must(analyst.call("queue.list")); }));
            std::this_thread::sleep_for(250ms);
        }
        const QString id = newestCandidate(analyst, 20);
        Statement approval;
        seen.review.push_back(millisecondsFor([&] { approval = approvalOf(analyst, id); }));
        consoles.expectToGo(id);
        seen.approval.push_back(millisecondsFor([&] { must(relayApproval(analyst, approval)); }));
        seen.megabytes.push_back(residentMegabytes(pid));
    }
    return seen;
}

void benchLoad(const Installation& site, Duration lasting)
{
    site.write("agent.py",
               "import time; open('outputs/report.csv', 'w').write(f'item,value\\nbolt,{time.time()}\\n')");
    Consoles consoles(site);
    const std::stop_source stop;
    std::vector<std::future<qint64>> agents(kAgents);
    for (int number = 0; auto& agent : agents)
        agent = std::async(std::launch::async, workAsAgent, std::cref(site),
                           QString("agent-%1").arg(number++), stop.get_token());
    auto probing = std::async(std::launch::async, probe, std::cref(site), std::ref(consoles), lasting);
    while (probing.wait_for(0s) != std::future_status::ready)
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    stop.request_stop();
    qint64 tasks = 0;
    for (auto& agent : agents)
        tasks += agent.get();

    const Probes seen = probing.get();
    for (const auto& [name, times] : {std::pair{"queue", seen.queue},
                                      {"review", seen.review},
                                      {"approval", seen.approval},
                                      {"to every console", consoles.delays()}})
        std::printf("%-22s median %4.0f ms, 99th percentile %4.0f ms, longest %4.0f ms, of %zu\n", name,
                    median(times), percentile(times, 0.99), percentile(times, 1), times.size());
    std::printf("%lld tasks in %lld s. The executor's memory, by tenths of the run:", tasks,
                qint64{lasting / 1s});
    for (size_t tenth = 1; tenth <= 10; ++tenth)
        std::printf(" %.0f", seen.megabytes.at((seen.megabytes.size() - 1) * tenth / 10));
    std::puts(" MB");
}

} // namespace

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    try {
        Installation site;
        qputenv("XDG_STATE_HOME", QFile::encodeName(site.path("state")));
        const qint64 logEntries = QApplication::arguments().value(2, "1000000").toLongLong();
        setUpTeam(site, kArtifacts, logEntries);
        benchGrowth(site, logEntries);
        benchLoad(site, 1s * QApplication::arguments().value(1, "600").toInt());
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
