#include "operations/Marks.h"

#include "operations/RemoteFile.h"
#include "store/Store.h"
#include "support/PriceReport.h"
#include "wording/StandingWords.h"

namespace countersign::test {

/// The rows that are left to decide, and what a reviewer makes of them.
class MarksTest : public QObject {
    Q_OBJECT

    static QueryResult toDecide(const Installation& site, const QString& id)
    {
        Caller analyst = site.as("analyst-1");
        return must(RemoteFile{{id}}.queryTable(analyst, {{0, 50}, {.scope = RowScope::ToDecide}}));
    }

    static QStringList linesOf(const QueryResult& answer)
    {
        QStringList lines;
        for (const RowNote& note : answer.page.notes) {
            const RowStanding standing = orEmpty(note.standing);
            lines << QString("%1 %2 %3")
                         .arg(note.number)
                         .arg(nameOfStanding(standing),
                              standing.stake ? describeAmount(*standing.stake) : "?");
        }
        return lines;
    }

private slots:
    void whatNeedsAPersonComesFirstAndThenMoney()
    {
        const Installation site(pricePolicy());
        Caller agent = site.as("agent");
        const QueryResult answer = toDecide(site, runPriceReport(site, agent));
        QCOMPARE(linesOf(answer),
                 (QStringList{"2 Unresolved ?", "5 Not in the source +96", "3 Proven +2,340",
                              "7 Proven +1,176", "1 Proven +876", "8 Proven −534", "4 Proven +258"}));
        const Stakes stakes = orEmpty(answer.summary.stakes);
        QCOMPARE(stakes.needPerson, 2);
        QCOMPARE(describeStake(stakes) + ' ' + describeChangesAtStake(stakes),
                 "+€4,212 a year over 6 changes");
    }

    void noCurrencyQuantityOrProofIsInvented()
    {
        const Installation site({.columns = kComparedColumns});
        const QueryResult answer = toDecide(
            site,
            site.artifact(
                "item,ours,theirs,status\na,1,2,differs\nb,9,4,differs\nc,3,,only_ours\nd,8,9,match\n"));
        QCOMPARE(linesOf(answer), (QStringList{"4 Status is wrong +1", "3 Not in their list ?",
                                               "2 No source −5", "1 No source +1"}));
        const Stakes stakes = orEmpty(answer.summary.stakes);
        QCOMPARE(describeStake(stakes) + ' ' + describeChangesAtStake(stakes), "−4 per unit, over 2 changes");
        QCOMPARE(stakes.provenChanges, 0);

        const QString mixed = site.artifact("item,ours,theirs,status\na,€1,€2,differs\nb,£1,£3,differs\n");
        QCOMPARE(describeStake(orEmpty(toDecide(site, mixed).summary.stakes)), "");
    }

    void marksAreOnePersonsAndOutlastTheExecutor()
    {
        const Installation site;
        const QString id = site.artifact("item,value\na,1\nb,2\n");
        const MarkedRows marks{{0, 0, 1, RowChoice::Accepted}, {0, 1, 2, RowChoice::Queried, "Too low"}};
        must(site.as("analyst-1").ask(SetMarks{id, marks}));
        site.killExecutor();
        QCOMPARE(must(site.as("analyst-1").ask(ListMarks{id})).marks, marks);
        QCOMPARE(must(site.as("analyst-2").ask(ListMarks{id})).marks, MarkedRows());
        QCOMPARE(codeOf(site.as("agent").ask(ListMarks{id})), "role.missing");
        QVERIFY(!compactJson(site.show(id, "agent")).contains("Too low"));

        Caller analyst = site.as("analyst-1");
        must(analyst.ask(SetMarks{id, {{0, 0}}}));
        QCOMPARE(must(analyst.ask(ListMarks{id})).marks, MarkedRows{marks.back()});
        QCOMPARE(codeOf(analyst.ask(SetMarks{id, {{0, 2, 3, RowChoice::Skipped}}})), "usage");
    }

    void noMoreIsQueriedThanAReturnCanCarry()
    {
        const Installation site;
        const QString id
            = site.artifact("item,value\n" + QByteArray("a,1\n").repeated(RowComment::kMaxCount + 1));
        Caller analyst = site.as("analyst-1");
        const QString longest(RowComment::kMaxChars, 'x');
        MarkedRows queries;
        for (qint64 row = 0; row < RowComment::kMaxCount; ++row)
            queries.push_back({0, row, row + 1, RowChoice::Queried, longest});
        must(analyst.ask(SetMarks{id, queries}));
        QCOMPARE(codeOf(analyst.ask(SetMarks{id, {{0, 40, 41, RowChoice::Queried}}})), "usage");
        QCOMPARE(codeOf(analyst.ask(SetMarks{id, {{0, 0, 1, RowChoice::Queried, longest + 'x'}}})), "usage");
        const Review review = must(Review::fetch(analyst, id));
        const ArtifactView returned
            = must(submitVerdict(analyst, review, Action::Return, "Why",
                                 must(commentsFrom(analyst, review, must(fetchMarks(analyst, id))))));
        QCOMPARE(std::ssize(orEmpty(returned.decisions).at(0).comments), RowComment::kMaxCount);
    }

    void marksAreErasedWithTheFile()
    {
        const Installation site;
        const QString id = site.artifact("item,value\na,=1+1\n");
        const QString person = site.as("security").profile().id;
        must(site.as("security").ask(SetMarks{id, {{0, 0, 1, RowChoice::Queried, "A quoted figure"}}}));
        const auto kept = [&] {
            site.killExecutor();
            return Store(site.home(), systemTime()).marksOn(id, person).size();
        };
        QCOMPARE(kept(), 1U);
        Caller guard = site.as("security");
        must(submitVerdict(guard, must(Review::fetchChecked(guard, id)), Action::Delete, "Not wanted"));
        QCOMPARE(codeOf(guard.ask(SetMarks{id, {{0, 0, 1, RowChoice::Skipped}}})), "artifact.state");
        QCOMPARE(kept(), 0U);
    }
};

const bool kMarksSuite = registerSuite<MarksTest>();

} // namespace countersign::test

#include "MarksTest.moc"
