#include "operations/RemoteFile.h"
#include "operations/Review.h"
#include "support/Installation.h"

namespace countersign::test {

/// One task's files as another's inputs.
class CarriedWorkTest : public QObject {
    Q_OBJECT

    static constexpr const char* kCopy = "import glob, shutil\nshutil.copy(glob.glob('inputs/data*')[0], "
                                         "'outputs/report.csv')\nprint(open('outputs/report.csv').read())";

    static void applyNext(const Installation& site, const PolicyParts& parts)
    {
        Caller owner = site.as("owner");
        must(applyPolicy(owner, site.policyText(parts).replace("\"plain\"", "\"next\""),
                         {.acknowledged = true}));
    }

    static TaskRequest from(const QString& id) { return {.policy = "next", .inputPaths = {{"data", id}}}; }

private slots:
    void anApprovedFileFeedsTheNextTaskWithItsLineage()
    {
        const Installation site;
        Caller owner = site.as("owner");
        must(applyPolicy(owner,
                         site.policyText({.execution = "shares = 'output'"})
                             .replace("[purpose]", "[purpose]\nclassification = 'confidential'"),
                         {.acknowledged = true}));
        applyNext(site, {.more = "[inputs.data]"});
        const QString first = site.artifact();
        QCOMPARE(codeOf(site.start(kCopy, from(first))), "artifact.state");
        site.deliver(first);

        const QJsonObject second = site.run(kCopy, from(first));
        VERIFY_CONTAINS(second["stdout"].toString(), "bolt");
        const QJsonObject shown = site.show(second["artifacts"][0]["id"].toString());
        QCOMPARE(shown["classification"], "confidential");
        QCOMPARE(shown["lineage"][0]["artifact"], first);

        applyNext(site, {.more = "[inputs.data]\n[network]\nallow = ['GET https://a.example/*']"});
        VERIFY_CONTAINS(site.start(kCopy, from(first)).error().message, "reach the network");
    }

    void itIsShownToNobodyFromWhomItWasKept()
    {
        Installation site({.execution = "shares = 'nothing'", .identity = "reviewers = ['analyst-1']"});
        const QString first = site.artifact();
        site.deliver(first);
        applyNext(site, {.identity = "reviewers = ['analyst-1']", .more = "[inputs.data]"});
        VERIFY_CONTAINS(site.start(kCopy, from(first)).error().message, "would show it to you");
        applyNext(site, {.execution = "shares = 'nothing'", .more = "[inputs.data]"});
        VERIFY_CONTAINS(site.start(kCopy, from(first)).error().message, "reviewers who may not see it");
        applyNext(site, {.execution = "shares = 'nothing'",
                         .identity = "reviewers = ['analyst-1']",
                         .more = "[inputs.data]"});
        const QJsonObject rehearsed = site.run(kCopy, from(first));
        QVERIFY(rehearsed["rehearsal"].toBool() && !rehearsed["stdout"].toString().contains("bolt"));
        QCOMPARE(codeOf(site.start(kCopy, from(first), "owner")), "not_found");
    }

    void aDeliveredFileIsNotReadOnceANewerLiesBesideIt()
    {
        const Installation site;
        const QString first = site.artifact();
        site.deliver(first);
        applyNext(site, {.more = QString("[inputs.data]\nsource = '%1'").arg(site.path("inbox/report.csv"))});
        const QJsonObject read = site.run(kCopy, {.policy = "next"});
        QCOMPARE(site.show(read["artifacts"][0]["id"].toString())["lineage"][0]["artifact"], first);
        const QString second = site.artifact("item,value\nnut,2\n");
        site.deliver(second);
        VERIFY_CONTAINS(site.start(kCopy, {.policy = "next"}).error().message,
                        "Give that one by its id, " + second);
    }

    void aReturnedFileComesBackToItsRequester()
    {
        const Installation site({.execution = "shares = 'files'"});
        const QString id = site.artifact();
        Caller analyst = site.as("analyst-1");
        must(submitVerdict(analyst, must(Review::fetch(analyst, id)), Action::Return, "Add nuts"));
        Caller agent = site.as("agent");
        QCOMPARE(must(RemoteFile{{id}}.bytes(agent, {0, 4})), "item");

        const TaskId task = site.show(id)["task"].toString();
        QCOMPARE(
            site.run("print(open('inputs/earlier/report.csv').read(), end='')", {.resumed = task})["stdout"],
            kReport);
        QCOMPARE(codeOf(site.start("pass", {.resumed = task}, "owner")), "not_found");
        applyNext(site, {});
        QCOMPARE(codeOf(site.start("pass", {.policy = "next", .resumed = task})), "task.not_permitted");
    }
};

const bool kCarriedWorkSuite = registerSuite<CarriedWorkTest>();

} // namespace countersign::test

#include "CarriedWorkTest.moc"
