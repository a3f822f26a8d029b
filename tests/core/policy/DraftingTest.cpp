#include "diff/LineDiff.h"
#include "operations/Starters.h"
#include "policy/PolicyDiff.h"
#include "policy/PolicyText.h"
#include "policy/Worksheet.h"
#include "support/Suite.h"

#include <QRandomGenerator>

namespace countersign::test {

/// Editing, merging and describing policies, with no executor.
class DraftingTest : public QObject {
    Q_OBJECT

    static QString starter(const QString& name = "supplier-discrepancy")
    {
        return starterPolicy(name, {"acme", {"me"}, "/srv"});
    }

    static PolicyText textOf(const QString& text)
    {
        const auto parsed = PolicyText::of(text);
        return must(parsed ? Result<PolicyText>(*parsed) : fail(ErrorCode::Usage, text));
    }

    static QString changesOf(const QString& before, const QString& after)
    {
        QStringList lines;
        for (const PolicyChange& shift :
             diffPolicies(must(Policy::parse(before)), must(Policy::parse(after))))
            lines << nameOf(shift.direction) + ": " + shift.sentence;
        return lines.join('\n');
    }

private slots:
    void anEditChangesOnlyItsOwnValue_data()
    {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("key");
        QTest::addColumn<QJsonValue>("value");
        QTest::addColumn<QString>("after");
        const QJsonValue gone = QJsonValue::Undefined;
        QTest::newRow("in place") << "# a\n[failure]\nretries  =  1 # b\n"
                                  << "failure.retries" << QJsonValue(2)
                                  << "# a\n[failure]\nretries  =  2 # b\n";
        QTest::newRow("a hash in a string")
            << "name = 'a#b' # c" << "name" << QJsonValue("é\"\n") << "name = \"é\\\"\\n\" # c\n";
        QTest::newRow("a pattern") << "" << "name" << QJsonValue("\\d+") << "name = '\\d+'\n";
        QTest::newRow("removed") << "a = 1 # why\nb = 2\n" << "a" << gone << "# why\nb = 2\n";
        QTest::newRow("dotted") << "network.allow = []\n[failure]\n"
                                << "network.max_download" << QJsonValue("1MB")
                                << "network.allow = []\nnetwork.max_download = \"1MB\"\n[failure]\n";
        QTest::newRow("inline") << "failure = { retries = 1 }\n"
                                << "failure.retries" << QJsonValue(0) << "failure = { retries = 0 }\n";
        QTest::newRow("a new section, in order")
            << "[purpose]\n\n# f\n[failure]\n"
            << "network.allow" << QJsonValue(QJsonArray{"x"})
            << "[purpose]\n\n[network]\nallow = [\"x\"]\n\n# f\n[failure]\n";
        QTest::newRow("a new inline table")
            << "[artifacts.r]\n"
            << "artifacts.r.compare.ours" << QJsonValue("a") << "[artifacts.r]\ncompare = { ours = \"a\" }\n";
        QTest::newRow("a list with comments") << "a = [\n  # first\n  'x', # ex\n  'y', # why\n]\n"
                                              << "a" << QJsonValue(QJsonArray{"z", "x"})
                                              << "a = [\n  \"z\",\n  # first\n  'x', # ex\n  # why\n]\n";
        QTest::newRow("an array of tables")
            << "[artifacts.r]\n[[artifacts.r.columns]] # c\nname = 'a'\n"
            << "artifacts.r.columns" << QJsonValue(QJsonArray{QJsonObject{{"name", "b"}}})
            << "[artifacts.r]\ncolumns = [{ name = \"b\" }]\n# c\n";
        QTest::newRow("a section") << "name = 'a'\n\n# its\n[inputs.x]\nsheet = 's'\n\n# next\n[failure]\n"
                                   << "inputs.x" << gone << "name = 'a'\n\n# next\n[failure]\n";
        QTest::newRow("after a long string")
            << "a = \"\"\"\n[b]\nc = 1\"\"\"\"\n"
            << "b.c" << QJsonValue(2) << "a = \"\"\"\n[b]\nc = 1\"\"\"\"\n\n[b]\nc = 2\n";
    }

    void anEditChangesOnlyItsOwnValue()
    {
        QFETCH(QString, before);
        QFETCH(QString, key);
        QFETCH(QJsonValue, value);
        QFETCH(QString, after);
        QCOMPARE(must(textOf(before).with(key.split('.'), value)).text(), after);
    }

    void anyRunOfEditsHoldsAndKeepsEveryComment()
    {
        QRandomGenerator random(6);
        const QStringList keys{"name",
                               "purpose.result",
                               "network.allow",
                               "inputs.new.columns",
                               "inputs.inventory.aliases",
                               "artifacts.report.columns",
                               "artifacts.report.compare.ours",
                               "artifacts.new-prices.changes.key",
                               "effects.x.to",
                               "failure.retries"};
        const QList<QJsonValue> values{
            "a # \"b\" ']",
            7,
            true,
            QJsonArray{"x", "y,]"},
            QJsonArray{QJsonObject{{"name", "a"}}, QJsonObject{{"a b", QJsonArray{"c"}}}},
            QJsonArray(),
            QJsonValue::Undefined};
        for (const QString& name : starterNames()) {
            PolicyText text = textOf(starter(name).replace(",\n", ", # kept\n"));
            const QStringList comments = tomlCommentsIn(text.text()).split('\n');
            for (int round = 0; round < 60; ++round) {
                const QStringList path = keys[random.bounded(keys.size())].split('.');
                const QJsonValue& value = values[random.bounded(values.size())];
                text = must(text.with(path, value));
                QCOMPARE(text.value(path), value);
                for (const QString& comment : comments)
                    QCOMPARE(text.text().count(comment + '\n') >= comments.count(comment), true);
            }
        }
    }

    void anAlignmentHasEveryItemInOrder()
    {
        QRandomGenerator random(3);
        for (const int length : {0, 1, 9, 300, 20'000}) {
            std::vector<qsizetype> before;
            std::vector<qsizetype> after;
            qsizetype kept = 0;
            for (int at = 0; at < length; ++at) {
                const int fate = random.bounded(10);
                const qsizetype item = at % 3 == 0 ? 0 : at;
                if (fate != 0)
                    before.push_back(item);
                if (fate != 1)
                    after.push_back(item);
                kept += fate > 1 ? 1 : 0;
            }
            Pairing next{0, 0};
            for (const Pairing& pair : alignSequences(before, after)) {
                QVERIFY(pair.before < 0 || pair.before == next.before++);
                QVERIFY(pair.after < 0 || pair.after == next.after++);
                QVERIFY(!pair.isKept() || before[pair.before] == after[pair.after]);
                kept -= pair.isKept() ? 1 : 0;
            }
            QVERIFY(next.before == std::ssize(before) && next.after == std::ssize(after) && kept <= 0);
        }
    }

    void twoEditsMergeOrAreBothKept()
    {
        QCOMPARE(mergeTexts("a\nb\nc\n", "A\nb\nc\n", "a\nb\nc\nd\n").text, "A\nb\nc\nd\n");
        QCOMPARE(mergeTexts("a\nb\nc", "a\nc", "a\nc").text, "a\nc");
        const MergedText clash = mergeTexts("a = 1\n", "a = 2\n", "a = 3\n");
        QCOMPARE(clash.clashes, 1);
        QCOMPARE(clash.text, "<<<<<<< yours\na = 2\n=======\na = 3\n>>>>>>> theirs\n");
        VERIFY_CONTAINS(messageOf(Policy::parse(clash.text)), "You both changed");
    }

    void eachLooseningIsCalledWiderAndItsUndoingIsNot_data()
    {
        QTest::addColumn<QString>("key");
        QTest::addColumn<QJsonValue>("value");
        QTest::addColumn<QString>("words");
        const QJsonValue gone = QJsonValue::Undefined;
        const auto row = [](const char* key, const QJsonValue& value, const char* words) {
            QTest::newRow(key) << key << value << words;
        };
        row("purpose.classification", "public", "internal to public");
        row("inputs.inventory.columns", QJsonArray{"sku", "agreed_price", "margin"}, "now sees margin");
        row("inputs.costs", QJsonObject{{"source", "/srv/c.csv"}}, "now read /srv/c.csv");
        row("execution.shares", "files", "output to files");
        row("execution.timeout", "1h", "2 minutes to 1 hour");
        row("identity.requesters", QJsonArray{"me", "bot"}, "bot can now ask");
        row("identity.credentials",
            QJsonArray{QJsonObject{{"secret", "s"}, {"header", "X"}, {"for", "GET https://a.example/"}}},
            "secret is now sent");
        row("network.allow", QJsonArray{"GET https://supplier.example/*"}, "GET https://supplier.example/*");
        row("network.queries", QJsonArray{"POST https://a.example/"}, "POST https://a.example/");
        row("network.private", QJsonArray{"10.0.0.5:443"}, "10.0.0.5 port 443");
        row("artifacts.report.key", gone, "product to none");
        row("artifacts.report.type", gone, "CSV table to none");
        row("artifacts.report.tolerate", QJsonArray{"leak.secret"}, "only warn: Password or key");
        row("artifacts.report.requester_may_release", true, "can now release");
        row("effects.purchasing.requester_may_approve", true, "their own requests");
        row("effects.purchasing.max_validity", "8h", "15 minutes to 8 hours");
        row("effects.more", QJsonObject{{"artifacts", "report"}, {"to", "https://a.example/"}},
            "now be sent to https://a.example/");
        row("failure.retries", 2, "0 to 2");
    }

    void eachLooseningIsCalledWiderAndItsUndoingIsNot()
    {
        QFETCH(QString, key);
        QFETCH(QJsonValue, value);
        QFETCH(QString, words);
        const QString looser = must(textOf(starter()).with(key.split('.'), value)).text();
        const QString shifts = changesOf(starter(), looser);
        QVERIFY2(shifts.startsWith("wider: ") && shifts.contains(words) && !shifts.contains('\n'),
                 qPrintable(shifts));
        const QString undone = changesOf(looser, starter());
        QVERIFY2(undone.startsWith("narrower: "), qPrintable(undone));
    }

    void takingARestrictionAwayIsWider()
    {
        const QString strict
            = starter("confidential-summary").replace("[identity]", "[identity]\nreviewers = ['ann']")
              + "approvers = ['ann', 'bo']\napprovals = 2\nhold = '1m'\n";
        QCOMPARE(changesOf(strict,
                           starter("confidential-summary").remove("confidential = [\"contract\", \"cost\"]"))
                     .count("wider: "),
                 5);
        QCOMPARE(changesOf(strict, "# Only a comment\n" + strict), "");
        VERIFY_CONTAINS(
            changesOf(starter(), starter().replace("\"our_value\", type = \"number\", required = true",
                                                   "\"our_value\"")),
            "wider: report, column our_value: It may now be blank.");
    }

    void aSmallerLeastGroupIsWider()
    {
        const QString five = starter("confidential-summary");
        const QString three = QString(five).replace("min_group = 5", "min_group = 3");
        VERIFY_CONTAINS(changesOf(five, three), "wider: costs: The fewest rows behind a figure");
        VERIFY_CONTAINS(changesOf(three, five), "narrower: costs: The fewest rows behind a figure");
        QCOMPARE(changesOf(five, QString(five).remove("min_group = 5")), "");
    }

    void handingAFileToAnotherRuleIsWider()
    {
        const QString head = "name = 'a'\ntenant = 'b'\npurpose.result = 'c'\n";
        const QString exact = "[artifacts.exact]\nfile = 'report.csv'\n";
        const QString tables = "[artifacts.tables]\nfile = '*.csv'\n";
        const QString any = "[artifacts.any]\nfile = '*'\n";
        VERIFY_CONTAINS(changesOf(head + exact + tables, head + tables),
                        "wider: report.csv may now fall under the rules of tables");
        VERIFY_CONTAINS(changesOf(head + tables + any, head + any + tables), "wider: Files are now matched");
        QCOMPARE(changesOf(head + exact + tables, head + exact), "narrower: tables: It is removed.");

        QString many;
        for (int rule = 0; rule < 7; ++rule)
            many += QString("[artifacts.r%1]\nfile = '%1*'\n").arg(rule);
        VERIFY_CONTAINS(
            changesOf(head + tables + many, head + many),
            "wider: *.csv may now fall under the rules of r0, r1, r2, r3, r4 and 2 more instead.");
    }

    void aWorksheetPutsEachGapUnderItsQuestionAndKeepsTextAsText()
    {
        const Worksheet sheet = must(Worksheet::of(
            must(textOf(starter()).with({"purpose", "result"}, "<img src=x> [a](b)\n# c")).text()));
        QCOMPARE(sheet.answers.size(), 9);
        for (const Worksheet::Answer& answer : sheet.answers) {
            QVERIFY(!answer.decisions.isEmpty() && !answer.enforcer.isEmpty());
            QCOMPARE(answer.gaps.size(), answer.question == Question::Execution ? 1 : 0);
        }
        VERIFY_CONTAINS(sheet.markdown(), "- \\<img src=x\\> \\[a\\](b)↵\\# c\n");
    }
};

const bool kDraftingSuite = registerSuite<DraftingTest>();

} // namespace countersign::test

#include "DraftingTest.moc"
