#include "demo/Demo.h"
#include "operations/Pauses.h"
#include "operations/RemoteSession.h"
#include "support/BackEnds.h"
#include "support/Installation.h"
#include "support/Ran.h"

#include <QTcpServer>

namespace countersign::test {
namespace {

constexpr int kPatienceMs = 90'000;

/// The supplier demo's task, from its script to a delivered report.
void walkSupplierDemo(const QString& isolation, bool withCluster)
{
    Demo demo;
    must(demo.setUp());
    lendBackEnds(demo.home(), withCluster);
    Client admin = must(demo.logIn("admin"));
    QString policy = orEmpty(must(admin.ask(GetPolicy{"supplier-discrepancy"})).text);
    must(applyPolicy(
        admin, policy.replace("timeout = \"2m\"",
                              QString("timeout = '14m'\nimage = 'usual'\nisolation = '%1'").arg(isolation))));
    const TaskView task = must(demo.runComparison(Demo::Care::Careful));
    QVERIFY(task.image);
    Client analyst = must(demo.logIn(Demo::kAnalyst));
    const Review report = must(reviewMadeBy(analyst, task));
    QCOMPARE(nameOf(report.artifact.state), "candidate");
    QCOMPARE(orEmpty(report.artifact.proof).proven, 37);
    const DeliveryView sent
        = must(relayApproval(analyst, must(report.approval(analyst, must(report.offer()), 5min, {}))));
    QCOMPARE(nameOf(must(awaitDelivery(analyst, sent.id)).state), "verified");
    QVERIFY(QFile::exists(demo.file("inbox/discrepancies.csv")));
}

RemoteSession sessionOf(Client& agent)
{
    RemoteSession task = must(RemoteSession::open(agent, {{"plain"}}));
    must(task.run({"kept = 7"}));
    return task;
}

QString endOf(Caller& agent, const RemoteSession& task)
{
    const QJsonObject ended = must(agent.callUntil(
        "task.get", {{"id", task.id()}}, [](const QJsonObject& each) { return each["state"] != "running"; }));
    return ended["error"]["code"].toString() + ' ' + ended["error"]["message"].toString();
}

QString printedBy(const QStringList& command)
{
    const Ran ran = Ran::of(command, QProcessEnvironment::systemEnvironment(), "/");
    return (ran.out + ran.err).trimmed();
}

} // namespace

class MachineTest : public QObject {
    Q_OBJECT

    static QString machinesRunning()
    {
        return printedBy({"pgrep", "--count", "--full", "^/usr/bin/qemu-system-x86_64 .*disk.squashfs"});
    }

private slots:
    void theDemoRunsInAnImage() { walkSupplierDemo("namespaces", false); }
    void theDemoRunsInAMachine() { walkSupplierDemo("microvm-emulated", false); }

    void noMachineOutlivesItsExecutor()
    {
        const Installation site({.execution = "isolation = 'microvm-emulated'\nimage = 'usual'"});
        lendBackEnds(site.home(), false);
        Caller agent = site.as("agent");
        sessionOf(agent);
        QVERIFY(machinesRunning() != "0");
        site.killExecutor();
        QTRY_COMPARE(machinesRunning(), "0");
    }
};

/// The executor has only the rights of packaging/kubernetes/cells.yaml. These commands have an
/// administrator's.
class PodTest : public QObject {
    Q_OBJECT

    static QString kubectl(const QString& words)
    {
        return printedBy(QStringList{"kubectl", "--namespace=countersign-cells"} + words.split(' '));
    }
    static QStringList podsRunning()
    {
        return kubectl("get pods --field-selector=status.phase=Running --sort-by=.metadata.creationTimestamp "
                       "--output=jsonpath={.items[*].metadata.name}")
            .split(' ', Qt::SkipEmptyParts);
    }

    struct Team {
        explicit Team(const PolicyParts& parts = {})
            : site(parts)
        {
            lendBackEnds(site.home(), true);
        }
        Installation site;
    };

private slots:
    void init()
    {
        printedBy({"cluster-fault", "api", "thaw"});
        printedBy({"cluster-fault", "node", "thaw"});
        kubectl("delete pods --all");
    }

    void theDemoRunsInAPod() { walkSupplierDemo("namespaces", true); }

    void aRuntimeClassIsChosenByTheIsolation()
    {
        const Team team({.execution = "isolation = 'microvm'"});
        Caller agent = team.site.as("agent");
        sessionOf(agent);
        QCOMPARE(kubectl("get pods --output=jsonpath={.items[*].spec.runtimeClassName}"), "second");
    }

    void aRuntimeThatTheNodeLacksIsNamed()
    {
        const Team team({.execution = "isolation = 'gvisor'"});
        const QJsonObject task = team.site.run("print(1)");
        QCOMPARE(task["error"]["code"], "cell.unavailable");
        VERIFY_CONTAINS(task["error"]["message"].toString(), "no runtime for");
    }

    void aCellHasNoRouteThoughItsPodHas()
    {
        QTcpServer server;
        const QString node = qEnvironmentVariable("CLUSTER_NODE_ADDRESS");
        QVERIFY(server.listen(QHostAddress(node)));
        const QString dial = QString("__import__('socket').create_connection(('%1',%2),5)")
                                 .arg(node)
                                 .arg(server.serverPort());
        const Team team;
        Caller agent = team.site.as("agent");
        const RemoteSession task = sessionOf(agent);
        VERIFY_CONTAINS(QString::fromUtf8(must(task.run({dial.toUtf8()})).standardError),
                        "Network is unreachable");
        QVERIFY(!server.waitForNewConnection(0));
        const QString pod = podsRunning().value(0);
        QCOMPARE(kubectl("exec " + pod + " -- python3 -c " + dial), "");
        QVERIFY(server.waitForNewConnection(kPatienceMs));
        VERIFY_CONTAINS(kubectl("exec " + pod + " -- ls /run/secrets"), "No such file");
    }

    void theExecutorsRightsGoNoFurther()
    {
        const QString asExecutor = "--as=system:serviceaccount:countersign-cells:executor ";
        VERIFY_CONTAINS(kubectl(asExecutor + "get secrets"), "Forbidden");
        VERIFY_CONTAINS(kubectl(asExecutor + "get pods --all-namespaces"), "Forbidden");
        VERIFY_CONTAINS(kubectl(asExecutor + "run more --image=none --dry-run=server"),
                        "ValidatingAdmissionPolicy");
    }

    void aPauseEndsItsPods()
    {
        const Team team;
        Caller agent = team.site.as("agent");
        const RemoteSession task = sessionOf(agent);
        must(task.run({"while True: pass"}, 100ms));
        Caller security = team.site.as("security");
        QElapsedTimer timer;
        timer.start();
        must(pauseWork(security, {"acme"}, "A test"));
        VERIFY_CONTAINS(endOf(agent, task), "task.paused");
        qInfo() << "Its cell had ended after" << timer.elapsed() << "ms";
        QTRY_COMPARE_WITH_TIMEOUT(kubectl("get pods --output=name"), "", kPatienceMs);
    }

    void aPodDiesWithItsExecutorAndTheNextTidiesUp()
    {
        const Team team;
        Caller agent = team.site.as("agent");
        sessionOf(agent);
        team.site.killExecutor();
        QTRY_COMPARE_WITH_TIMEOUT(podsRunning().size(), 0, kPatienceMs);
        team.site.as("agent");
        QTRY_COMPARE_WITH_TIMEOUT(kubectl("get pods --output=name"), "", kPatienceMs);
    }

    void anEvictionFailsOnlyItsOwnTask()
    {
        const Team team;
        Caller agent = team.site.as("agent");
        const RemoteSession evicted = sessionOf(agent);
        const QString pod = podsRunning().value(0);
        const RemoteSession other = sessionOf(agent);
        const QString order
            = team.site.write("eviction.json", compactJson({{"apiVersion", "policy/v1"},
                                                            {"kind", "Eviction"},
                                                            {"metadata", QJsonObject{{"name", pod}}}}));
        kubectl(QString("create --raw /api/v1/namespaces/countersign-cells/pods/%1/eviction --filename %2")
                    .arg(pod, order));
        VERIFY_CONTAINS(endOf(agent, evicted).toLower(), "evict");
        QCOMPARE(must(other.run({"kept"})).value, "7");
    }

    void silenceFailsItsTasksAndNothingElse_data()
    {
        QTest::addColumn<QString>("part");
        QTest::addColumn<QString>("cause");
        QTest::newRow("a lost node") << "node" << "Its node has stopped answering";
        QTest::newRow("an API server out of reach") << "api" << "API server does not answer";
    }

    void silenceFailsItsTasksAndNothingElse()
    {
        QFETCH(const QString, part);
        QFETCH(const QString, cause);
        const Team team;
        const QString report = team.site.artifact();
        Caller agent = team.site.as("agent");
        const RemoteSession task = sessionOf(agent);
        printedBy({"cluster-fault", part, "freeze"});
        QCOMPARE(team.site.deliver(report).value("state"), "verified");
        VERIFY_CONTAINS(endOf(agent, task), cause);
        printedBy({"cluster-fault", part, "thaw"});
        QCOMPARE(must(sessionOf(agent).run({"kept"})).value, "7");
    }

    void doctorTriesIt()
    {
        const Team team;
        qputenv("COUNTERSIGN_HOME", team.site.home().path().toUtf8());
        const QString report = printedBy({siblingProgram("countersign"), "doctor"});
        VERIFY_CONTAINS(report, "ok      image usual in a Pod");
        VERIFY_CONTAINS(report, "ok      a Pod for microvm");
    }
};

const bool kMachineSuite = registerSuite<MachineTest>();
const bool kPodSuite = registerSuite<PodTest>();

} // namespace countersign::test

#include "Suites.moc"
