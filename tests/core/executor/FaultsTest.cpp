#include "client/Signing.h"
#include "operations/Administration.h"
#include "operations/Audit.h"
#include "store/Database.h"
#include "support/Receivers.h"
#include "support/Sets.h"

#include <QDirIterator>
#include <QRandomGenerator>

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <latch>
#include <thread>

namespace countersign::test {

/// What happens to deliveries when the executor, the disk or the clock lets them down.
class FaultsTest : public QObject {
    Q_OBJECT

    static int executorOf(const Installation& site)
    {
        return must(site.as("owner").call("status")).value("pid").toInt();
    }

    static qsizetype copiesOf(const QByteArray& content, const Installation& site, const Website& web)
    {
        const QJsonArray heard = web.heard();
        return site.inbox().values().count(content)
               + std::count_if(heard.begin(), heard.end(), [&](const QJsonValue& request) {
                     return request["body"] == QString(content);
                 });
    }

    static int killRounds(int usual)
    {
        return qEnvironmentVariableIsSet("KILL_ROUNDS") ? qEnvironmentVariableIntValue("KILL_ROUNDS") : usual;
    }

    /// Spread evenly over orders of magnitude, so that some fall in each step on any disk.
    static std::chrono::microseconds delayBeforeKill(QRandomGenerator& random, double shortest = 300)
    {
        return std::chrono::microseconds(std::llround(shortest * std::pow(200, random.generateDouble())));
    }

    /// Hands in an approval, and kills the executor that long afterwards. Says whether it had answered.
    static bool relayAndKill(const Installation& site, const QByteArray& envelope,
                             std::chrono::microseconds delay)
    {
        Caller analyst = site.as("analyst-1");
        auto killed = std::async(std::launch::async, [delay, pid = executorOf(site)] {
            std::this_thread::sleep_for(delay);
            ::kill(pid, SIGKILL);
        });
        const bool wasAcknowledged = analyst.call("approval.relay", {}, envelope).has_value();
        killed.wait();
        while (analyst.call("status"))
            std::this_thread::yield();
        return wasAcknowledged;
    }

private slots:
    void aKilledExecutorLosesNothingAndSendsNothingTwice()
    {
        const int rounds = killRounds(30);
        const Website web;
        const Installation site(
            {.more = QString("[effects.web]\nartifacts = ['report']\nto = '%1'\nverify = '%2'")
                         .arg(web.url("/200/in"), web.url("/{sha256}"))});
        const QByteArray unapproved = "item,value\nunapproved,0\n";
        submitted(site, "report.csv", unapproved);
        QRandomGenerator random(7);
        QMap<QString, int> endings;
        for (int round = 0; round < rounds; ++round) {
            const QByteArray content = "item,value\nround," + QByteArray::number(round) + '\n';
            const QString id = submitted(site, "report.csv", content);
            const QString effect = round % 2 == 0 ? "out" : "web";
            const QByteArray envelope
                = must(signStatement(site.as("analyst-1"), site.approval(id, "analyst-1", effect)));
            const bool wasAcknowledged = relayAndKill(site, envelope, delayBeforeKill(random));

            Caller analyst = site.as("analyst-1");
            const bool wasRecorded = !site.show(id).value("deliveries").toArray().isEmpty();
            QVERIFY(wasRecorded || (!wasAcknowledged && copiesOf(content, site, web) == 0));
            QCOMPARE(codeOf(analyst.call("approval.relay", {}, envelope)),
                     wasRecorded ? "approval.spent" : "ok");
            const QJsonObject delivery = site.show(id).value("deliveries")[0].toObject();
            site.settledState(delivery);
            const QString state = must(analyst.call("delivery.reconcile", {{"id", delivery["id"]}}))
                                      .value("state")
                                      .toString();
            ++endings[(wasRecorded ? "recorded, " : "unheard, ") + state];
            if (state == "uncertain" && copiesOf(content, site, web) == 0) {
                must(markDelivery(analyst, must(decode<DeliveryView>(delivery)), Action::MarkLost,
                                  "It is not there"));
                QCOMPARE(site.deliver(id, effect).value("state"), "verified");
            }
            QCOMPARE(copiesOf(content, site, web), 1);
        }
        QCOMPARE(site.inbox().size() + web.lines().filter("POST").size(), rounds);
        QCOMPARE(copiesOf(unapproved, site, web), 0);
        Caller analyst = site.as("analyst-1");
        must(verifyAudit(analyst));
        qInfo() << endings;
    }

    void aKilledExecutorSendsAMailOrACallOnceAtMost()
    {
        NEEDS_TOOL_SERVER();
        const Receivers receivers;
        const Installation site({.more = receivers.sections()});
        QRandomGenerator random(7);
        QMap<QByteArray, DeliveryState> states;
        QMap<QString, int> endings;
        for (int round = 0; round < killRounds(24); ++round) {
            const QString effect = round % 2 == 0 ? "mail" : "tickets";
            const QByteArray words = "Round " + QByteArray::number(round) + '.';
            if (round < 2)
                Receivers::propose(site, effect, "Unapproved");
            const QString id = Receivers::propose(site, effect, words);
            const Statement second = site.approval(id, "analyst-2", effect);
            const QByteArray envelope
                = must(signStatement(site.as("analyst-1"), site.approval(id, "analyst-1", effect)));
            const bool wasAcknowledged = relayAndKill(site, envelope, delayBeforeKill(random, 1000));

            Caller analyst = site.as("analyst-1");
            const bool wasRecorded = !site.show(id).value("deliveries").toArray().isEmpty();
            QVERIFY(wasRecorded || (!wasAcknowledged && receivers.copiesOf(words) == 0));
            QCOMPARE(codeOf(analyst.call("approval.relay", {}, envelope)),
                     wasRecorded ? "approval.spent" : "ok");
            const DeliveryId delivery = site.show(id).value("deliveries")[0]["id"].toString();
            states[words] = must(awaitDelivery(analyst, delivery)).state;
            ++endings[effect + (wasRecorded ? " recorded, " : " unheard, ") + nameOf(states[words])];
            QVERIFY(!analyst.ask(RetryDelivery{delivery}) && !site.relay(second, "analyst-2"));
        }
        Caller analyst = site.as("analyst-1");
        must(verifyAudit(analyst));
        must(stopExecutor(site.home()));
        for (auto each = states.cbegin(); each != states.cend(); ++each) {
            const qsizetype copies = receivers.copiesOf(each.key());
            QVERIFY2(*each == DeliveryState::Accepted ? copies == 1
                                                      : *each == DeliveryState::Uncertain && copies <= 1,
                     each.key());
        }
        QCOMPARE(receivers.copiesOf("Unapproved"), 0);
        qInfo() << endings;
    }

    void aKilledExecutorDeliversASetWholeOrNotAtAll()
    {
        const int rounds = killRounds(16);
        const Installation site;
        site.apply(takingSets(site));
        QRandomGenerator random(7);
        QMap<QString, int> endings;
        for (int round = 0; round < rounds; ++round) {
            FileContents files;
            for (const char* name : {"a.txt", "b.txt", "c.txt", "notes.md"})
                files[name] = name + (" of round " + QByteArray::number(round) + '\n');
            const QStringList ids = makeSet(site, files);
            const Statement approval = must(setApproval(site, ids));
            const QString folder = QUrl(approval.binding.destination).toLocalFile();
            // A receiver that takes the folder as soon as it is there.
            std::optional<FileContents> firstSeen;
            std::jthread receiver([&](const std::stop_token& stop) {
                while (!QFile::exists(folder) && !stop.stop_requested())
                    std::this_thread::sleep_for(100us);
                if (QFile::exists(folder))
                    firstSeen = filesBelow(folder);
            });
            const QByteArray envelope = must(signStatement(site.as("analyst-1"), approval));
            const bool wasAcknowledged = relayAndKill(site, envelope, delayBeforeKill(random, 2000));

            Caller analyst = site.as("analyst-1");
            const bool wasRecorded = !site.show(ids.last()).value("deliveries").toArray().isEmpty();
            QVERIFY(wasRecorded || (!wasAcknowledged && !QFile::exists(folder)));
            QCOMPARE(codeOf(analyst.call("approval.relay", {}, envelope)),
                     wasRecorded ? "approval.spent" : "ok");
            const DeliveryId id = site.show(ids.last()).value("deliveries")[0]["id"].toString();
            must(awaitDelivery(analyst, id));
            const DeliveryView delivery = must(analyst.ask(ReconcileDelivery{id}));
            ++endings[(wasRecorded ? "recorded, " : "unheard, ") + nameOf(delivery.state)];
            if (delivery.state == DeliveryState::Uncertain) {
                QVERIFY(!QFile::exists(folder));
                must(markDelivery(analyst, delivery, Action::MarkLost, "It is not there"));
                QCOMPARE(site.settledState(must(site.relay(must(setApproval(site, ids))))), "verified");
            }
            receiver.request_stop();
            receiver.join();
            QCOMPARE(orEmpty(firstSeen), files);
        }
        QCOMPARE(filesBelow(site.path("inbox")).size(), 4 * rounds);
        Caller analyst = site.as("analyst-1");
        must(verifyAudit(analyst));
        qInfo() << endings;
    }

    void twentyRelaysOfOneApprovalDeliverOnce()
    {
        constexpr int kRelays = 20;
        const Website web;
        const Installation site({.to = web.url("/200/in")});
        const QString id = site.artifact();
        const QByteArray envelope = must(signStatement(site.as("analyst-1"), site.approval(id)));
        std::latch ready(kRelays);
        std::array<std::future<QString>, kRelays> relays;
        for (auto& relay : relays)
            relay = std::async(std::launch::async, [&] {
                auto client = Client::openAs(site.home(), site.identity("analyst-1"));
                ready.arrive_and_wait();
                return client ? codeOf(client->ask(RelayApproval(), envelope)) : codeOf(client);
            });
        QMap<QString, int> answers;
        for (auto& relay : relays)
            ++answers[relay.get()];
        QCOMPARE(answers, (QMap<QString, int>{{"ok", 1}, {"approval.spent", kRelays - 1}}));
        QCOMPARE(site.settledState(site.show(id).value("deliveries")[0].toObject()), "accepted");
        QCOMPARE(web.lines().size(), 1);
    }

    void aFullDiskRefusesClearlyAndSpendsNothing()
    {
        const Installation site;
        const Statement approval = site.approval(site.artifact());
        // No file of the executor's can then grow.
        const auto limitFiles = [pid = executorOf(site)](rlim_t bytes) {
            const rlimit limit{bytes, RLIM_INFINITY};
            return ::prlimit(pid, RLIMIT_FSIZE, &limit, nullptr);
        };
        QCOMPARE(limitFiles(0), 0);
        QCOMPARE(codeOf(site.relay(approval)), "storage.failed");
        QCOMPARE(codeOf(site.start("pass")), "storage.failed");
        QVERIFY(site.inbox().isEmpty());

        QCOMPARE(limitFiles(RLIM_INFINITY), 0);
        QCOMPARE(site.settledState(must(site.relay(approval))), "verified");
        Caller analyst = site.as("analyst-1");
        must(verifyAudit(analyst));
    }

    void aReadOnlyFolderOrADamagedBlobSendsNothingAndCanBeMended()
    {
        const Installation site;
        const QString id = site.artifact();
        const QString blob = "home/blobs/" + Digest::of(QByteArray(kReport)).hex();
        site.write(blob, "rot");
        const QJsonObject damaged = site.deliver(id);
        VERIFY_CONTAINS(damaged["detail"].toString(), "Nothing was sent. The stored file is damaged");
        site.write(blob, kReport);
        QCOMPARE(
            site.settledState(must(site.as("analyst-1").call("delivery.retry", {{"id", damaged["id"]}}))),
            "verified");

        // Permissions do not stop root, but nobody can make a file in /proc.
        QVERIFY(QDir().mkdir(site.path("locked"), QFile::ReadOwner | QFile::ExeOwner));
        site.apply({.to = ::geteuid() == 0 ? "file:///proc" : "file://" + site.path("locked")});
        const QString next = site.artifact();
        VERIFY_CONTAINS(site.deliver(next).value("detail").toString(), "Nothing was sent. Cannot write in /");
        QCOMPARE(site.show(next).value("state"), "candidate");
    }

    void aClockThatJumpsErasesNothingAndRevivesNothing()
    {
        NEEDS_PROGRAM(fakeTimeLibrary(), "libfaketime");
        const Installation site;
        const QString id = site.artifact();
        site.startWithClock();
        const Statement approval = site.approval(id);

        site.setClock(24h * 400);
        VERIFY_CONTAINS(messageOf(site.relay(approval)), "countersign clock reset");
        // The refusal prompts a look at what has expired, which notes its doubt instead.
        QTRY_VERIFY(Database(site.home().storeFile()).setting("clock_doubted") == "yes");
        site.setClock(0s);
        site.killExecutor();
        Caller owner = site.as("owner");
        QCOMPARE(must(owner.call("status")).value("clock_doubted"), true);
        QCOMPARE(codeOf(site.relay(approval)), "approval.expired");

        must(submitChange(owner, {}, ResetClock{}));
        QCOMPARE(must(owner.call("status")).value("clock_doubted"), false);
        QCOMPARE(site.deliver(id).value("state"), "verified");
    }
};

const bool kFaultsSuite = registerSuite<FaultsTest>();

} // namespace countersign::test

#include "FaultsTest.moc"
