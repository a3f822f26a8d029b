// The small languages inside a workbook, which a fuzzer seldom reaches through the zip and XML around them.

#include "base/Limits.h"
#include "fuzz/Targets.h"
#include "fuzz/XmlEvents.h"
#include "inspect/Utf8.h"
#include "inspect/workbook/Calculation.h"
#include "inspect/workbook/CellNames.h"

namespace countersign::test {
namespace {

/// A format that is taken for plain disguises nothing.
void fuzzNumberFormat(const QByteArray& bytes)
{
    const auto format = NumberFormat::of(0, viewOf(bytes), bytes.size() % 2 == 0, {0, kWhiteRgb, 0xFF0000});
    if (!format)
        return;
    for (const double value : {0.0, 1.0, -1.5, 0.999999, 45'000.75, -1e300, 5e-324, 1.7e308}) {
        insist(format->show(value).size() < 64 * NumberFormat::kMaxCodeBytes);
        insist(format->judge(value).disguise == Disguise::None || !format->isPlain());
    }
    insist(format->show("text").size() <= NumberFormat::kMaxCodeBytes + 4);
    format->canConceal(kWhiteRgb);
}

class SmallBook final : public Workbook {
public:
    SmallBook() { sheets = {{"a", 0}, {"b c", 1}}; }

    Result<SheetOutline> readAsStored(const SheetEntry&, const SheetHandlers& handlers) const override
    {
        SheetRow row;
        for (const int number : {1, 2, 4}) {
            row.restart(number);
            TRY(row.set(0, {"bolt"}, m_style));
            TRY(row.set(1, {std::to_string(number), ValueKind::Number, 1.0 * number}, m_style));
            TRY(row.set(3, {"TRUE", ValueKind::Boolean}, m_style));
            handlers.row(row);
        }
        return SheetOutline();
    }
    Result<> checkRest(ReaderContext&) const override { return {}; }

private:
    CellStyle m_style;
};

/// Sparing expat the tags that it has met changes nothing.
void fuzzKnownTags(const QByteArray& bytes)
{
    for (const XmlEvents::Reading reading :
         {XmlEvents::Reading{true, kChunkBytes},
          XmlEvents::Reading{bytes.size() % 2 == 0, 1 + bytes.size() % 97}})
        insist(XmlEvents::of(bytes, reading, true) == XmlEvents::of(bytes, reading, false));
}

void fuzzFormula(const QByteArray& bytes)
{
    const SmallBook book;
    BookValues values(book);
    insist(std::isfinite(calculate(viewOf(bytes), values, {0, 2, 2}, bytes.size() % 3 - 1, 0).number));
    for (const CellRange& range : rangesIn(viewOf(bytes)))
        insist(range.top >= 1 && range.left >= 1 && range.top <= range.bottom && range.left <= range.right);
}

} // namespace

std::vector<FuzzTarget> workbookTargets()
{
    return {{"format", fuzzNumberFormat,
             [] {
                 return QByteArrayList{
                     R"(_("$"* #,##0.00_);[Red]\(#,##0.0,,"M"\);"-"??;@)", "[>=100][Color2]# ?/16;0.0E+00%",
                     "[$-409]dddd d mmm yyyy h:mm:ss.00 AM/PM;[h]:mm", R"("AB-"0000"1";General)"};
             }},
            {"tags", fuzzKnownTags,
             [] {
                 const QByteArray row
                     = R"(<t:r n="1"><c t:v="a&amp;b" s="é"><v>1 &lt; 2]]</v></c><c t:v="" s="2"/></t:r>)";
                 return QByteArrayList{
                     R"(<?xml version="1.0" encoding="UTF-8"?><d xmlns:t="http://www.w3.org/t">)"
                         + row.repeated(4) + "</d>",
                     R"(<d xmlns:t="a">)" + row + R"(<e xmlns:t="http://www.w3.org/t">)" + row.repeated(2)
                         + "</e>\r\n<!-- > --><![CDATA[<v>]]><?a b?>" + row + "</d>"};
             }},
            {"formula", fuzzFormula, [] {
                 return QByteArrayList{
                     R"(IF(SUM(B1:B4,'b c'!$B$2)>=-2^2%,ROUND(B1/3,2)&"x""y",VLOOKUP("bolt",A:B,2,0)))",
                     R"(SUMIF([.A1:.A4];"bolt";[$'b c'.B1:.B4])+COUNTIF(B:B,">1")*SUMPRODUCT(B1:B2,1:2))",
                     "AND(MOD(ROW(),2)=0,LEN(TRIM(A1))<>MEDIAN(B1:B4),THISCELL())"};
             }}};
}

} // namespace countersign::test
