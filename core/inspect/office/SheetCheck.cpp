#include "base/Json.h"
#include "base/Units.h"
#include "inspect/SchemaCheck.h"
#include "inspect/office/Formula.h"
#include "inspect/office/SheetReader.h"
#include "inspect/office/WorkbookCheck.h"
#include "inspect/office/WorkbookRows.h"

#include <re2/re2.h>

namespace countersign {
namespace {

class SheetCheck {
public:
    SheetCheck(const Workbook& book, const SheetEntry& sheet, const CheckContext& context,
               std::vector<bool>& usedStrings)
        : m_book(book)
        , m_sheet(sheet)
        , m_context(context)
        , m_usedStrings(usedStrings)
        , m_table{.name = sheet.name, .isHidden = sheet.isHidden}
    {
    }

    Result<> run(const ContentRule& rule)
    {
        if (m_sheet.isHidden)
            report("hidden.sheet", {}, "This sheet is hidden. Anyone who opens the file can unhide it.");
        const auto outcome = readCells(rule);
        m_context.inspection.tables.push_back(m_table);
        return outcome;
    }

    qint64 headerRow() const { return m_headerRow; }

private:
    void report(const QString& code, const QString& where, const QString& message,
                std::string_view excerpt = {}, qint64 row = -1, Severity severity = Severity::Blocking) const
    {
        m_context.findings.add(
            code,
            [&] {
                return Finding{.where = where, .message = message, .excerpt = toQString(excerpt), .row = row};
            },
            severity);
    }

    Result<> readCells(const ContentRule& rule)
    {
        const Layout layout = TRY(detectSheetLayout(m_book, m_sheet, rule.wantedColumns()));
        m_headerRow = layout.header.size() > 0 ? layout.header.start().line : 0;
        m_table.columns = layout.header.texts();
        m_table.width = m_table.columns.size();
        for (const Record& title : layout.aboveHeader)
            m_table.aboveHeader.push_back(title.texts());

        SchemaCheck schema(layout, rule, m_context.inputs, m_context.findings);
        const auto onRow = [&](const SheetRow& row) {
            const qint64 index = row.record.start().line > m_headerRow ? m_table.rowCount++ : -1;
            m_table.width = std::max(m_table.width, static_cast<qint64>(row.record.size()));
            if (index >= 0)
                schema.checkRow(row.record, index);
            checkRow(row, index);
            return true;
        };
        SheetOutline outline = TRY(readSheet(
            m_book, m_sheet,
            {onRow, [this](std::string_view element, std::string_view text) { checkOther(element, text); },
             [this](size_t index) { m_usedStrings[index] = true; }}));
        schema.finish();
        reportHidden(outline);
        if (m_formulas > 0)
            report("active.formula", {},
                   QString("This sheet has %1, worked out afresh when it is opened.")
                       .arg(counted(m_formulas, "formula")),
                   {}, -1, Severity::Warning);
        return outline.merges.empty() ? Result<>() : findCoveredValues(std::move(outline.merges));
    }

    void checkRow(const SheetRow& row, qint64 index)
    {
        const Record& record = row.record;
        const auto locator = [&](size_t column) {
            return [&, column] { return Finding{.where = placeOf(record, column), .row = index}; };
        };
        for (size_t column = 0; column < record.size(); ++column) {
            if (!record[column].empty())
                m_context.leaks.search(record[column], locator(column));
        }
        for (const auto& [column, formula] : row.formulas) {
            ++m_formulas;
            if (record[column] != '=' + formula)
                m_context.leaks.search(formula, locator(column));
            if (reachesOutside(formula))
                report("active.formula", placeOf(record, column), kReachesOutside, formula, index);
            else if (formula.find("HYPERLINK") != std::string::npos
                     && formula.find("//") != std::string::npos)
                report("link.external", placeOf(record, column), "A link leads outside the file.", formula,
                       index, Severity::Warning);
            else if (index < 0)
                report("active.formula", placeOf(record, column), "A title or heading comes from a formula.",
                       formula, index, Severity::Warning);
        }
        // A table's style gives its headings a background that the cells do not know of.
        const bool isStyledHeader = record.start().line == m_headerRow
                                    && m_book.package.find(m_sheet.part, &Relationship::kind, "table");
        for (const size_t column : isStyledHeader ? std::vector<size_t>() : row.unseenCells)
            report("hidden.text", placeOf(record, column),
                   "This value's format, size or colour keeps it from being seen.", record[column], index);
        if (row.isHidden && m_firstHiddenRows.size() <= FindingList::kMaxPerCode
            && record.start().line != m_lastHiddenRow + 1)
            m_firstHiddenRows[record.start().line] = index;
        m_lastHiddenRow = row.isHidden ? record.start().line : m_lastHiddenRow;
    }

    void checkOther(std::string_view element, std::string_view text) const
    {
        static const RE2 pageFurniture(R"((?i)(&"[^"]*"|&K[0-9a-f]{6}|&\d+|&[A-Z]|page|of|[\s/-])*)");

        m_context.leaks.search(text, [] { return Finding{.where = "its settings"}; });
        if (element == "rule" && reachesOutside(text))
            report("active.formula", "its rules", kReachesOutside, text);
        if (element.empty() || element == "rule")
            return;
        if (element == "phonetic")
            report("hidden.metadata", {}, "Text has phonetic guides.", text, -1, Severity::Warning);
        else if (!element.ends_with("Header") && !element.ends_with("Footer"))
            report("hidden.text", "outside its cells",
                   "This text is in the sheet, but no spreadsheet shows it.", text);
        else if (!RE2::FullMatch({text.data(), text.size()}, pageFurniture))
            report("hidden.metadata", "a page's header or footer", "This shows only in print.", text, -1,
                   Severity::Warning);
    }

    void reportHidden(const SheetOutline& outline)
    {
        const auto span = [](const QString& noun, const QString& first, const QString& last) {
            return first == last ? noun + ' ' + first : QString("%1s %2 to %3").arg(noun, first, last);
        };
        for (const CellRange& rows : outline.hiddenRows)
            report("hidden.rows", span("row", QString::number(rows.top), QString::number(rows.bottom)),
                   "Rows are hidden or filtered out, but are still in the file.", {},
                   m_firstHiddenRows.value(rows.top, -1));
        const std::vector<bool>& hidden = outline.isColumnHidden;
        for (auto first = std::ranges::find(hidden, true); first != hidden.end();) {
            const auto end = std::find(first, hidden.end(), false);
            report("hidden.columns",
                   span("column", columnLetters(first - hidden.begin()),
                        columnLetters(end - hidden.begin() - 1)),
                   "Columns are hidden, but are still in the file.");
            first = std::find(end, hidden.end(), true);
        }
        for (qint64 column = 0; column < m_table.width; ++column) {
            if (hidden[column])
                m_table.hiddenColumns.push_back(column);
        }
    }

    /// Merges are listed after the cells, so this takes a second reading.
    Result<> findCoveredValues(std::vector<CellRange> merges) const
    {
        std::ranges::sort(merges, std::greater(), &CellRange::top);
        std::vector<CellRange> open;
        qint64 rows = 0;
        TRY(readSheet(
            m_book, m_sheet, {[&](const SheetRow& row) {
                const qint64 number = row.record.start().line;
                const qint64 index = number > m_headerRow ? rows++ : -1;
                for (; !merges.empty() && merges.back().top <= number; merges.pop_back())
                    open.push_back(merges.back());
                std::erase_if(open, [&](const CellRange& merge) { return merge.bottom < number; });
                for (const CellRange& merge : open) {
                    const qint64 last = std::min(merge.right, static_cast<qint64>(row.record.size()));
                    for (qint64 column = std::max<qint64>(merge.left - (number == merge.top ? 0 : 1), 0);
                         column < last; ++column) {
                        if (!row.record[column].empty())
                            report("hidden.text", placeOf(row.record, column),
                                   "This value lies under a merged cell.", row.record[column], index);
                    }
                }
                return !merges.empty() || !open.empty();
            }}));
        return {};
    }

    const Workbook& m_book;
    const SheetEntry& m_sheet;
    const CheckContext& m_context;
    std::vector<bool>& m_usedStrings;
    Table m_table;
    qint64 m_headerRow = 0;
    qint64 m_formulas = 0;
    qint64 m_lastHiddenRow = -1;
    QMap<qint64, qint64> m_firstHiddenRows; ///< From a run's first row number to its place in the table.
};

} // namespace

Result<> checkSheets(const Workbook& book, const CheckContext& context)
{
    const auto main = std::ranges::find_if(
        book.sheets, [](const SheetEntry& s) { return !s.isHidden && !s.part.isEmpty(); });
    const bool hasSchema = !context.rule.columns.empty();
    if (main == book.sheets.end() && (hasSchema || !context.rule.key.isEmpty()))
        return fail(ErrorCode::InputInvalid, "It has no visible sheet to hold to the policy's columns.");

    std::vector<bool> usedStrings(book.strings.size());
    std::vector<qint64> headerRows;
    for (auto sheet = book.sheets.begin(); sheet != book.sheets.end(); ++sheet) {
        const auto scope = context.findings.withinSheet(sheet->name, sheet - book.sheets.begin());
        SheetCheck check(book, *sheet, context, usedStrings);
        const auto outcome = check.run(sheet == main ? context.rule : ContentRule());
        headerRows.push_back(check.headerRow());
        context.inspection.index = {{"header_rows", toJsonArray(headerRows)}};
        TRY(outcome);
        if (hasSchema && sheet != main && check.headerRow() > 0)
            context.findings.add("schema.columns", [] {
                return Finding{.message
                               = "The policy declares the columns of one sheet, and this is another."};
            });
    }

    for (size_t index = 0; index < usedStrings.size(); ++index) {
        const std::string& text = book.strings[index].text;
        if (usedStrings[index] || trimmed(text).empty())
            continue;
        const auto locate = [&] {
            return Finding{.where = "the workbook's store of text",
                           .message = "This text is in the file, but in no cell.",
                           .excerpt = toQString(text)};
        };
        context.findings.add("hidden.text", locate);
        context.leaks.search(text, locate);
    }
    return {};
}

} // namespace countersign
