#include "operations/Receipts.h"
#include "operations/RemoteSession.h"
#include "sandbox/Microvm.h"
#include "support/StandInCluster.h"
#include "support/Website.h"

#include <QJsonDocument>

#include <csignal>

namespace countersign::test {

/// What the executor does with images, virtual machines and a cluster. tests/backends has the real ones.
class ClusterTest : public QObject {
    Q_OBJECT

    static StandInCluster join(const Installation& site, const QString& settings = "spares = 0")
    {
        must(stopExecutor(site.home()));
        return StandInCluster(site.home(), settings);
    }

    static QString causeOf(const QJsonObject& task)
    {
        return task["error"]["code"].toString() + ' ' + task["error"]["message"].toString();
    }

private slots:
    void aMissingBackEndRefusesTheTask_data()
    {
        QTest::addColumn<QString>("execution");
        QTest::addColumn<bool>("hasCluster");
        QTest::addColumn<QString>("cause");
        QTest::newRow("no such image") << "image = 'stats'" << false << "image build stats";
        QTest::newRow("a machine with no image")
            << "isolation = 'microvm-emulated'" << false << "execution.image";
        QTest::newRow("no class for gVisor") << "isolation = 'gvisor'" << true << "runtime class";
        QTest::newRow("no class for a machine") << "isolation = 'microvm'" << true << "runtime class";
    }

    void aMissingBackEndRefusesTheTask()
    {
        QFETCH(const QString, execution);
        QFETCH(const bool, hasCluster);
        QFETCH(const QString, cause);
        const Installation site({.execution = execution});
        if (hasCluster)
            join(site);
        const auto started = site.start("print(1)");
        QCOMPARE(codeOf(started), "task.not_permitted");
        VERIFY_CONTAINS(messageOf(started), cause);
    }

    void emulationDiffersOnlyInItsAcceleratorAndProcessor()
    {
        QStringList real = machineCommand({.site = {Isolation::Microvm}}, "3");
        const QStringList emulated = machineCommand({.site = {Isolation::MicrovmEmulated}}, "3");
        QCOMPARE(real.value(real.indexOf("-accel") + 1), "kvm");
        for (const char* option : {"-accel", "-cpu"})
            real[real.indexOf(option) + 1] = emulated.value(emulated.indexOf(option) + 1);
        QCOMPARE(real, emulated);
    }

    void aTaskRunsInAPodAndItsReceiptNamesTheImage()
    {
        const Website web;
        web.put("list.txt", "bolt");
        const Installation site(web.policy({.execution = "isolation = 'microvm'"}));
        const StandInCluster cluster = join(site, "spares = 0\nruntime_classes = { microvm = 'kata' }");
        const QJsonObject task = site.run(web.script(
            "open('outputs/report.csv', 'w').write('item,value\\n%s,1\\n' % get(shop + 'list.txt')[1])"));
        QCOMPARE(task["image"], StandInCluster::kDigest);
        const QJsonValue pod = QJsonDocument::fromJson(cluster.noted("pod"))["spec"];
        QCOMPARE(pod["runtimeClassName"], "kata");
        QCOMPARE(pod["automountServiceAccountToken"], false);
        QCOMPARE(pod["containers"][0]["image"], "registry.invalid/cell@sha256:" + StandInCluster::kDigest);
        QTRY_VERIFY(cluster.noted("log").contains("--ignore-not-found cell-"));

        const QJsonObject sent = site.deliver(task["artifacts"][0]["id"].toString());
        QCOMPARE(site.inbox().value("report.csv"), "item,value\nbolt,1\n");
        const QJsonObject receipt = must(site.as("analyst-1").ask(GetReceipt{sent["id"].toString()}));
        QCOMPARE(must(VerifiedReceipt::of(receipt, site.publicKey("analyst-1"))).image,
                 StandInCluster::kDigest);
    }

    void aSpareHasPandasAndTakesItsInputsLater()
    {
        const Installation site({.more = "[inputs.data]"});
        const StandInCluster cluster = join(site, "spares = 2");
        Caller agent = site.as("agent");
        must(agent.ask(PrepareSessions{{"plain"}}));
        QTRY_COMPARE_WITH_TIMEOUT(cluster.noted("log").count("exec "), 2, 60'000); // So the first is ready.
        must(uploadInput(agent, {"plain"}, "data", site.write("data.txt", QByteArray(2 * kMiB, 'x'))));
        const RemoteSession task = must(RemoteSession::open(agent, {{"plain"}}));
        QCOMPARE(must(task.run({"import os, sys; 'pandas' in sys.modules, 'pandas' in dir(), "
                                "os.path.getsize('inputs/data.txt')"}))
                     .value,
                 "(True, False, 2097152)");
    }

    void aPodThatCannotGiveUpItsNetworkRunsNothing()
    {
        const Installation site;
        join(site).behave("no namespaces");
        const QJsonObject task = site.run("print('ran')");
        VERIFY_CONTAINS(causeOf(task), "cell.unavailable");
        VERIFY_CONTAINS(causeOf(task), "namespace");
        QCOMPARE(task["stdout"], "");
    }

    void aLossFailsOnlyItsOwnTaskAndSaysWhy()
    {
        const Installation site;
        const StandInCluster cluster = join(site);
        Caller agent = site.as("agent");
        const auto opened = [&] {
            RemoteSession task = must(RemoteSession::open(agent, {{"plain"}}));
            must(task.run({"kept = 7"}));
            return task;
        };
        const RemoteSession other = opened();
        const RemoteSession evicted = opened();
        cluster.behave("evicting");
        QCOMPARE(::kill(cluster.noted("pid").trimmed().toInt(), SIGKILL), 0);
        VERIFY_CONTAINS(
            causeOf(must(agent.callUntil("task.get", {{"id", evicted.id()}},
                                         [](const QJsonObject& task) { return task["state"] == "failed"; }))),
            "evicted");

        cluster.behave("unreachable");
        VERIFY_CONTAINS(causeOf(site.run("print(1)")), "connection to the server was refused");
        QCOMPARE(must(other.run({"kept"})).value, "7");
    }

    void faultySettingsKeepTheExecutorFromStarting()
    {
        const Installation site;
        join(site, "runtime_classes = { gvisor = '--all' }\nspars = 1");
        const QString refusal = messageOf(Client::open(site.home(), IfStopped::Start));
        VERIFY_CONTAINS(refusal, "runtime_classes.gvisor");
        VERIFY_CONTAINS(refusal, "spares");
    }
};

const bool kClusterSuite = registerSuite<ClusterTest>();

} // namespace countersign::test

#include "ClusterTest.moc"
