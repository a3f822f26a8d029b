// Finding records and amounts in sources of any format, and holding reports to them.

#include "base/FormulaGuard.h"
#include "fuzz/Targets.h"
#include "fuzz/Unpacked.h"
#include "inspect/Check.h"
#include "inspect/Utf8.h"
#include "inspect/compare/ComparisonReport.h"
#include "inspect/sources/SourceTables.h"
#include "inspect/table/Amount.h"

namespace countersign::test {
namespace {

/// An amount that is read is written in a form that reads back as itself.
void fuzzAmount(const QByteArray& bytes)
{
    for (const FoundAmount& found : amountsIn(viewOf(bytes)))
        insist(found.amount.withPoint || found.amount.withComma);
    if (const auto amount = WrittenAmount::read(viewOf(bytes)); amount && amount->withPoint) {
        std::string plain;
        amount->withPoint->appendTo(plain);
        insist(Decimal::parse(plain) == amount->withPoint);
    }
    const QString text = QString::fromUtf8(bytes);
    insist(withoutFormulaGuards(withFormulaGuards(text)) == text);
}

/// Whatever a source holds, a row whose key is not in it is never proven.
void fuzzEvidence(const QByteArray& bytes)
{
    const ContentRule rule{.key = {"item"},
                           .columns = {{.name = "item", .from = "ours.item"}, {.name = "a"}, {.name = "b"}},
                           .compare = ComparedColumns{"a", "b"},
                           .inputs = {{"ours"}, {"theirs"}}};
    const Source ours = Source::of("ours", "item,a\nP-1,1\nzq-90817,1\n");
    const Source theirs = Source::of("theirs", packed(bytes));
    const auto seen
        = checkFile(Source::of("report.csv", "item,a,b\nP-1,1,4.5\nzq-90817,1,4.5\n"), rule, {ours, theirs});
    insist(seen && seen->proof && (seen->proof->proven < 2 || bytes.contains("90817")));

    const auto side = [](const char* input, const char* key, const char* value) {
        return ComparedSide{input, {{{key, {}}, {value, {}}}}, {0}, {1}};
    };
    std::ignore = writeComparison(
        ours, {theirs}, {},
        {.ours = side("ours", "item", "a"), .theirs = side("theirs", "code", "net"), .tolerances = {""}},
        [](QByteArrayView) { return Result<>(); });
}

QByteArrayList evidenceSeeds()
{
    return {
        QByteArray("<table><tr><th rowspan=2>Code<th colspan=2>Price<tr><th>List<th>Net"
                   "<tr><td>P-1<td><s>9</s><td>$4<sup>50</sup></table>"),
        QByteArray("<style>.a b{display:none}</style><ul><li class=a><h3>Bolt</h3>SKU: P-1"
                   "<p class=price>4,50 €<b>1</b><li>P-2 <i>$5</i></ul>"),
        R"({"items": [{"code": "P-1", "offer": {"net": 4.5}}], "rows": [["P-1", "4.50"]], "P-1": {"P-2": 3}})",
        "Prices\nCode;Net;Note\nP-1;1.234,50;\"a;b\"\nTotal;4,50\n",
        "Code    Net\nP-1 Bolt    $4.50\nP-2 Nut 20    $6.00\n"};
}

void fuzzRecords(const QByteArray& bytes)
{
    for (const SourceTable& table : tablesIn(Source::of("theirs", bytes), {}).value_or(SourceTables()))
        insist(table.rows.size() <= table.rowCount);
}

/// The bytes are a table of statistics, of an input that has a group too small to be told of.
void fuzzSummary(const QByteArray& bytes)
{
    const InputGuard guard{"staff", {{"team", {}}, {"site", {}}, {"pay", {}}}, {"pay"}, {}, 3};
    const QByteArray staff = "team,site,pay\nSales,North,41017\nSales,North,47213\nSales,North,50321\n"
                             "Sales,South,55449\nLegal,North,187351\n";
    const auto seen
        = checkFile(Source::of("a.csv", bytes), {.guards = {guard}}, {Source::of(guard.original(), staff)});
    insist(seen && (!seen->proof || seen->proof->proven <= seen->proof->rows));
}

QByteArrayList summarySeeds()
{
    return {"team,n,mean,median\nSales,4,\"$48,500.00\",48.8k\nLegal,1,-,<5\nTotal,5,76270.2,\n",
            ",pay,pay\n,count,25%\nteam,,\nSales,4,45664\n", "team;North;South\nSales;3;1\nAll;80,0%;1\n"};
}

} // namespace

std::vector<FuzzTarget> sourceTargets()
{
    return {{"amount", fuzzAmount,
             [] { return QByteArrayList{"-$1,234.50*", "(1 234,5 €)", "1.5e-3", "Fr. 12.-", "'=a;=1"}; }},
            {"records", fuzzRecords, evidenceSeeds, {"html", "json", "csv"}},
            {"evidence", fuzzEvidence, evidenceSeeds, {"html", "json", "csv", "xlsx", "pdf"}},
            {"summary", fuzzSummary, summarySeeds}};
}

} // namespace countersign::test
