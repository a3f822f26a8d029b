#include "api/Overview.h"

#include "operations/Administration.h"
#include "operations/Review.h"
#include "operations/Sample.h"
#include "support/Installation.h"
#include "wording/OverviewWords.h"

namespace countersign::test {

class OverviewTest : public QObject {
    Q_OBJECT

    static constexpr const char* kFormula = "item,value\nbolt,=1+1\n";

    static Overview seenBy(const Installation& site, const QString& name)
    {
        return must(site.as(name).ask(GetOverview()));
    }

    static QString inWords(const std::vector<Matter>& matters)
    {
        QStringList titles;
        for (const Matter& matter : matters)
            titles << describeMatter(matter, std::identity()).title;
        return titles.join('|');
    }

    static QList<qint64> figuresOf(const Overview& overview)
    {
        qint64 held = 0;
        for (const DayOfWork& day : overview.week)
            held += day.held;
        return {overview.waiting, overview.quarantined, overview.uncertain, overview.sent, held};
    }

    static void decide(const Installation& site, Action action, const QString& id, const QString& reason)
    {
        Caller security = site.as("security");
        must(submitVerdict(security, must(Review::fetchForVerdict(security, id)), action, reason));
    }

    /// One file is sent, one waits, one is quarantined, and one was returned from quarantine.
    static void work(const Installation& site)
    {
        site.deliver(site.artifact());
        site.artifact("item,value\nnut,2\n");
        site.artifact(kFormula);
        decide(site, Action::Return, site.artifact("item,value\nnut,=2+2\n"), "No sums, please");
    }

private slots:
    void eachRoleSeesItsOwnShare()
    {
        const Installation site;
        work(site);
        const Overview analyst = seenBy(site, "analyst-1");
        QCOMPARE(figuresOf(analyst), (QList<qint64>{1, 1, 0, 1, 2}));
        QCOMPARE(analyst.decisions.size(), 1);
        QVERIFY(analyst.decisions.front().kind == MatterKind::Waiting);
        QCOMPARE(inWords(analyst.lately), "Returned report.csv|Sent report.csv to " + site.path("inbox"));
        QCOMPARE(analyst.causes.size(), 1);
        QCOMPARE(describeCause(analyst.causes.front()).detail, "2 held · 1 returned, 1 waiting");
        QCOMPARE(site.show(orEmpty(analyst.causes.front().example))["state"].toString(), "quarantined");

        const Overview security = seenBy(site, "security");
        QCOMPARE(figuresOf(security), (QList<qint64>{0, 1, 0, 1, 2}));
        QCOMPARE(inWords(security.decisions), "report.csv is quarantined");

        // Support may know states and finding codes, and no name or reason.
        const Overview support = seenBy(site, "support");
        QCOMPARE(figuresOf(support), (QList<qint64>{0, 1, 0, 1, 2}));
        QVERIFY(support.decisions.empty());
        QCOMPARE(support.lately.size(), 2);
        for (const char* hidden : {"report.csv", "No sums"})
            QVERIFY(!compactJson(encodeObject(support)).contains(hidden));
    }

    void thoseWhoMaySeeNoFileLearnNothing()
    {
        const Installation site({.identity = "reviewers = ['analyst-1', 'security']"});
        const QStringList strangers{"analyst-2", "support", "admin", "outsider"};
        const GetOverview asked{systemTime() - 24h};
        QMap<QString, QJsonObject> before;
        for (const QString& name : strangers)
            before[name] = encodeObject(must(site.as(name).ask(asked)));
        work(site);
        for (const QString& name : strangers)
            QCOMPARE(encodeObject(must(site.as(name).ask(asked))), before[name]);
        QCOMPARE(codeOf(site.as("agent").ask(asked)), "role.missing");
        QCOMPARE(figuresOf(seenBy(site, "analyst-1")), (QList<qint64>{1, 1, 0, 1, 2}));

        // Being made a reviewer shows nothing that was made before.
        site.apply();
        const Overview later = seenBy(site, "analyst-2");
        QCOMPARE(figuresOf(later), (QList<qint64>{0, 0, 0, 0, 0}));
        QVERIFY(later.causes.empty() && later.decisions.empty() && !later.hasSigned);
        QCOMPARE(inWords(later.lately), "Plain is now version 2");
        QVERIFY(later.lately.front().direction == Direction::Wider);
        QVERIFY(seenBy(site, "outsider").lately.empty());
    }

    void aTasksFilesWaitOnceAndOnesOwnNotAtAll()
    {
        const Installation site;
        Caller owner = site.as("owner");
        must(applyPolicy(owner, site.policyText().replace("report.csv", "*.csv")));
        site.run("for name in 'abc': open(f'outputs/{name}.csv', 'w').write('item,value\\nbolt,1\\n')");
        site.artifact(kReport, "own.csv", "owner");
        QCOMPARE(seenBy(site, "analyst-1").waiting, 2);
        const Overview own = seenBy(site, "owner");
        QCOMPARE(own.waiting, 1);
        QCOMPARE(describeMatter(own.decisions.at(0), std::identity()).detail,
                 "3 files · nothing found · from agent");
    }

    void releasesAreCountedAndRequestsGoToAdministrators()
    {
        const Installation site;
        const QString first = site.artifact(kFormula);
        decide(site, Action::Release, first, "A harmless sum");
        decide(site, Action::Release, site.artifact("item,value\nnut,=2+2\n"), "Another");
        QCOMPARE(describeCause(seenBy(site, "security").causes.at(0)).detail,
                 "2 held, and all 2 were released");

        const AskView ask = must(site.as("security").ask(AskForException{first, 1, {}, "Sums are fine"}));
        QCOMPARE(inWords(seenBy(site, "admin").decisions), "security asks for an exception");
        QVERIFY(seenBy(site, "support").decisions.empty());
        must(site.as("admin").ask(CloseAsk{ask.id, "No"}));
        QVERIFY(seenBy(site, "admin").decisions.empty());
    }

    void theWeekIsTheCallers()
    {
        const Installation site;
        work(site);
        Caller analyst = site.as("analyst-1");
        const Overview third = must(analyst.ask(GetOverview{systemTime() - 60h}));
        QCOMPARE(third.week.at(2).sent, 1);
        QCOMPARE(third.week.at(2).held, 2);
        for (const Duration off : {Duration(1h), Duration(-8 * 24h)})
            QCOMPARE(figuresOf(must(analyst.ask(GetOverview{systemTime() + off}))),
                     (QList<qint64>{1, 1, 0, 0, 0}));
    }

    void theSampleLeavesAReportAndNoAgent()
    {
        const Installation site;
        Caller analyst = site.as("analyst-1");
        QCOMPARE(codeOf(runSample(analyst, "acme", site.path("inbox"))), "role.missing");
        Caller owner = site.as("owner");
        must(runSample(owner, "acme", site.path("elsewhere")));
        const ArtifactView report = must(runSample(owner, "acme", site.path("inbox")));
        QCOMPARE(must(owner.list(ListPrincipals{.agents = true})).size(), 1);
        site.deliver(report.id, "inbox");
        QVERIFY(site.inbox().value(report.name).startsWith("Category,Parts,Total cost"));

        const QString edited = orEmpty(must(owner.ask(GetPolicy{"sample-report"})).text) + "approvals = 2\n";
        must(applyPolicy(owner, edited));
        QCOMPARE(codeOf(runSample(owner, "acme", site.path("inbox"))), "conflict");
        QCOMPARE(must(owner.list(ListPrincipals{.agents = true})).size(), 1);
    }
};

const bool kOverviewSuite = registerSuite<OverviewTest>();

} // namespace countersign::test

#include "OverviewTest.moc"
