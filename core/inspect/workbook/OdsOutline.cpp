#include "inspect/workbook/OdsOutline.h"

#include <re2/re2.h>

namespace countersign {
namespace {

constexpr QByteArrayView kEmptyRow = "<table:table-row/>";

struct Abridgement {
    std::vector<QByteArrayView> pieces;
    std::map<qint64, qint64> leftOut; ///< By the offset of each empty row, the bytes left out up to its end.

    qint64 originalOffset(qint64 offset) const
    {
        const auto after = leftOut.lower_bound(offset);
        return offset + (after == leftOut.begin() ? 0 : std::prev(after)->second);
    }
};

Abridgement withoutPlainRows(QByteArrayView content)
{
    static const RE2 plainRows(
        R"re((?:<table:table-row(?: table:style-name="\w{1,7}"| table:number-rows-repeated="\d{1,7}")*>)re"
        R"re((?:<table:table-cell(?: table:style-name="\w{1,7}"| table:number-columns-repeated="\d{1,5}"|)re"
        R"re( (?:office|calcext):value-type="[a-z]{1,10}"| (?:office:(?:date-)?value|table:formula)="[^"<]*")*)re"
        R"re((?:/>|>(?:<text:p>[^<]*</text:p>)*</table:table-cell>))*</table:table-row>)+)re",
        RE2::Latin1);
    const std::string_view all = viewOf(content);
    Abridgement abridged;
    qint64 total = 0;
    size_t copied = 0;
    for (size_t at = 0; (at = all.find("<table:table-row", at)) != std::string_view::npos;) {
        re2::StringPiece rest(all.data() + at, all.size() - at);
        if (!RE2::Consume(&rest, plainRows)) {
            ++at;
            continue;
        }
        const size_t end = all.size() - rest.size();
        abridged.pieces.insert(abridged.pieces.end(), {all.substr(copied, at - copied), kEmptyRow});
        const qint64 offset = static_cast<qint64>(at) - total;
        abridged.leftOut[offset] = total += static_cast<qint64>(end - at) - kEmptyRow.size();
        copied = at = end;
    }
    abridged.pieces.emplace_back(all.substr(copied));
    return abridged;
}

} // namespace

Result<std::unique_ptr<OdfPartVisitor>> outlineOdsContent(QByteArrayView content, OdsStyles& styles)
{
    const Abridgement abridged = withoutPlainRows(content);
    size_t amongCells = 0;
    auto visitor = std::make_unique<OdfPartVisitor>("content.xml", styles);
    visitor->onRowOfCells = [&](qint64 offset) { amongCells += abridged.leftOut.count(offset); };
    const auto outcome = readXml(abridged.pieces, *visitor);
    visitor->onRowOfCells = {};
    if (!outcome || amongCells < abridged.leftOut.size()) {
        visitor = std::make_unique<OdfPartVisitor>("content.xml", styles);
        TRY(readXml({content}, *visitor));
        return visitor;
    }

    for (OdfPartVisitor::TableExtent& table : visitor->tables)
        table = {table.name, table.style, abridged.originalOffset(table.begin),
                 abridged.originalOffset(table.end)};
    visitor->rootEndTagBegin = abridged.originalOffset(visitor->rootEndTagBegin);
    return visitor;
}

} // namespace countersign
