#include "findings/MediaTypes.h"
#include "inspect/FileType.h"
#include "inspect/Formats.h"
#include "operations/Starters.h"
#include "policy/FileKinds.h"
#include "policy/RuleWords.h"
#include "policy/Warnings.h"
#include "policy/Worksheet.h"
#include "support/Suite.h"
#include "wording/PlainWords.h"

#include <QDateTime>
#include <QRegularExpression>

namespace countersign::test {

/// What people are told of a policy, and in which words.
class PlainPolicyTest : public QObject {
    Q_OBJECT

    static Roster roster()
    {
        return {{"first", {Role::Analyst}},
                {"second", {Role::Analyst}},
                {"guard", {Role::Security}},
                {"admin", {Role::Admin}},
                {"bot", {Role::Agent}}};
    }

    /// Each as its key and sentence. `parts` replaces those of a policy that has no warning.
    static QString warningsWith(const QMap<QString, QString>& parts)
    {
        QMap<QString, QString> all{{"identity", "requesters = ['bot']"},
                                   {"file", "file = '*.xlsx'"},
                                   {"takes", "artifacts = ['a']"},
                                   {"more", ""}};
        all.insert(parts);
        const QString text = QString("name = 'p'\ntenant = 'acme'\n[purpose]\nresult = 'r'\n[identity]\n%1\n"
                                     "[artifacts.a]\n%2\n[effects.out]\nto = 'file:///srv'\n%3\n%4\n")
                                 .arg(all["identity"], all["file"], all["takes"], all["more"]);
        QStringList lines;
        for (const PolicyWarning& warning : warningsOf(must(Policy::parse(text)), roster()))
            lines << warning.key + ": " + warning.sentence;
        return lines.join('\n');
    }

private slots:
    void everyFindingAndEveryFormatHasANameOfItsOwn()
    {
        QStringList names;
        for (const QString& code : findingCodes()) {
            QVERIFY2(plainFinding(code) != plainName(QString(code).replace('.', ": ")) || code == "malware",
                     qPrintable(code));
            names << plainFinding(code);
        }
        QCOMPARE(names.removeDuplicates(), 0);
        QCOMPARE(plainFinding("hidden.new_thing"), "Hidden: new thing");

        names.clear();
        for (const Format& format : formats()) {
            QVERIFY2(plainType(format.type) != format.type, qPrintable(format.type));
            names << plainType(format.type);
        }
        QCOMPARE(names.removeDuplicates(), 0);
        QCOMPARE(plainStatus("only_ours"), "Only in ours");
        QCOMPARE(plainStatus("on_hold"), "on_hold");
    }

    void theKindsOfFileAgreeWithTheChecks()
    {
        for (const FileKind& kind : fileKinds()) {
            for (const QString& extension : kind.extensions)
                QCOMPARE(typeByName("a." + extension), kind.type);
            for (const Format& declared : formats())
                QCOMPARE(kind.passesAs(declared.type), isSameFamily(declared.type, kind.type));
        }
        const FileKind& workbook = *fileKindOfType(kXlsx);
        QCOMPARE(nameForKind("stock.v2.csv", workbook), "stock.v2.xlsx");
        QCOMPARE(nameForKind("", workbook), "*.xlsx");
        QCOMPARE(nameForKind("*", workbook), "*.xlsx");
        QCOMPARE(nameForKind("a.jpeg", *fileKindOfType(kJpeg)), "a.jpeg");
    }

    void destinationsReadPlainly()
    {
        QCOMPARE(plainDestination("file:///srv/Price%20lists/a%23b.csv"), "/srv/Price lists/a#b.csv");
        QCOMPARE(plainDestination("file:///srv/a%E2%80%AEb"), "/srv/a⟨U+202E⟩b");
        QCOMPARE(plainDestination("s3://reports/weekly/a.csv?region=eu-west-1"),
                 "bucket reports, weekly/a.csv");
        QCOMPARE(plainDestination("s3://reports/?endpoint=https://s3.example"),
                 "bucket reports at https://s3.example");
        QCOMPARE(plainDestination("sqlite:///srv/erp.db#table=net%20prices"),
                 "table net prices in /srv/erp.db");
        QCOMPARE(plainDestination("postgresql://me@db.example:5432/erp#table=prices"),
                 "table prices in database erp on db.example:5432");
        QCOMPARE(plainDestination("https://xn--80ak6aa92e.example/in?a=1"),
                 "https://xn--80ak6aa92e.example/in?a=1");
    }

    void timesAreAsShortAsTheirAgeAllows()
    {
        const auto at = [](int year, int month, int day) {
            return Time(Duration(QDateTime({year, month, day}, {9, 2}).toMSecsSinceEpoch()));
        };
        const Time now = at(2030, 3, 15) + 3h;
        QCOMPARE(plainTime(at(2030, 3, 15), now), "09:02");
        QCOMPARE(plainTime(at(2030, 3, 14), now), "yesterday");
        QCOMPARE(plainTime(at(2030, 3, 11), now), "Monday");
        QCOMPARE(plainTime(at(2030, 3, 8), now), "8 Mar");
        QCOMPARE(plainMoment(at(2029, 3, 8), now), "8 Mar 2029 at 09:02");
    }

    void aPastedAddressBecomesRulesThatAllowIt()
    {
        const auto words = [](const QString& pasted) {
            QStringList all;
            for (const QString& rule : must(urlRulesFor(pasted)))
                all << describeUrlRule(rule);
            return all.join('|');
        };
        QCOMPARE(words(" shop.example/list/bolts#top"),
                 "Only the page shop.example/list/bolts|Every page under shop.example/list/|"
                 "Every page under shop.example/");
        QCOMPARE(words("http://shop.example"),
                 "Every page under http://shop.example/|Only the page http://shop.example/");
        QCOMPARE(words("*.shop.example/*"), "Every page that matches *.shop.example/*");
        QCOMPARE(words("HEAD https://shop.example/a"), "Only the page shop.example/a (headers only)");
        const QString search = "https://shop.example/list/find?q=bolt";
        QVERIFY(words(search).startsWith("Only the page shop.example/list/find, with any search terms|"));
        for (const QString& rule : must(urlRulesFor(search)))
            QVERIFY(must(UrlRule::parse(rule)).allows("GET", must(Url::parse(search))));
        QVERIFY(!urlRulesFor("https://a.example@b.example/") && !urlRulesFor("ftp://a.example/"));
    }

    void whatCanNeverWorkIsWarnedOf_data()
    {
        using Parts = QMap<QString, QString>;
        QTest::addColumn<Parts>("wrong");
        QTest::addColumn<Parts>("right");
        QTest::addColumn<QString>("warning");
        const auto row = [](const char* name, const QString& part, const QString& wrong, const QString& right,
                            const QString& warning) {
            QTest::newRow(name) << Parts{{part, wrong}} << Parts{{part, right}} << warning;
        };
        row("name and type", "file", "file = '*.xlsx'\ntype = 'text/csv'",
            "file = '*.tsv'\ntype = 'text/csv'",
            "artifacts.a.type: The name *.xlsx says “Excel workbook”, but the kind is “CSV table”");
        row("unknown type", "file", "file = 'a'\ntype = 'text/cvs'", "file = 'a'\ntype = 'image/gif'",
            "The nearest type is text/csv");
        row("columns of a picture", "file", "file = '*.png'\ncolumns = [{name = 'x'}]",
            "file = '*.ods'\ncolumns = [{name = 'x'}]", "artifacts.a.columns: *.png must have columns");
        const QString second = "artifacts = ['a']\n[effects.two]\nto = 'file:///b'\nartifacts = ['b']\n"
                               "[artifacts.b]\nfile = '%1'";
        row("shadowed file", "takes", second.arg("week-*.xlsx"), second.arg("week.xlsx"),
            "artifacts.b.file: “b” never applies, since “a” comes first and takes every week-*.xlsx.\n"
            "effects.two.artifacts: Nothing can be sent to “two”");
        row("nowhere to go", "more", "[artifacts.b]\nfile = 'b.csv'",
            "[artifacts.b]\nfile = 'b.csv'\n[execution]\nshares = 'files'", "No destination takes b.csv");
        const QString allow = "[network]\nallow = ['GET https://a.example/x/*', 'GET https://a.example/%1']";
        row("shadowed address", "more", allow.arg("x/y"), allow.arg("y"),
            "network.allow: GET https://a.example/x/y adds nothing");
        row("data and no code", "more", "[inputs.i]", "[inputs.i]\n[execution]\ntools = ['code']",
            "execution.tools: It is given data");
        row("no requester", "identity", "", "requesters = ['admin']", "Nobody can use it");
        row("stranger", "identity", "requesters = ['bat']", "requesters = ['first']",
            "identity.requesters: acme has no person or agent \"bat\".");
        const QString reviewers = "requesters = ['bot']\nreviewers = [%1]";
        row("reviewer's role", "identity", reviewers.arg("'first', 'admin'"),
            reviewers.arg("'first', 'guard'"), "admin cannot review");
        row("no analyst reviews", "identity", reviewers.arg("'guard'"), reviewers.arg("'second'"),
            "“out” needs 1 approval, but nobody can approve it.");
        row("approver's role", "more", "approvers = ['first', 'guard']", "approvers = ['first']",
            "guard cannot approve, not being an analyst.");
        row("too many approvals", "more", "approvals = 3", "approvals = 2",
            "effects.out.approvals: “out” needs 3 approvals, but only first, second can approve it.");
        const Parts alone{{"identity", "requesters = ['first']\nreviewers = ['first']"}};
        Parts allowed = alone;
        allowed["more"] = "requester_may_approve = true";
        QTest::newRow("working alone") << alone << allowed << "from someone other than the requester";
    }

    void whatCanNeverWorkIsWarnedOf()
    {
        using Parts = QMap<QString, QString>;
        QFETCH(Parts, wrong);
        QFETCH(Parts, right);
        QFETCH(QString, warning);
        VERIFY_CONTAINS(warningsWith(wrong), warning);
        QCOMPARE(warningsWith(right), "");
    }

    void noStarterIsWarnedOfOrDescribedInJargon()
    {
        static const QRegularExpression jargon(
            R"(\b(artifact|effect|executor|cell|kernel|gap)s?\b|file://|text/)",
            QRegularExpression::CaseInsensitiveOption);
        for (const QString& name : starterNames()) {
            const QString text = starterPolicy(name, {"acme", {"bot"}, "/srv/Price lists"});
            QCOMPARE(sentencesOf(warningsOf(must(Policy::parse(text)), roster())).join('\n'), "");
            QCOMPARE(jargon.match(must(Worksheet::of(text)).markdown()).captured(), "");
        }
    }
};

const bool kPlainPolicySuite = registerSuite<PlainPolicyTest>();

} // namespace countersign::test

#include "PlainPolicyTest.moc"
