#include "findings/PreviewContent.h"
#include "operations/Administration.h"
#include "operations/Comparisons.h"
#include "operations/RemoteFile.h"
#include "operations/Review.h"
#include "operations/Starters.h"
#include "operations/Tasks.h"
#include "support/Website.h"

namespace countersign::test {

/// The comparison that needs no code, as real tasks.
class ComparisonTest : public QObject {
    Q_OBJECT

    static QString starter(const Installation& site, const QString& requester = "analyst-1")
    {
        return starterPolicy("price-comparison", {"acme", {requester}, site.path("inbox")});
    }

    static void apply(const Installation& site, const QString& policy)
    {
        Caller admin = site.as("admin");
        must(applyPolicy(admin, policy));
    }

    static Comparison between(const QString& ourPath, const QString& theirPath)
    {
        return {"price-comparison",
                "acme",
                {.path = ourPath, .keys = {"sku"}, .values = {"price"}},
                {.path = theirPath, .keys = {"sku"}, .values = {"price"}}};
    }

    /// The task that ran it, once its report has been checked.
    static TaskView ran(const Installation& site, const Comparison& comparison, const QString& name = {})
    {
        Caller analyst = site.as("analyst-1");
        return must(awaitTask(analyst, must(saveAndStartComparison(analyst, comparison, name))));
    }

    /// With its header.
    static QString cellsOf(const Installation& site, const TaskView& task)
    {
        Caller analyst = site.as("analyst-1");
        const ArtifactView report = must(analyst.ask(GetArtifact{task.artifacts.at(0).id}));
        QStringList lines{report.tables.value().at(0).columns.join('|')};
        for (const QStringList& row : must(RemoteFile{{report.id}}.rows(analyst, {0, 99})).rows)
            lines << row.first(row.size() - 1).join('|');
        return lines.join('\n');
    }

    static void allow(const Installation& site, const Website& web)
    {
        apply(site, starter(site).replace(
                        "allow = []",
                        QString("allow = ['GET %1']\nprivate = ['%2']").arg(web.url("/shop/*"), web.pair())));
    }

    /// Its rows, without their address and explanation.
    static QString reportOf(const Installation& site, const Comparison& comparison)
    {
        Caller analyst = site.as("analyst-1");
        const QJsonObject task
            = encodeObject(must(awaitTask(analyst, must(startComparison(analyst, comparison)))));
        const QJsonValue report = task["artifacts"][0];
        if (report["state"] != "candidate")
            return printedBy(task) + codesOf(report.toObject());
        QStringList rows;
        const QJsonObject page = must(
            analyst.call("artifact.rows", {{"id", report["id"]}, {"page", PageRequest{0, 99}.toJson()}}));
        for (const QStringList& row : Page::fromJson(page).rows)
            rows.append((row.first(3) << row[4]).join('|'));
        return rows.join(' ');
    }

private slots:
    void amountsAreReadAsWrittenOrLeftUnresolved_data()
    {
        QTest::addColumn<QString>("theirs");
        QTest::addColumn<Decimals>("decimals");
        QTest::addColumn<QString>("expected");
        QTest::newRow("two readings") << "a;1,234" << Decimals::Detect << "a|1234||unresolved";
        QTest::newRow("chosen point") << "a;1,234" << Decimals::Point << "a|1234|1234|match";
        QTest::newRow("chosen comma") << "a;1,234" << Decimals::Comma << "a|1234|1.234|differs";
        QTest::newRow("told by its column")
            << "a;1.234\nb;0,5" << Decimals::Detect << "b||0.5|only_theirs a|1234|1234|match";
        QTest::newRow("spaces and signs") << "A;−1 234,00 €" << Decimals::Detect << "a|1234|-1234.00|differs";
        QTest::newRow("a ledger's minus")
            << "a;(2.10)\nb;3-" << Decimals::Detect << "a|1234|-2.10|differs b||-3|only_theirs";
        QTest::newRow("wrong style") << "a;1234,5" << Decimals::Point << "a|1234||unresolved";
        QTest::newRow("no identifier")
            << ";5\n=a;1" << Decimals::Detect << "||5|unresolved a|1234||only_ours '=a||1|only_theirs";
    }

    void amountsAreReadAsWrittenOrLeftUnresolved()
    {
        QFETCH(const QString, theirs);
        QFETCH(const Decimals, decimals);
        QFETCH(const QString, expected);
        const Installation site;
        apply(site, starter(site));
        Comparison comparison = between(site.write("ours.csv", "sku,price\na,1234\n"),
                                        site.write("theirs.csv", "sku;price\n" + theirs.toUtf8()));
        comparison.theirs.decimals = decimals;
        QCOMPARE(reportOf(site, comparison), expected);
    }

    void itIsTheSameHoweverItsFilesWereSaved()
    {
        NEEDS_PROGRAM("/usr/bin/soffice", "libreoffice-calc");
        const Installation site;
        apply(site, starter(site));
        const QString rows = "sheet.delete_rows(1, 9)\nfor row in [['SKU ', 'Price'], ['007', 1.234], ['é', "
                             "2]]: sheet.append(row)";
        QMap<QString, QByteArray> files{{"list.xlsx", makeWorkbook(rows)},
                                        {"list.ods", makeWorkbookAs("ods", rows)},
                                        {"list.xls", makeWorkbookAs("xls", rows)}};
        for (const auto forms = savedForms("SKU ,Price\n007,1.2340\né,2\n");
             const QString& form : forms.keys())
            files[form + ".csv"] = forms[form];
        for (const QString& name : files.keys()) {
            Comparison comparison = between(site.write("ours.csv", "sku,price\n7,1.2340\nÉ,2\n"),
                                            site.write(name, files[name]));
            comparison.matching = Matching::Zeros;
            QCOMPARE(name + reportOf(site, comparison).replace("1.2340", "1.234"),
                     name + "7|1.234|1.234|match É|2|2|match");
        }
    }

    void keysOfTwoColumnsPacksAndQuantities_data()
    {
        QTest::addColumn<ReportFormat>("format");
        QTest::newRow("csv") << ReportFormat::Csv;
        QTest::newRow("xlsx") << ReportFormat::Xlsx;
    }

    void keysOfTwoColumnsPacksAndQuantities()
    {
        QFETCH(const ReportFormat, format);
        const Installation site;
        apply(site, starter(site));
        const Comparison comparison{
            .policy = "price-comparison",
            .ours = {.path = site.write("stock.csv", "sku,size,name,price,days,box,yearly\nA,S,Bolt,10,5,100,"
                                                     "30\nA,L,Big bolt,20,5,100,1\nB,S,Nut,3,5,10,1\n"),
                     .keys = {"sku", "size"},
                     .values = {"price", "days"},
                     .carried = {"name"},
                     .pack = "box"},
            .theirs
            = {.path = site.write("week 12.csv",
                                  "code;fit;net;lead;per\nA;L;20;9;100\nA;S;6;5;box of 50\nB;S;3;6;10\n"),
               .keys = {"code", "fit"},
               .values = {"net", "lead"},
               .pack = "per"},
            .tolerances = {"0.01", "2"},
            .quantity = "yearly",
            .format = format};
        const TaskView task = ran(site, comparison, "Bolts");
        QCOMPARE(task.artifacts.at(0).title, "Bolts: stock.csv against week 12.csv");
        QCOMPARE(task.artifacts.at(0).name, "comparison-Bolts-stock-vs-week-12." + nameOf(format));
        QCOMPARE(cellsOf(site, task).remove(".00"),
                 "product|size|name|our_value|supplier_value|our_days|supplier_days|our_pack|supplier_pack|"
                 "supplier_listed|quantity|at_stake|source_url|status|explanation\n"
                 "A|S|Bolt|10|12|5|5|100|50|6|30|60||differs\n"
                 "A|L|Big bolt|20|20|5|9|100|100|20|1|0||differs\n"
                 "B|S|Nut|3|3|5|6|10|10|3|1|0||match");
    }

    void whatIsNoProductIsSetAsideAndListed()
    {
        const Installation site;
        apply(site, starter(site));
        const TaskView task = ran(
            site,
            between(site.write("ours.csv", "sku,price\n007,1\n"),
                    site.write("theirs.csv",
                               "sku,price\n,EUR\nFasteners,\n=\"007\",1\nTotal,1\nPrices exclude VAT.\n")));
        QCOMPARE(cellsOf(site, task).section('\n', 1), "007|1|1||match");
        QCOMPARE(task.standardOutput.count("Set aside from the supplier's list"), 4);
    }

    void anEncodingThatCannotBeToldIsAskedFor()
    {
        const Installation site;
        apply(site, starter(site));
        Comparison comparison
            = between(site.write("ours.csv", "sku,price\n六角ボルト,2\n"),
                      site.write("theirs.csv", "sku,price\n\x98\x5A\x8A\x70\x83\x7B\x83\x8B\x83\x67,2\n"));
        VERIFY_CONTAINS(ran(site, comparison).error.value().message, "its encoding cannot be told");
        comparison.theirs.encoding = "Shift_JIS";
        QCOMPARE(reportOf(site, comparison), "六角ボルト|2|2|match");
    }

    void aCatalogueIsFollowedToItsEndOrSaysWhyNot()
    {
        const Website web;
        const auto page = [](const QByteArray& key, const QByteArray& rest) {
            return "<table><tr><th>sku<th>price<tr><td>" + key + "<td>$1<sup>50</sup></table>" + rest;
        };
        web.put("1.html", page("A1", "<a href=2.html>Next</a>"));
        web.put("2.html",
                page("A2", "<button onclick=\"document.querySelector('table').insertRow().innerHTML = "
                           "'<td>A3<td><s>9</s> 1.50'; this.remove()\">Load more</button>"));
        web.put("cut.html", page("A1", "<a rel=next href=/elsewhere/2.html>2</a>"));
        const Installation site;
        allow(site, web);
        Comparison comparison = between(site.write("ours.csv", "sku,price\nA1,1.5\nA3,1.5\nA4,1\n"), {});
        comparison.theirs.url = web.url("/shop/1.html");
        QCOMPARE(reportOf(site, comparison),
                 "A4|1||only_ours A2||1.50|only_theirs A1|1.5|1.50|match A3|1.5|1.50|match");
        comparison.theirs.url = web.url("/shop/cut.html");
        QCOMPARE(reportOf(site, comparison), "A3|1.5||unresolved A4|1||unresolved A1|1.5|1.50|match");
        VERIFY_CONTAINS(ran(site, comparison).standardOutput, "Page 2 of the catalogue could not be");
        QVERIFY(!web.lines().join(' ').contains("elsewhere"));
    }

    void aSavedOneIsComparedWithItsOwnLastRunByValue()
    {
        const Installation site;
        apply(site, starter(site));
        const QString ours = site.write("ours.csv", "sku,price\nA1,1.5\nA2,2\n");
        const ArtifactId first
            = ran(site, between(ours, site.write("12.csv", "sku,price\nA1,1.5\nA2,2\n")), "Weekly")
                  .artifacts.at(0)
                  .id;
        ran(site, between(ours, site.write("other.csv", "sku,price\nA1,7\n")), "Another");
        const ArtifactId second
            = ran(site, between(ours, site.write("13.csv", "sku,price\nA1,1.50\nA2,3\n")), "Weekly")
                  .artifacts.at(0)
                  .id;

        Caller reviewer = site.as("analyst-2");
        QCOMPARE(must(Review::fetch(reviewer, second)).earlierVersions.at(0).id, first);
        const QueryResult changes
            = must(RemoteFile{{second}}.queryTable(reviewer, {.page = {0, 9}, .against = first}));
        QCOMPARE(changes.count, 1);
        QCOMPARE(changes.page.rows.at(0).at(0), "A2");

        const RowProof proof = must(reviewer.ask(GetRowEvidence{second, 0, 0})).proof;
        QCOMPARE(proof.theirs.value().record().join('|'), "A2|3");
        QCOMPARE(proof.ours.value().number(), 3);
    }

    void aPolicyWithTheSixColumnsGetsOnlyThose()
    {
        const Installation site;
        apply(site,
              starter(site).replace("file = \"comparison*.csv\"",
                                    "file = 'comparison.csv'\ncolumns = [{ name = 'product' }, { name = "
                                    "'our_value' }, { name = 'supplier_value' }, { name = 'source_url', from "
                                    "= 'sources' }, { name = 'status' }, { name = 'explanation' }]"));
        const QString list = site.write("list.csv", "sku,size,price\nA,S,1\n");
        Comparison comparison = between(list, list);
        comparison.ours.keys = comparison.theirs.keys = {"sku", "size"};
        const TaskView task = ran(site, comparison);
        QCOMPARE(task.artifacts.at(0).name, "comparison.csv");
        QCOMPARE(cellsOf(site, task),
                 "product|our_value|supplier_value|source_url|status|explanation\nA / S|1|1||match");
    }

    void aPageThatIsDownLeavesEveryRowUnresolved()
    {
        const Website web;
        web.put("list.xlsx", makeWorkbook("sheet['A1'], sheet['B1'] = 'sku', "
                                          "'price'\nbook.create_sheet('Rebates').sheet_state = 'hidden'"));
        web.put("empty.html",
                "<table><tr><th>sku<th>price<tr><td colspan=2>Loading</table><script>fetch('gone')</script>");
        const Installation site;
        allow(site, web);
        Comparison comparison = between(site.write("ours.csv", "sku,price\nbolt,1\n"), {});
        for (const char* path : {"/shop/gone", "/shop/empty.html"}) {
            comparison.theirs.url = web.url(path);
            QCOMPARE(reportOf(site, comparison), "bolt|1||unresolved");
        }
        comparison.theirs.url = web.url("/shop/list.xlsx");
        VERIFY_CONTAINS(reportOf(site, comparison), "|differs nut|");

        comparison.theirs.url = "https://other.invalid/";
        Caller analyst = site.as("analyst-1");
        QCOMPARE(codeOf(startComparison(analyst, comparison)), "network.refused");
    }

    void eachScheduledRunIsAuthorizedAfresh()
    {
        const Installation site;
        QDir().mkdir(site.path("data"));
        const QString source = site.write("data/list.csv", "sku,price\na,1\n");
        const auto sourced = [&](QString policy) {
            return policy.replace(QRegularExpression(R"((\[inputs\.\w+\]))"),
                                  "\\1\nsource = '" + source + "'");
        };
        apply(site, starter(site));
        Caller analyst = site.as("analyst-1");
        must(analyst.ask(SaveComparison{"Daily", between(source, source)}));
        VERIFY_CONTAINS(messageOf(analyst.ask(ScheduleComparison{"Daily", 24h, 0s})),
                        "Nobody would be there");

        apply(site, sourced(starter(site)));
        must(analyst.ask(SaveComparison{"Daily", between({}, {})}));
        const auto once = [&](const char* field) {
            must(analyst.ask(ScheduleComparison{"Daily", 24h, 0s}));
            const auto isSet
                = [&](const QJsonObject& saved) { return !saved[QLatin1String(field)].toString().isEmpty(); };
            return must(analyst.callUntil("comparison.get", {{"name", "Daily"}}, isSet))
                .value(QLatin1String(field))
                .toString();
        };
        QCOMPARE(printedBy(encodeObject(must(awaitTask(analyst, once("last_task"))))), "match: 1");
        QCOMPARE(codeOf(site.as("analyst-2").call("comparison.get", {{"name", "Daily"}})), "not_found");

        apply(site, sourced(starter(site, "analyst-2")));
        VERIFY_CONTAINS(once("problem"), "requesters");
        QCOMPARE(must(analyst.list("task.list")).size(), 1);
    }
};

const bool kComparisonSuite = registerSuite<ComparisonTest>();

} // namespace countersign::test

#include "ComparisonTest.moc"
