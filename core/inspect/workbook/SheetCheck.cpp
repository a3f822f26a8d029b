#include "inspect/workbook/SheetCheck.h"

#include "base/Json.h"
#include "base/Units.h"
#include "inspect/compare/ComparisonCount.h"
#include "inspect/leaks/SummaryCheck.h"
#include "inspect/office/Mentions.h"
#include "inspect/office/Parts.h"
#include "inspect/table/SchemaCheck.h"
#include "inspect/table/TableCheck.h"
#include "inspect/text/Characters.h"
#include "inspect/workbook/ConditionalLooks.h"
#include "inspect/workbook/Formula.h"
#include "inspect/workbook/RowRelay.h"
#include "inspect/workbook/SheetExtent.h"
#include "inspect/workbook/StaleResults.h"
#include "inspect/workbook/WorkbookRows.h"

namespace countersign {
namespace {

/// What the checks of a workbook's sheets share.
struct AcrossSheets {
    BookValues values;
    ChartValues charts;
    qint64 formulas = 0;
    qint64 judgedResults = 0;
};

class SheetCheck {
public:
    SheetCheck(const Workbook& book, const SheetEntry& sheet, AcrossSheets& shared, ReaderContext& context)
        : m_book(book)
        , m_sheet(sheet)
        , m_shared(shared)
        , m_context(context)
        , m_table{.name = sheet.name, .isHidden = sheet.isHidden}
    {
    }

    Result<> run(const ContentRule& rule)
    {
        if (m_sheet.isHidden)
            m_context.report("hidden.sheet",
                             {.message = "This sheet is hidden. Anyone who opens the file can unhide it."});
        const auto outcome = readCells(rule);
        m_found.report(m_context.findings);
        m_context.inspection.tables.push_back(m_table);
        return outcome;
    }

    qint64 headerRow() const { return m_headerRow; }

private:
    Result<> readCells(const ContentRule& rule)
    {
        constexpr qint64 kRowsPerStep = 4096;
        const Layout layout = TRY(detectSheetLayout(m_book, m_sheet, rule.wantedColumns()));
        checkSummary(m_context, layout, m_book, m_sheet);
        m_headerRow = layout.header.size() > 0 ? layout.header.start().line : 0;
        m_table.columns = layout.header.texts();
        m_table.width = m_table.columns.size();
        for (const Record& title : layout.aboveHeader)
            m_table.aboveHeader.push_back(title.texts());

        SchemaCheck schema(layout, rule, m_context.inputs, m_context.findings);
        ComparisonCount comparison(rule, layout);
        const auto onRow = [&](const SheetRow& row) {
            const qint64 index = row.record.start().line > m_headerRow ? m_table.rowCount++ : -1;
            m_table.width = std::max(m_table.width, static_cast<qint64>(row.record.size()));
            if (index >= 0) {
                schema.checkRow(row.record, index);
                comparison.addRow(row.record);
            }
            checkRow(row, index);
            return index % kRowsPerStep != 0
                   || m_context.step("Checking its sheets", static_cast<qint64>(m_sheet.position),
                                     m_book.sheets.size() > 1 ? std::ssize(m_book.sheets) : 0);
        };
        SheetOutline outline = TRY(readOnOtherCore(
            m_book, m_sheet,
            {onRow, [this](std::string_view element, std::string_view text) { checkOther(element, text); }}));
        comparison.finish(m_context.inspection, m_context.findings);
        m_extent.report(outline, m_table, m_context.findings);
        if (dependsOnRules(outline))
            TRY(checkLooksUnder(outline));
        if (m_formulas > 0) {
            m_shared.formulas += m_formulas;
            m_shared.judgedResults
                += findStaleResults(m_shared.values, m_sheet.position, m_rowsAbove, m_found);
        }
        return outline.merges.empty() ? Result<>()
                                      : findCoveredValues(MergedCells(std::move(outline.merges)));
    }

    void checkRow(const SheetRow& row, qint64 index)
    {
        const Record& record = row.record;
        const bool hasOddCharacters = mayHoldOddCharacters(record.bytes());
        for (size_t column = 0; column < record.size(); ++column) {
            const auto locate = [&] { return findingAt(record, column, index); };
            if (!record[column].empty())
                m_context.leaks.searchCell(record, column, locate);
            if (hasOddCharacters)
                m_context.checkCharacters(record[column], locate);
        }
        for (const auto& [column, formula] : row.formulas)
            checkFormula(formula, record, column, index);
        for (size_t column = 0; column < row.cells.size(); ++column) {
            if (const StoredCell& cell = row.cells[column]; cell.disguise != Disguise::None)
                noteDisguise(cell.disguise, *cell.style, row, column, index);
        }
        m_rowsAbove += index < 0 ? 1 : 0;
        m_extent.addRow(row, index);
        m_shared.charts.strikeOff(row);
    }

    void noteDisguise(Disguise disguise, const CellStyle& style, const SheetRow& row, size_t column,
                      qint64 index)
    {
        if (disguise == Disguise::Unseen && m_sheet.hasStyledTable && row.record.start().line == m_headerRow)
            return;
        m_found.add(ColumnFindings::Cause::of(disguise), column, [&] {
            const std::string_view stored = row.record[column];
            const std::string shown = style.show(row.cells[column].number, stored);
            const bool showsOther
                = disguise != Disguise::Unseen && disguise != Disguise::Symbol && shown != stored;
            return findingAt(row.record, column, index)
                .saying({}, toQString(stored) + (showsOther ? ", shown as " + toQString(shown) : ""));
        });
    }

    void checkFormula(const std::string& formula, const Record& record, size_t column, qint64 index)
    {
        const auto locate = [&] { return findingAt(record, column, index); };
        const auto found
            = [&](const QString& message) { return locate().saying(message, toQString(formula)); };
        ++m_formulas;
        if (record[column] != '=' + formula)
            m_context.leaks.search(formula, locate);
        if (reachesOutside(formula))
            m_context.report("active.formula", found(kReachesOutside));
        else if (refersToAnotherFile(formula))
            m_context.report("link.workbook", found(kDrawsOnOthers));
        else if (formula.find("HYPERLINK") != std::string::npos && formula.find("//") != std::string::npos)
            m_context.report("link.external", found(kLinksOutside));
        else if (index < 0 && !std::exchange(m_hasFormulaHeading, true))
            m_context.findings.addAs(Severity::Warning, "active.formula",
                                     found("A title or heading comes from a formula."));
    }

    void checkOther(std::string_view element, std::string_view text) const
    {
        m_context.leaks.search(text, [] { return Finding{.where = "its settings"}; });
        const auto report = [&](const QString& code, const QString& where, const QString& message) {
            m_context.report(code, {.where = where, .message = message, .excerpt = toQString(text)});
        };
        if (element == "list")
            mentionList(m_context.findings, {.where = "its rules"}, text);
        if ((element == "rule" || (element == "list" && text.starts_with('"'))) && reachesOutside(text))
            report("active.formula", "its rules", kReachesOutside);
        if (element.empty() || element == "rule" || element == "list")
            return;
        if (element == "phonetic")
            report("hidden.metadata", {}, "Text has phonetic guides.");
        else if (!element.ends_with("Header") && !element.ends_with("Footer"))
            report("hidden.text", "outside its cells", kShownByNothing);
        else if (!isPageFurniture(toQString(text)))
            report("hidden.metadata", "a page's header or footer", kOnlyInPrint);
    }

    /// Whether conditional formats could hide a value, or show one that seemed hidden.
    bool dependsOnRules(const SheetOutline& outline) const
    {
        return outline.canBlankConditionally
               || std::ranges::any_of(outline.rules, [&](const StyleRule& rule) {
                      const StyleChange& change = rule.change;
                      return change.showsOnlySymbol || (change.format && !change.format->isPlain())
                             || m_found.has(ColumnFindings::Cause::of(Disguise::Unseen));
                  });
    }

    /// Rules and merges are listed after the cells, so they take another reading. `visit` returns false to
    /// stop.
    Result<> readAgain(const std::function<bool(const SheetRow&, qint64 index)>& visit) const
    {
        qint64 rows = 0;
        TRY(m_book.readAsStored(m_sheet, {[&](const SheetRow& row) {
                                    return visit(row, row.record.start().line > m_headerRow ? rows++ : -1);
                                }}));
        return {};
    }

    Result<> checkLooksUnder(const SheetOutline& outline)
    {
        ConditionalLooks looks(outline.rules, m_shared.values, m_sheet.position);
        m_found = {};
        TRY(readAgain([&](const SheetRow& row, qint64 index) {
            for (size_t column = 0; column < row.cells.size(); ++column) {
                if (row.record[column].empty())
                    continue;
                if (const auto [disguise, style] = looks.of(row, column); disguise != Disguise::None)
                    noteDisguise(disguise, style, row, column, index);
            }
            return true;
        }));
        if (looks.hasGivenUp())
            m_context.report(
                "hidden.text",
                {.message = "Conditional formats may hide cells, and there are too many to tell which."});
        return {};
    }

    Result<> findCoveredValues(MergedCells merges)
    {
        static constexpr ColumnFindings::Cause kCovered{"hidden.text", Severity::Blocking,
                                                        "This value lies under a merged cell."};
        return readAgain([&](const SheetRow& row, qint64 index) {
            for (const size_t column : merges.coveredIn(row.record))
                m_found.add(kCovered, column, [&] {
                    return findingAt(row.record, column, index).saying({}, toQString(row.record[column]));
                });
            return !merges.arePassed();
        });
    }

    const Workbook& m_book;
    const SheetEntry& m_sheet;
    AcrossSheets& m_shared;
    ReaderContext& m_context;
    Table m_table;
    qint64 m_headerRow = 0;
    qint64 m_formulas = 0;
    qint64 m_rowsAbove = 0; ///< Those in or above the header.
    bool m_hasFormulaHeading = false;
    ColumnFindings m_found;
    SheetExtent m_extent;
};

void reportFormulas(const AcrossSheets& shared, FindingList& findings)
{
    QString message
        = QString("It has %1, worked out afresh when it is opened.").arg(counted(shared.formulas, "formula"));
    if (const qint64 left = shared.formulas - shared.judgedResults; left > 0)
        message += QString(" %1 could not be checked.").arg(counted(left, "stored result"));
    if (shared.formulas > 0)
        findings.addAs(Severity::Warning, "active.formula", {.message = message});
}

Result<> checkSheets(const Workbook& book, ReaderContext& context)
{
    const auto main
        = std::ranges::find_if(book.sheets, [](const SheetEntry& s) { return !s.isHidden && s.hasCells; });
    if (main == book.sheets.end() && context.rule.describesTable())
        return damaged("It has no visible sheet to hold to the policy's columns.");

    AcrossSheets shared{BookValues(book), book.chartValues()};
    std::vector<qint64> headerRows;
    for (auto sheet = book.sheets.begin(); sheet != book.sheets.end(); ++sheet) {
        const auto scope = context.findings.withinSheet(sheet->name, sheet - book.sheets.begin());
        context.leaks.search(sheet->name.toStdString(), [] { return Finding{.where = "its name"}; });
        SheetCheck check(book, *sheet, shared, context);
        const auto outcome = check.run(sheet == main ? context.rule : ContentRule());
        headerRows.push_back(check.headerRow());
        context.inspection.index["header_rows"] = toJsonArray(headerRows);
        TRY(outcome);
        if (!context.rule.columns.empty() && sheet != main && check.headerRow() > 0)
            context.report("schema.columns",
                           {.message = "The policy declares the columns of one sheet, and this is another."});
    }
    reportFormulas(shared, context.findings);
    shared.charts.report(context.findings);
    return {};
}

} // namespace

Result<> checkWorkbook(const Workbook& book, ReaderContext& context)
{
    context.settleType(book.mediaType);
    book.startScanning(context);
    const auto sheets = context.needsTables() ? checkSheets(book, context) : Result<>();
    noteTableChecks(context);
    // A damaged sheet is no reason to miss a macro.
    const auto rest = book.checkRest(context);
    return sheets ? rest : sheets;
}

} // namespace countersign
