#include "inspect/leaks/SummaryCheck.h"

#include "base/Units.h"
#include "inspect/ReaderContext.h"
#include "inspect/leaks/Disclosures.h"
#include "inspect/table/SchemaCheck.h"
#include "inspect/workbook/Workbook.h"

namespace countersign {
namespace {

constexpr qint64 kCellsToKnowASummaryBy = 2000;
constexpr qint64 kMaxSummaryCells = 250'000;
constexpr qint64 kMaxSummaryBytes = 32 * kMiB;

struct HeldRows {
    std::vector<Record> records;
    qint64 beyond = 0;
};

enum class PastLimit : std::uint8_t { Stop, Count };

HeldRows holdRows(const SummaryCheck::ReadRows& readRows, qint64 maxCells, PastLimit then)
{
    HeldRows held;
    qint64 cells = 0;
    qint64 bytes = 0;
    readRows([&](const Record& record) {
        if (cells >= maxCells || bytes >= kMaxSummaryBytes) {
            ++held.beyond;
            return then == PastLimit::Count;
        }
        held.records.push_back(record);
        cells += static_cast<qint64>(record.size());
        bytes += std::ssize(record.bytes());
        return true;
    });
    return held;
}

bool hasAnyDigit(const Record& record)
{
    return record.bytes().find_first_of("0123456789") != std::string_view::npos;
}

/// Whether a figure that has no label claims to sum up the input.
bool speaksOfInput(const FigureCaption& caption, const Disclosures::Verdict& verdict)
{
    return !caption.kinds.empty()
           && ((verdict.isStatistic && !caption.saysCount()) || !caption.columns.empty());
}

void excuseStatistics(ReaderContext& context, const Layout& layout, const SummaryCheck::ReadRows& readRows)
{
    if (SummaryCheck* summaries = context.summaries())
        context.leaks.beginTable(layout.header, summaries->checkTable(layout, readRows));
}

} // namespace

struct SummaryCheck::Guarded {
    Guarded(const InputGuard& guard, FindingList& findings)
        : disclosures(guard, input, findings)
    {
    }

    GroupedInput input;
    Disclosures disclosures;
};

struct SummaryCheck::RowOutcome {
    bool hasFigures = false;
    std::optional<size_t> unprovenColumn;

    bool isProven() const { return hasFigures && !unprovenColumn; }
};

/// A table's rows, with its header as row -1, since that may be a row of figures too.
struct SummaryCheck::Rows {
    const Layout& layout;
    const std::vector<Record>& records;
    std::vector<RowOutcome> outcomes; ///< From the header's.

    const Record& at(qint64 row) const { return row < 0 ? layout.header : records[row]; }
    Finding placeOf(SavedCell cell) const { return findingAt(at(cell.row), cell.column, cell.row); }
};

SummaryCheck::SummaryCheck(const ContentRule& rule, const std::vector<Source>& inputs, FindingList& findings)
    : m_rule(rule)
    , m_sources(inputs)
    , m_findings(findings)
{
    for (const InputGuard& guard : rule.guards) {
        // It takes one column to group by, and another to sum up.
        if (!guard.confidential.isEmpty() && guard.columns.size() > 1)
            m_unread.push_back(&guard);
    }
}

SummaryCheck::~SummaryCheck() = default;

void SummaryCheck::readInputs()
{
    for (const InputGuard* guard : std::exchange(m_unread, {})) {
        auto guarded = std::make_unique<Guarded>(*guard, m_findings);
        if (const auto read = prepare(guarded->input, *guard, m_sources))
            m_inputs.push_back(std::move(guarded));
        else
            m_notes << QString("Figures were not held to the input %1, which could not be read: %2")
                           .arg(guard->input, read.error().message);
    }
}

LeakCheck::Cells SummaryCheck::checkTable(const Layout& layout, const ReadRows& readRows)
{
    if (m_unread.empty() && m_inputs.empty())
        return {};
    HeldRows held = holdRows(readRows, kCellsToKnowASummaryBy, PastLimit::Stop);
    if (!hasAnyDigit(layout.header) && std::ranges::none_of(held.records, hasAnyDigit))
        return {};
    readInputs();
    if (held.beyond > 0) {
        const auto labelsIt = [&](const std::unique_ptr<Guarded>& guarded) {
            const SummaryTable table(guarded->input, layout, held.records);
            return table.isLabelled() && !table.series().empty();
        };
        if (std::ranges::none_of(m_inputs, labelsIt))
            return {};
        held = holdRows(readRows, kMaxSummaryCells, PastLimit::Count);
    }

    LeakCheck::Cells statistics;
    Rows rows{layout, held.records, std::vector<RowOutcome>(held.records.size() + 1)};
    for (const auto& guarded : m_inputs)
        judgeAgainst(*guarded, rows, statistics);
    count(rows, held.beyond);
    return statistics;
}

void SummaryCheck::judgeAgainst(Guarded& guarded, Rows& rows, LeakCheck::Cells& statistics)
{
    SummaryTable table(guarded.input, rows.layout, rows.records);
    std::vector<RowOutcome> own(rows.outcomes.size());
    const auto doubt = [&](SavedCell cell) {
        own[cell.row + 1].unprovenColumn = own[cell.row + 1].unprovenColumn.value_or(cell.column);
    };
    bool isSummary = table.isLabelled();
    for (const FigureSeries& series : table.series()) {
        const auto verdicts = guarded.disclosures.judge(
            table, series, [&](const SummaryFigure& figure) { return rows.placeOf(figure.place); });
        for (size_t at = 0; at < verdicts.size() && !series.isRowIndex; ++at) {
            if (series.isAmongWords && !verdicts[at].isFitted)
                continue;
            const SavedCell cell = series.figures[at].place;
            isSummary = isSummary || speaksOfInput(series.caption, verdicts[at]);
            own[cell.row + 1].hasFigures = true;
            if (!verdicts[at].isProven)
                doubt(cell);
            if (verdicts[at].isStatistic)
                statistics[{rows.at(cell.row).start().line, cell.column}] = rows.at(cell.row)[cell.column];
        }
    }
    std::ranges::for_each(table.unreadCells(), doubt);
    for (size_t row = 0; row < own.size() && isSummary; ++row) {
        if (own[row].hasFigures && !rows.outcomes[row].isProven())
            rows.outcomes[row] = own[row];
    }
}

void SummaryCheck::count(const Rows& rows, qint64 unread)
{
    const auto keep = [&](const Finding& finding) {
        if (std::ssize(m_unproven) < FindingList::kMaxPerCode)
            m_unproven.push_back(m_findings.placed(finding));
    };
    if (unread > 0)
        keep({.where = QString("after line %1").arg(rows.records.back().start().line),
              .message = "The table is too long for the rest of its figures to be held to the input."});
    m_counts.rows += unread;
    m_counts.unproven += unread;
    for (qint64 row = -1; row < std::ssize(rows.records); ++row) {
        const RowOutcome& outcome = rows.outcomes[row + 1];
        if (!outcome.hasFigures)
            continue;
        ++m_counts.rows;
        ++(outcome.isProven() ? m_counts.proven : m_counts.unproven);
        if (const auto column = outcome.unprovenColumn)
            keep(rows.placeOf({row, *column})
                     .saying("Nothing confirms that this figure is the count, sum, mean, median or quantile "
                             "that its heading and its labels call for.",
                             toQString(rows.at(row)[*column])));
    }
}

void SummaryCheck::finish(Inspection& inspection)
{
    for (const auto& guarded : m_inputs)
        guarded->disclosures.finish();
    inspection.notes += m_notes;
    // A comparison's figures come from its sources, and have a proof of their own.
    if (m_counts.rows == 0 || inspection.proof || m_rule.compare)
        return;
    inspection.proof = m_counts;

    for (qint64 row = 0; row < m_counts.unproven; ++row)
        m_findings.add(
            "proof.unproven",
            [&] { return m_unproven.at(std::min(row, qint64{std::ssize(m_unproven)} - 1)); },
            Severity::Warning);
}

// A fault in a table ends these readings quietly. The reading that searches it meets the fault again, and
// reports it.

void checkSummary(ReaderContext& context, const Layout& layout)
{
    excuseStatistics(context, layout, [&](const auto& visit) {
        RecordReader reader(context.file, layout.dialect, layout.firstRow);
        for (auto record = reader.next(); record && *record && visit(**record);)
            record = reader.next();
    });
}

void checkSummary(ReaderContext& context, const Layout& layout, const Workbook& book, const SheetEntry& sheet)
{
    const qint64 headerRow = layout.header.size() > 0 ? layout.header.start().line : 0;
    excuseStatistics(context, layout, [&](const auto& visit) {
        std::ignore = book.read(sheet, {[&](const SheetRow& row) {
                                    return row.record.start().line <= headerRow || visit(row.record);
                                }});
    });
}

} // namespace countersign
