#include "executor/access/Views.h"
#include "support/Installation.h"

namespace countersign::test {

/// Returns, new versions, and the queue.
class VersionsTest : public QObject {
    Q_OBJECT

    static Result<QJsonObject> sendBack(const Installation& site, const QString& id,
                                        const std::vector<RowComment>& comments = {},
                                        const QString& person = "analyst-1")
    {
        Caller client = site.as(person);
        return submitVerdict(client, must(Review::fetchChecked(client, id)), Action::Return, "Check the bolt",
                             comments)
            .map(encodeObject<ArtifactView>);
    }

    static QString writing(const QString& value, const QString& name = "report.csv")
    {
        return QString("open('outputs/%1', 'w').write('item,value\\nbolt,%2\\n')").arg(name, value);
    }

    static QStringList queueOf(const Installation& site, const QString& person, const QString& search = {})
    {
        QStringList ids;
        for (const QJsonObject& artifact :
             objectsOf(must(site.as(person).list("queue.list", {{"search", search}}))))
            ids << artifact["id"].toString();
        return ids;
    }

private slots:
    void aReturnedFileIsAnsweredByANewVersion()
    {
        const Installation site({.execution = "shares = 'nothing'"});
        const QString first = site.artifact();
        const Statement earlier = site.approval(first);
        QCOMPARE(codeOf(sendBack(site, first, {{0, 1, "row 2", "No such row"}})), "usage");
        QCOMPARE(codeOf(sendBack(site, first, {}, "security")), "role.missing");
        QCOMPARE(must(sendBack(site, first, {{0, 0, "row 1", "Too low"}})).value("state"), "returned");
        QCOMPARE(codeOf(site.relay(earlier)), "artifact.state");
        QCOMPARE(queueOf(site, "analyst-2"), QStringList());

        const QJsonValue told = must(site.as("agent").list("returned.list")).at(0)["decisions"][0];
        QCOMPARE(told["reason"], "Check the bolt");
        QCOMPARE(told["comments"][0]["text"], "Too low");
        QCOMPARE(told["comments"][0]["row"], 1);
        QCOMPARE(told["comments"][0]["table"], 1);
        QVERIFY(site.show(first, "support")["decisions"][0]["comments"].toArray().isEmpty());

        site.run("raise SystemExit(1)", {.supersedes = first});
        QCOMPARE(site.show(first)["state"], "returned");
        const QString second = site.run(writing("2"), {.supersedes = first})["artifacts"][0]["id"].toString();
        QCOMPARE(site.show(first)["superseded_by"].toString(), second);
        QVERIFY(must(site.as("agent").list("returned.list")).isEmpty());
        Caller analyst = site.as("analyst-1");
        QCOMPARE(must(Review::fetch(analyst, second)).earlierVersions.at(0).id, first);
        QCOMPARE(site.deliver(second)["state"], "verified");
        QCOMPARE(must(Review::fetch(analyst, site.artifact())).earlierVersions.at(0).id, second);
        QCOMPARE(codeOf(sendBack(site, second)), "artifact.state");
    }

    void aCommentIsPartOfWhatIsSigned()
    {
        const Installation site;
        Caller analyst = site.as("analyst-1");
        Statement statement
            = must(Review::fetch(analyst, site.artifact())).statement(analyst, Action::Return, "Why");
        statement.comments.assign(RowComment::kMaxCount,
                                  {0, 0, "row 1", QString(RowComment::kMaxChars, u'語')});
        QCOMPARE(must(Statement::parse(statement.serialize())), statement);
        QCOMPARE(codeOf(Statement::parse(statement.serialize().replace("\"return\"", "\"reject\""))),
                 "approval.signature");
        QCOMPARE(codeOf(analyst.call("artifact.return", {}, must(signStatement(analyst, statement)))), "ok");
    }

    void aNewVersionOrAReturnVoidsAHeldApproval()
    {
        const Installation site({.effect = "hold = '5m'"});
        for (const bool isReturned : {false, true}) {
            const QString id = site.artifact();
            const QJsonObject held = must(site.relay(site.approval(id)));
            isReturned ? must(sendBack(site, id)) : site.run(writing("3"), {.supersedes = id});
            QCOMPARE(site.settledState(held), "cancelled");
            QCOMPARE(site.show(id)["state"], isReturned ? "returned" : "superseded");
        }
        QVERIFY(site.inbox().isEmpty());
    }

    void aChangeSetFallsWithItsReport()
    {
        const Installation site(
            {.effect = "hold = '5m'",
             .more = "[artifacts.changes]\nfile = 'changes.csv'\nchanges = { report = 'report', table = 't', "
                     "key = { sku = 'item' }, columns = { price = { old = 'ours', new = 'theirs' } } "
                     "}\n[effects.held]\nartifacts = ['changes']\nto = 'http://127.0.0.1:1/'\nhold = '5m'",
             .columns = kComparedColumns});
        const QString report = site.artifact("item,ours,theirs,status\nbolt,1,2,differs\n");
        Caller proposer = site.as("analyst-2");
        const QString changes
            = encodeObject(
                  must(proposeChanges(proposer, must(Review::fetch(proposer, report)), {.rows = {1}})))
                  .value("id")
                  .toString();
        const QJsonObject held = must(site.relay(site.approval(changes, "analyst-1", "held")));
        must(sendBack(site, report));
        QCOMPARE(site.settledState(held), "cancelled");
        Caller analyst = site.as("analyst-1");
        VERIFY_CONTAINS(messageOf(must(Review::fetch(analyst, changes)).offer()), "has been returned");
    }

    void onlyItsRequesterSupersedesAndNeverOutOfQuarantine()
    {
        const Installation site({.more = "[artifacts.notes]\nfile = '*.txt'"});
        const QString good = site.artifact();
        QCOMPARE(codeOf(site.start(writing("1"), {.supersedes = good}, "owner")), "task.not_permitted");
        QCOMPARE(codeOf(site.start(writing("1"), {.supersedes = "art-0"})), "not_found");
        Caller agent = site.as("agent");
        QCOMPARE(codeOf(submitFile(agent, "plain", {}, site.write("other.txt", "a"), good)),
                 "task.not_permitted");
        VERIFY_CONTAINS(site.run(writing("1", "notes.txt"), {.supersedes = good})["warning"].toString(),
                        "superseded nothing");
        QCOMPARE(site.show(good)["state"], "candidate");
        site.deliver(good);
        QCOMPARE(codeOf(site.start(writing("1"), {.supersedes = good})), "artifact.state");

        const QString held = site.artifact("item,value\nbolt,=1+1\n");
        QCOMPARE(codeOf(site.start(writing("1"), {.supersedes = held})), "artifact.state");
        must(sendBack(site, held));
        must(awaitTask(agent, must(submitFile(agent, "plain", {}, site.write("report.csv", kReport), held))));
        QCOMPARE(site.show(held)["state"], "superseded");
    }

    void theQueueIsSearchedAndSaysWhoHasSigned()
    {
        const Installation site({.effect = "approvals = 2"});
        const QString theirs = site.artifact();
        const QString own = site.artifact(kReport, "report.csv", "owner");
        const QString odd = site.artifact("a", "100%_Über.txt");
        must(site.relay(site.approval(theirs)));
        QCOMPARE(queueOf(site, "analyst-1"), QStringList({odd, own}));
        QCOMPARE(queueOf(site, "security"), QStringList{odd});
        const QMap<QString, QStringList> expected{{"REPORT.csv", {own, theirs}},
                                                  {"small", {odd, own, theirs}},
                                                  {"%_", {odd}},
                                                  {"üBER", {odd}},
                                                  {"r_port", {}},
                                                  {"' OR 1=1 --", {}},
                                                  {"from:owner", {own}},
                                                  {"is:signed", {theirs}},
                                                  {"is:mine is:ready", {theirs}},
                                                  {"cause:output.undeclared", {odd}},
                                                  {"cause:output", {}},
                                                  {"older:1h", {}},
                                                  {"expires:91d policy:plain is:quarantined", {odd}},
                                                  {theirs, {theirs}}};
        for (const auto [search, ids] : expected.asKeyValueRange())
            QCOMPARE(queueOf(site, "owner", search), ids);
        QCOMPARE(codeOf(site.as("owner").list("queue.list", {{"search", "is:odd"}})), "usage");

        const QJsonValue entry
            = must(site.as("analyst-2").list("queue.list", {{"search", "is:signed"}})).at(0);
        QCOMPARE(stringsOf(entry["signed_by"]), QStringList{"analyst-1"});
        QVERIFY(entry["may_approve"].toBool() && entry["approvals_lacking"] == 1
                && entry["approval_expires"].isString());
        must(sendBack(site, own));
        QCOMPARE(queueOf(site, "owner", "is:returned"), QStringList{own});
        QCOMPARE(must(site.as("security").call("queue.list", {{"quarantine", true}}))
                     .value("causes")["output.undeclared"],
                 1);
        site.apply({.identity = "reviewers = ['owner']"});
        QCOMPARE(must(site.as("security").call("queue.list", {{"quarantine", true}})).value("total"), 0);
    }
};

const bool kVersionsSuite = registerSuite<VersionsTest>();

} // namespace countersign::test

#include "VersionsTest.moc"
