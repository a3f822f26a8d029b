#include "client/Listing.h"
#include "operations/Pauses.h"
#include "support/Installation.h"

#include <QRandomGenerator>

namespace countersign::test {

class ChangeTrackerTest : public QObject {
    Q_OBJECT

    static void actAtRandom(Installation& site, QRandomGenerator& random, QStringList& ids)
    {
        Client owner = site.as("owner");
        const QString id = ids.value(random.bounded(std::max<qsizetype>(1, ids.size())));
        const auto decide = [&](Action action) {
            std::ignore = Review::fetch(owner, id).and_then(
                [&](const Review& review) { return submitVerdict(owner, review, action, "A reason"); });
        };
        const int choice = id.isEmpty() ? 0 : random.bounded(13);
        if (choice < 4) {
            Client agent = site.as("agent");
            const QByteArray content = choice == 3
                                           ? "not,the,columns\n"
                                           : "item,value\nbolt," + QByteArray::number(random.bounded(4));
            if (const auto task = submitFile(agent, "plain", {}, site.write("report.csv", content),
                                             choice == 2 ? id : QString()))
                ids << must(awaitTask(agent, *task)).value("artifacts")[0]["id"].toString();
        } else if (choice < 7) {
            const QString signer = choice == 4 ? "analyst-1" : "analyst-2";
            if (const auto delivery = site.relay(site.approval(id, signer), signer);
                delivery && delivery->value("state") == "sending")
                site.settledState(*delivery);
        } else if (choice < 12) {
            decide(std::array{Action::Reject, Action::Return, Action::Revoke, Action::Release, Action::Delete}
                       .at(choice - 7));
        } else {
            must(must(owner.list("pause.list")).isEmpty() ? pauseWork(owner, {"acme"}, {})
                                                          : resumeWork(owner, {}));
            if (random.bounded(3) > 0)
                must(resumeWork(owner, {}));
        }
        for (const QString& each : std::as_const(ids))
            site.show(each);
    }

private slots:
    void aFollowerHearsOfEachKindOfChangeWithoutAskingAgain()
    {
        const Installation site;
        Client console = site.as("analyst-1");
        must(console.call("subscribe", {{"follow", true}}));
        const auto hearsAtMost = [&](ChangeKind widest) {
            ChangeKind heard = ChangeKind::Work;
            do
                heard = must(console.awaitChange());
            while (heard < widest);
            return heard == widest;
        };

        const QString id = site.artifact();
        QVERIFY(hearsAtMost(ChangeKind::Work));
        site.settledState(must(site.relay(site.approval(id, "analyst-1"), "analyst-1")));
        QVERIFY(hearsAtMost(ChangeKind::Deliveries));
        Client owner = site.as("owner");
        must(pauseWork(owner, {"acme"}, {}));
        QVERIFY(hearsAtMost(ChangeKind::Rules));
    }

    /// And the totals that are kept equal what counting gives.
    void aListThatFollowsChangesEqualsOneFetchedAfresh()
    {
        Installation site({.effect = "approvals = 2"});
        QRandomGenerator random(8);
        QStringList ids;
        QMap<QString, Listing> held;
        Listing window;
        Client analyst = site.as("analyst-1");
        for (int step = 0; step < 70; ++step) {
            actAtRandom(site, random, ids);
            for (const QString& op :
                 QStringList{"queue.list", "quarantine.list", "task.list", "delivery.list"}) {
                const QString key = op == "task.list" ? "task" : "id";
                held[op] = must(held[op].refreshed(analyst, {op, {}, key}));
                QJsonArray followed;
                std::ranges::transform(held[op].records, std::back_inserter(followed),
                                       &Listing::Record::json);
                QCOMPARE(followed, must(analyst.list(op)));
            }
            // A short window, whose oldest record is kept.
            const QString kept = window.records.empty() ? QString() : window.records.back().key;
            window = must(window.refreshed(analyst, {.op = "queue.list", .count = 2, .keptKey = kept}));
            const auto& whole = held["queue.list"].records;
            const auto gap = std::ranges::mismatch(window.records, whole, {}, &Listing::Record::json,
                                                   &Listing::Record::json)
                                 .in1;
            QVERIFY(gap == window.records.end() || (gap + 1 == window.records.end() && gap->key == kept));
            QCOMPARE(std::ranges::count(window.records, kept, &Listing::Record::key),
                     std::ranges::count(whole, kept, &Listing::Record::key));
            QMap<QString, int> counted;
            QMap<QString, qint64> sizes;
            for (const QString& id : std::as_const(ids)) {
                const QJsonObject artifact = must(analyst.call("artifact.get", {{"id", id}}));
                ++counted[artifact["state"].toString()];
                if (artifact["state"] != "deleted")
                    sizes[artifact["sha256"].toString()] = artifact["size"].toInteger();
            }
            const QJsonObject acme = must(analyst.call("status")).value("tenants")[0].toObject();
            QCOMPARE(acme["queues"]["review"]["count"], counted["candidate"]);
            QCOMPARE(acme["queues"]["quarantine"]["count"], counted["quarantined"]);
            QCOMPARE(held["quarantine.list"].firstPage.value("total"), counted["quarantined"]);
            QCOMPARE(acme["stored_bytes"].toInteger(),
                     std::accumulate(sizes.begin(), sizes.end(), qint64{0}));
        }
        QVERIFY(!held["delivery.list"].records.empty());
    }

    void onlyWhatChangedIsSentAgain()
    {
        const Installation site;
        const QString old = site.artifact();
        const QJsonValue oldTask = site.show(old).value("task");
        const QJsonObject asked{{"since", must(site.as("analyst-1").call("queue.list")).value("stamp")},
                                {"held", oldTask}};
        const QString fresh = site.artifact();
        const QJsonArray changed
            = must(site.as("analyst-1").call("queue.list", asked)).value("changed").toArray();
        QCOMPARE(changed.size(), 1);
        QCOMPARE(changed[0]["id"], fresh);
        QCOMPARE(must(site.as("analyst-1").call("task.list", asked)).value("items")[1], oldTask);
        QVERIFY(!compactJson(must(site.as("outsider").call("queue.list", asked))).contains("art-"));
        must(stopExecutor(site.home()));
        QVERIFY(must(site.as("analyst-1").call("queue.list", asked)).value("items")[1].isObject());
        QVERIFY(!must(site.as("agent").call("task.list")).contains("stamp"));
    }
};

const bool kChangeTrackerSuite = registerSuite<ChangeTrackerTest>();

} // namespace countersign::test

#include "ChangeTrackerTest.moc"
