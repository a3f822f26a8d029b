#include "inspect/Utf8.h"
#include "inspect/sources/PageTree.h"
#include "inspect/sources/SourceTables.h"

#include <ranges>

namespace countersign {

namespace {

using PageElement = PageTree::Element;

/// A table's cells, with each that spans others repeated in their places.
struct PageGrid {
    std::vector<std::vector<std::string>> rows;
    std::vector<size_t> widths; ///< How many places each row fills.
    std::vector<std::string_view> notesAbove;
    std::vector<std::string_view> notesBelow;
    size_t headerRows = 0;
    std::vector<std::string> hints; ///< The classes of the first cell in each column.
    bool holdsTables = false;
    qint64 cells = 0;
    qint64 cards = 0; ///< Cells that have both a key and a price.
};

void gatherRows(const PageTree& page, const PageElement& element, std::vector<const PageElement*>& rows,
                bool& holdsTables)
{
    for (const int index : element.children) {
        const PageElement& child = page.elements[index];
        holdsTables
            = holdsTables
              || (child.tag == "table" && child.children.size() + (child.endRun - child.firstRun) > 8);
        if (child.tag == "tr")
            rows.push_back(&child);
        if (child.tag != "table")
            gatherRows(page, child, rows, holdsTables);
    }
}

bool isCard(const PageTree& page, const PageElement& cell, const KeyTest& isKey)
{
    const auto runs = std::span(page.runs).subspan(cell.firstRun, cell.endRun - cell.firstRun);
    const auto hasPrice = [](const PageTree::Run& run) {
        return std::ranges::any_of(amountsIn(run.text),
                                   [](const FoundAmount& found) { return found.amount.currency.isStated(); });
    };
    return runs.size() > 1
           && std::ranges::any_of(
               runs, [&](const PageTree::Run& run) { return keyIn(run.text, isKey).has_value(); })
           && std::ranges::any_of(runs, hasPrice);
}

Result<PageGrid> gridOf(const PageTree& page, const PageElement& table, const KeyTest& isKey)
{
    constexpr qint64 kMaxSpannedBytes = 64 * kMiB;
    PageGrid grid;
    std::vector<const PageElement*> rows;
    gatherRows(page, table, rows, grid.holdsTables);
    grid.rows.resize(rows.size());
    std::vector<size_t> takenUntil; // By column, the row above which a span holds it.
    qint64 spannedBytes = 0;
    size_t endOfGroup = 0; // No cell reaches out of its head, body or foot.
    for (size_t top = 0; top < rows.size(); ++top) {
        while (endOfGroup < rows.size()
               && (endOfGroup <= top || rows[endOfGroup]->parent == rows[top]->parent))
            ++endOfGroup;
        size_t left = 0;
        bool isHeader = top == grid.headerRows && !rows[top]->children.empty();
        const bool isInHead = page.elements[rows[top]->parent].tag == "thead";
        for (const int index : rows[top]->children) {
            const PageElement& cell = page.elements[index];
            while (left < takenUntil.size() && takenUntil[left] > top)
                ++left;
            const std::string text = page.textOf(cell);
            isHeader = isHeader && (isInHead || cell.tag == "th" || text.empty());
            grid.cells += text.empty() ? 0 : 1;
            grid.cards += isCard(page, cell, isKey) ? 1 : 0;

            const size_t right = left + cell.columnSpan;
            const size_t bottom = std::min(endOfGroup, top + cell.rowSpan);
            spannedBytes += static_cast<qint64>(((right - left) * (bottom - top) - 1)
                                                * (text.size() + sizeof(std::string)));
            if (right > kMaxColumns || spannedBytes > kMaxSpannedBytes)
                return damaged("a table in it spans too many cells.");
            takenUntil.resize(std::max(takenUntil.size(), right));
            grid.hints.resize(takenUntil.size());
            if (!isHeader && cell.columnSpan == 1 && grid.hints[left].empty())
                grid.hints[left] = cell.words;
            for (size_t row = top; row < bottom; ++row) {
                grid.rows[row].resize(std::max(grid.rows[row].size(), right));
                // A heading stands over each of its columns, and so does a price. A note across a row does
                // not.
                const size_t end = isHeader || WrittenAmount::read(text) ? right : left + 1;
                std::fill(grid.rows[row].begin() + static_cast<qsizetype>(left),
                          grid.rows[row].begin() + static_cast<qsizetype>(end), text);
            }
            std::fill(takenUntil.begin() + static_cast<qsizetype>(left),
                      takenUntil.begin() + static_cast<qsizetype>(right), bottom);
            left = right;
        }
        grid.headerRows += isHeader ? 1 : 0;
        grid.widths.push_back(std::ranges::count_if(takenUntil, [&](size_t bottom) { return bottom > top; }));
    }
    return grid;
}

/// Whether its rows are records. If not, it lays out cards, or lists the facts of one product.
bool isListOfRecords(const PageGrid& grid, const KeyTest& isKey)
{
    const auto isFact = [&](const std::vector<std::string>& row) {
        return row.size() == 2 && namesIdentifier(row[0]) && !isKey(row[0])
               && (isKey(row[1]) || looksLikeCode(row[1]));
    };
    return grid.hints.size() > 1 && !grid.holdsTables && 4 * grid.cards < grid.cells
           && std::ranges::none_of(grid.rows, isFact);
}

/// "Price" over "Net" is "Price Net". A title across the whole table is no part of any.
std::vector<std::string> joinedHeadings(const PageGrid& grid)
{
    std::vector<std::string> names(grid.hints.size());
    for (const std::vector<std::string>& row : std::span(grid.rows).first(grid.headerRows)) {
        if (std::ranges::count(row, row.front()) == std::ssize(row))
            continue;
        for (size_t column = 0; column < row.size(); ++column) {
            if (!names[column].ends_with(row[column]))
                names[column].append(names[column].empty() ? "" : " ").append(row[column]);
        }
    }
    return names;
}

/// The few lines on each side of a table, and its caption. Lines between two tables are about the second.
void gatherNotes(const PageTree& page, const PageElement& table, size_t floor, bool isLast, PageGrid& grid)
{
    constexpr size_t kMostRunsAbove = 6;
    constexpr size_t kMostRunsBelow = 2;
    const auto take = [&](size_t begin, size_t end, std::vector<std::string_view>& notes) {
        for (size_t run = begin; run < std::min(end, page.runs.size()); ++run) {
            if (!page.isWithin(run, " a button label nav "))
                notes.emplace_back(page.runs[run].text);
        }
    };
    take(std::max(floor, table.firstRun - std::min(table.firstRun, kMostRunsAbove)), table.firstRun,
         grid.notesAbove);
    for (const int child : table.children) {
        if (page.elements[child].tag == "caption")
            take(page.elements[child].firstRun, page.elements[child].endRun, grid.notesAbove);
    }
    if (isLast)
        take(table.endRun, table.endRun + kMostRunsBelow, grid.notesBelow);
}

Result<SourceTables> tablesOfGrid(const PageGrid& grid, const TableWish& wish)
{
    constexpr size_t kSampleRows = 100;
    SourceTable model{.header = recordOf(joinedHeadings(grid))};
    size_t first = grid.headerRows;
    const auto hasWanted = [&](const Record& header) {
        return Layout{.header = header}.locate(wish.spec.columns).has_value();
    };
    if (model.header.extent() == 0 || !hasWanted(model.header)) {
        std::vector<Record> sample;
        for (const auto& row : std::span(grid.rows).first(std::min(grid.rows.size(), kSampleRows)))
            sample.push_back(recordOf(row));
        const Layout layout = layoutOfRows(sample, wish.spec.columns);
        if (model.header.extent() == 0 || hasWanted(layout.header)) {
            model.header = layout.header;
            first = layout.aboveHeader.size() + (nameColumnsIfHeadless(model.header, wish.isKey) ? 0 : 1);
        }
    }
    for (const std::string& words : grid.hints)
        model.columns.push_back({.hints = words});

    TableBuilder builder(std::move(model), wish);
    for (const std::string_view text : grid.notesAbove)
        builder.note(text);
    std::map<size_t, size_t> widths;
    size_t records = 0;
    for (size_t row = 0; row < grid.rows.size(); ++row) {
        if (row + 1 < first && !grid.rows[row].empty())
            builder.note(grid.rows[row].front());
        if (row >= first && grid.widths[row] > 1) {
            ++widths[grid.widths[row]];
            ++records;
        }
    }
    for (size_t row = first; row < grid.rows.size(); ++row) {
        const size_t width = grid.widths[row];
        const bool hasSlid = width != builder.width() && 2 * widths[width] <= records;
        if (const Record record = recordOf(grid.rows[row]); record.extent() > 0)
            TRY(builder.add(record, hasSlid ? RemarkSet{{Remark::Kind::Slid}} : RemarkSet()));
    }
    for (const std::string_view text : grid.notesBelow)
        builder.note(text);
    return builder.finish();
}

} // namespace

Result<SourceTables> tablesInPage(std::string_view html, const TableWish& wish)
{
    const PageTree page = TRY(PageTree::read(html, wish));
    SourceTables tables;
    std::vector<bool> isInList(page.runs.size());
    const auto last = std::ranges::find(page.elements | std::views::reverse, "table", &PageElement::tag);
    size_t floor = 0;
    for (const PageElement& element : page.elements) {
        if (element.tag != "table")
            continue;
        PageGrid grid = TRY(gridOf(page, element, wish.isKey));
        if (!isListOfRecords(grid, wish.isKey))
            continue;
        gatherNotes(page, element, std::exchange(floor, element.endRun), &element == &*last, grid);
        appendTables(tables, TRY(tablesOfGrid(grid, wish)));
        for (size_t run = element.firstRun; run < element.endRun; ++run)
            isInList[run] = true;
    }
    appendTables(tables, TRY(cardsIn(page, isInList, wish)));

    for (const std::string& json : page.embeddedJson) {
        for (SourceTable& table : tablesInJson(json, wish).value_or(SourceTables())) {
            table.isUnseen = true;
            tables.push_back(std::move(table));
        }
    }
    return tables;
}

} // namespace countersign
