#include "preview/RowModel.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "theme/Wording.h"
#include "wording/Summaries.h"

#include <QApplication>
#include <QRegularExpression>

#include <algorithm>
#include <numeric>

namespace countersign::ui {

namespace {

constexpr qint64 kMaxRowsPerPage = 250;
constexpr qsizetype kCachedPages = 128;
constexpr qsizetype kMaxWantedPages = 64;
/// A larger file shows its first rows while it is being sorted.
constexpr qint64 kSortedAtOnceBytes = 4 * kMiB;

QString shortened(const QString& text)
{
    return text.size() > RowModel::kMaxCellChars ? visible(text.left(RowModel::kMaxCellChars)) + u'…'
                                                 : visible(text);
}

bool looksLikeQuantity(const QString& text)
{
    static const QRegularExpression quantity(R"(\A[+-]?(0|[1-9][0-9]*)([.,][0-9]+)?%?\z)");
    return quantity.match(text).hasMatch();
}

QString wholeTextOf(const QString& text, const RowNote& note, int column, bool isRevealed)
{
    QStringList lines{text};
    if (const QString shown = note.shown.value(column); !shown.isEmpty())
        lines = {Tr::tr("Stored: %1").arg(text), Tr::tr("Shown as: %1").arg(shown)};
    if (note.before.contains(column))
        lines << Tr::tr("It was: %1").arg(note.before[column]);
    if (note.cells.contains(column))
        lines << Tr::tr("Formula: %1").arg(note.cells[column]);
    if (note.disguised.contains(column))
        lines << Tr::tr("A spreadsheet would show this as another value.");
    else if (isRevealed)
        lines << Tr::tr("A spreadsheet would not show this.");
    if (note.mark == RowMark::Contradiction)
        lines << Tr::tr("This row's own values, its input or its source say otherwise.");
    if (note.mark == RowMark::Unproven)
        lines << Tr::tr("Nothing confirms this row.");
    return lines.join('\n');
}

/// As its format shows it, unless that would keep the reviewer from seeing what is stored.
QString formatted(const QString& text, const RowNote& note, int column)
{
    const QString shown = note.shown.value(column);
    if (shown.isEmpty())
        return text;
    if (note.disguised.contains(column))
        return Tr::tr("%1 (stored: %2)").arg(shown, text);
    return note.unseen.contains(column) || note.before.contains(column) ? text : shown;
}

} // namespace

RowModel::RowModel(Link& link, QObject* parent)
    : QAbstractTableModel(parent)
    , m_link(link)
    , m_pages(kCachedPages)
{
    m_fetchSoon.setSingleShot(true);
    connect(&m_fetchSoon, &QTimer::timeout, this, &RowModel::fetchNext);
}

void RowModel::display(const Subject& subject, int sheet)
{
    m_subject = subject;
    m_sheet = sheet;
    m_table = subject.outline.tables.at(sheet);
    m_flaggedRows.clear();
    for (const Finding& finding : subject.findings) {
        // An unproven row has a mark of its own.
        if (finding.code != "proof.unproven" && finding.severity != Severity::Info
            && std::max<qint64>(finding.table, 0) == sheet && finding.row >= 0)
            m_flaggedRows.insert(finding.row, finding.column);
    }
    const qint64 bytesPerRow = subject.size / std::max<qint64>(m_table.rowCount, 1) + 16 * m_table.width + 1;
    m_rowsPerPage = static_cast<int>(std::clamp<qint64>(kMaxPageBytes / bytesPerRow, 1, kMaxRowsPerPage));

    const bool isStudied = subject.compares || !subject.against.isEmpty();
    const bool showsFileFirst
        = !isStudied || (subject.against.isEmpty() && subject.size > kSortedAtOnceBytes);
    TableSummary plain{.rowCount = m_table.rowCount, .columns = m_table.columns};
    plain.columns.resize(m_table.width);
    m_errand.request_stop();
    m_isAnswering = false;
    m_wantedQuery = {};
    m_failedQuery.reset();
    restart(showsFileFirst ? m_table.rowCount : 0, plain, std::nullopt);
    if (m_rowCount > 0) { // It is on its way while the view lays itself out.
        m_wantedPages.append(0);
        fetchNext();
    }
    isStudied ? setQuery(subject.compares ? largestFirst(m_table) : TableQuery()) : emit queryMoved();
}

void RowModel::setQuery(const TableQuery& query)
{
    m_errand.request_stop();
    m_failedQuery.reset();
    m_wantedQuery = query;
    m_isAnswering = true;
    emit queryMoved();
    m_errand = m_link.run(
        this,
        [file = m_subject.file, wanted = queryOf(0, m_rowsPerPage, query)](Client& client) {
            return file.queryTable(client, wanted);
        },
        [this, query](const Result<QueryResult>& answer) {
            m_isAnswering = false;
            if (answer && std::ssize(answer->page.rows) == std::min<qint64>(answer->count, m_rowsPerPage)) {
                restart(answer->count, answer->summary, query);
                store(0, answer->page);
            } else {
                if (!m_shownQuery && m_subject.against.isEmpty() && m_rowCount == 0)
                    restart(m_table.rowCount, m_summary, std::nullopt);
                m_failedQuery = query;
                m_wantedQuery = m_shownQuery.value_or(TableQuery());
                m_fetchSoon.start();
                emit queryFailed(answer ? Tr::tr("The inspector's answer is incomplete.")
                                        : answer.error().message);
            }
            emit queryMoved();
        });
}

void RowModel::restart(qint64 rows, const TableSummary& summary, const std::optional<TableQuery>& query)
{
    m_job.request_stop();
    beginResetModel();
    m_pageInFlight.reset();
    m_pages.clear();
    m_failedPages.clear();
    m_wantedPages.clear();
    m_rowCount = rows;
    m_summary = summary;
    m_shownQuery = query;
    m_columns.resize(m_summary.columns.size());
    std::iota(m_columns.begin(), m_columns.end(), 0);
    if (m_summary.hasDiscrepancies()) {
        const auto next = std::rotate(m_columns.begin() + m_summary.theirColumn + 1, m_columns.end() - 2,
                                      m_columns.end());
        std::stable_partition(next, m_columns.end(),
                              [this](qint64 column) { return column == m_summary.statusColumn; });
    }
    endResetModel();
}

int RowModel::columnShowing(qint64 queryColumn) const
{
    const auto found = std::ranges::find(m_columns, queryColumn);
    return found == m_columns.end() ? -1 : static_cast<int>(found - m_columns.begin());
}

std::optional<RowPlace> RowModel::placeOf(int row) const
{
    const RowNote note = noteOf(row);
    if (row < 0 || note.row < 0 || m_subject.file.member >= 0
        || (m_table.isText && !m_subject.against.isEmpty()))
        return std::nullopt;
    return RowPlace{m_sheet, note.row, note.number};
}

QueryRequest RowModel::queryOf(qint64 first, qint64 count, const TableQuery& query) const
{
    return {{first, count, m_table.isText && !m_subject.against.isEmpty() ? kTextTable : m_sheet},
            query,
            m_subject.against};
}

RowModel::Fetch RowModel::fetchOf(qint64 first, qint64 count) const
{
    return [file = m_subject.file, isStudied = m_shownQuery.has_value(),
            wanted
            = queryOf(first, count, m_shownQuery.value_or(TableQuery()))](Client& client) -> Result<Page> {
        Page page = TRY(isStudied ? file.queryTable(client, wanted).map(&QueryResult::page)
                                  : file.rows(client, wanted.page));
        if (std::ssize(page.rows) != wanted.page.count)
            return fail(ErrorCode::CellFailed, Tr::tr("The file has fewer rows than its check counted."));
        return page;
    };
}

void RowModel::find(const QString& text, int from, bool backwards,
                    const std::function<void(const QModelIndex&)>& found)
{
    if (m_isAnswering)
        return;
    QueryRequest wanted = queryOf(m_rowCount == 0 ? 0 : (from + m_rowCount) % m_rowCount, 0, m_wantedQuery);
    wanted.find = text;
    wanted.findsBackwards = backwards;
    m_errand.request_stop();
    m_errand = m_link.run(
        this, [file = m_subject.file, wanted](Client& client) { return file.queryTable(client, wanted); },
        [this, found](const Result<QueryResult>& answer) {
            if (answer)
                found(index(static_cast<int>(answer->foundRow), columnShowing(answer->foundColumn)));
            else
                emit queryFailed(answer.error().message);
        });
}

void RowModel::fetchCells(const QItemSelectionRange& range, const std::function<void(const Rows&)>& fetched)
{
    const std::vector<qint64> columns(m_columns.begin() + range.left(),
                                      m_columns.begin() + range.right() + 1);
    m_link.run(this, fetchOf(range.top(), range.height()),
               [this, columns, fetched](const Result<Page>& page) {
                   if (!page) {
                       emit queryFailed(page.error().message);
                       return;
                   }
                   Rows cells;
                   for (const QStringList& row : page->rows)
                       std::ranges::transform(columns, std::back_inserter(cells.emplace_back()),
                                              [&](qint64 column) { return row.value(column); });
                   fetched(cells);
               });
}

void RowModel::retry()
{
    if (const std::optional<TableQuery> query = m_failedQuery)
        setQuery(*query);
    for (const int page : std::exchange(m_failedPages, {}))
        want(page);
}

int RowModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(std::min(m_rowCount, kMaxRows));
}

int RowModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
}

QVariant RowModel::data(const QModelIndex& index, int role) const
{
    const bool needsText = role == Qt::DisplayRole || role == Qt::TextAlignmentRole || role == kWholeTextRole;
    if (!index.isValid() || (!needsText && role != Qt::BackgroundRole))
        return {};
    const RowNote note = noteOf(index.row());
    const int column = static_cast<int>(m_columns[index.column()]);
    if (!needsText) {
        const Tone tone = toneOfCell(note, column);
        return tone == Tone::Muted ? QVariant() : washOf(tone);
    }

    const int page = index.row() / m_rowsPerPage;
    const Page* fetched = m_pages.object(page);
    if (!fetched) {
        want(page);
        return role != Qt::DisplayRole ? QVariant()
                                       : QVariant(m_failedPages.contains(page) ? Tr::tr("(not shown)") : "…");
    }
    const QString text = fetched->rows[index.row() % m_rowsPerPage].value(column);
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(
            Qt::AlignVCenter | (!m_table.isText && looksLikeQuantity(text) ? Qt::AlignRight : Qt::AlignLeft));
    if (role == kWholeTextRole)
        return wholeTextOf(text, note, column,
                           note.isHidden || note.unseen.contains(column) || isColumnHidden(column));

    // A formula that was never calculated stands in for its own value.
    const QString formula = note.cells.value(column);
    const QString value = formatted(text, note, column);
    const QString shown = formula.isEmpty() ? value
                          : formula == text ? "ƒ " + text
                                            : value + "   ƒ " + formula;
    const bool isSuspect = note.unseen.contains(column)
                           || (note.mark == RowMark::Contradiction && column == m_summary.statusColumn);
    return inReadingOrder(
        (isSuspect ? "✕ " : "")
        + (note.before.contains(column) ? shortened(note.before[column]) + " → " : QString())
        + shortened(shown));
}

/// Muted stands for no wash.
Tone RowModel::toneOfCell(const RowNote& note, int column) const
{
    if (note.isHidden || note.unseen.contains(column) || isColumnHidden(column)
        || m_flaggedRows.contains(note.row, -1) || m_flaggedRows.contains(note.row, column))
        return Tone::Bad;
    if (note.disguised.contains(column))
        return Tone::Warning;
    return note.mark == RowMark::Changed && !note.before.contains(column) ? Tone::Muted
                                                                          : toneOfMark(note.mark);
}

QVariant RowModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role != Qt::DisplayRole || section < 0
        || section >= (orientation == Qt::Horizontal ? columnCount() : rowCount()))
        return {};
    if (orientation == Qt::Horizontal) {
        const qint64 column = m_columns[section];
        if (m_summary.hasDiscrepancies() && column >= columnCount() - 2)
            return column == columnCount() - 2 ? "Δ" : "Δ %";
        const QString name = shortened(m_summary.columns.value(column));
        return isColumnHidden(column) ? marked(Tone::Bad, Tr::tr("%1 (hidden)").arg(name)) : name;
    }
    const RowNote note = noteOf(section);
    const QString number = note.number > 0 ? QString::number(note.number) : QString();
    if (note.isHidden || m_flaggedRows.contains(note.row))
        return marked(Tone::Bad, note.isHidden ? Tr::tr("%1 (hidden)").arg(number) : number);
    return QString(symbolOfMark(note.mark) + number);
}

RowNote RowModel::noteOf(int row) const
{
    const Page* page = row < 0 ? nullptr : m_pages.object(row / m_rowsPerPage);
    RowNote note = page && row % m_rowsPerPage < std::ssize(page->notes) ? page->notes[row % m_rowsPerPage]
                                                                         : RowNote();
    if (!m_shownQuery) {
        note.row = row;
        note.number = note.number > 0 ? note.number : row + 1;
    }
    return note;
}

bool RowModel::isColumnHidden(qint64 column) const
{
    return std::ranges::binary_search(m_table.hiddenColumns, column);
}

void RowModel::want(int page) const
{
    if (page == m_pageInFlight || m_failedPages.contains(page))
        return;
    m_wantedPages.removeOne(page);
    m_wantedPages.append(page);
    if (m_wantedPages.size() > kMaxWantedPages)
        m_wantedPages.removeFirst();
    m_fetchSoon.start();
}

void RowModel::fetchNext()
{
    // The inspector keeps one order at a time, so the old one is not asked for while it works out the new.
    if (m_pageInFlight || m_wantedPages.isEmpty() || (m_isAnswering && m_shownQuery))
        return;
    const int page = m_wantedPages.takeLast();
    const qint64 first = qint64{page} * m_rowsPerPage;
    m_pageInFlight = page;
    m_job = m_link.run(this, fetchOf(first, std::min<qint64>(m_rowsPerPage, m_rowCount - first)),
                       [this, page](const Result<Page>& fetched) { store(page, fetched); });
}

void RowModel::store(int page, const Result<Page>& fetched)
{
    m_pageInFlight.reset();
    m_wantedPages.clear(); // The repaint below asks again for those that are still in view.
    if (fetched)
        m_pages.insert(page, new Page(*fetched));
    else
        m_failedPages.insert(page);
    if (rowCount() > 0 && columnCount() > 0)
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1), {Qt::DisplayRole});
    if (fetched && !fetched->notes.empty())
        emit headerDataChanged(
            Qt::Vertical, page * m_rowsPerPage,
            std::min(page * m_rowsPerPage + static_cast<int>(fetched->rows.size()), rowCount()) - 1);
    if (fetched)
        emit pageLoaded(page);
    else
        emit pageFailed(fetched.error().message);
}

} // namespace countersign::ui
