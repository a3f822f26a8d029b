#include "preview/RowModel.h"

#include "base/Tr.h"
#include "preview/RowMarks.h"

#include <algorithm>
#include <numeric>

namespace countersign::ui {

namespace {

constexpr qint64 kMaxRowsPerPage = 250;
constexpr qsizetype kCachedPages = 128;
constexpr qsizetype kMaxWantedPages = 64;
/// A larger file shows its first rows while the rest are gone through.
constexpr qint64 kStudiedAtOnceBytes = 4 * kMiB;

/// A row that comes straight from the file is known by its position.
RowNote noteIn(const Page* page, int at, int position, bool isStudied)
{
    RowNote note = page && at < std::ssize(page->notes) ? page->notes[at] : RowNote();
    if (!isStudied) {
        note.row = position;
        note.number = note.number > 0 ? note.number : position + 1;
    }
    return note;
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

void RowModel::display(const Subject& subject, int sheet, RowScope scope)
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

    const bool hasEveryRow = subject.against.isEmpty() && scope == RowScope::All;
    const bool isStudied = subject.compares || !hasEveryRow;
    const bool showsFileFirst = !isStudied || (hasEveryRow && subject.size > kStudiedAtOnceBytes);
    TableSummary plain{.rowCount = m_table.rowCount, .columns = m_table.columns};
    plain.columns.resize(m_table.width);
    m_errand.request_stop();
    m_isAnswering = false;
    m_wantedQuery = {.scope = scope};
    m_failedQuery.reset();
    restart(showsFileFirst ? m_table.rowCount : 0, plain, std::nullopt);
    if (m_rowCount > 0) { // It is on its way while the view lays itself out.
        m_wantedPages.append(0);
        fetchNext();
    }
    isStudied ? setQuery({.scope = scope}) : emit queryMoved();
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
                if (!m_shownQuery && m_subject.against.isEmpty() && query.scope == RowScope::All
                    && m_rowCount == 0)
                    restart(m_table.rowCount, m_summary, std::nullopt);
                m_failedQuery = query;
                m_wantedQuery = m_shownQuery.value_or(TableQuery{.scope = query.scope});
                m_fetchSoon.start();
                emit queryFailed(answer ? Tr::tr("The answer was incomplete.") : answer.error().message);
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
    m_columns = arrangeColumns();
    endResetModel();
}

std::vector<qint64> RowModel::arrangeColumns() const
{
    std::vector<qint64> columns(m_summary.columns.size());
    std::iota(columns.begin(), columns.end(), 0);
    if (m_summary.hasDiscrepancies()) {
        const auto next
            = std::rotate(columns.begin() + m_summary.theirColumn + 1, columns.end() - 2, columns.end());
        std::stable_partition(next, columns.end(),
                              [this](qint64 column) { return column == m_summary.statusColumn; });
    }
    return columns;
}

void RowModel::showMarks(const RowMarks* marks)
{
    m_marks = marks;
    connect(marks, &RowMarks::changed, this, [this] {
        if (rowCount() > 0 && columnCount() > 0)
            emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1), {Qt::DisplayRole});
    });
}

const MarkedRow* RowModel::markOf(int row) const
{
    const auto place = m_marks && m_marks->file() == file() ? placeOf(row) : std::nullopt;
    return place ? m_marks->sheet().find(place->table, place->row) : nullptr;
}

const QStringList* RowModel::valuesOf(int row) const
{
    const Page* fetched = m_pages.object(row / m_rowsPerPage);
    if (!fetched)
        want(row / m_rowsPerPage);
    return fetched ? &fetched->rows[row % m_rowsPerPage] : nullptr;
}

int RowModel::columnShowing(qint64 queryColumn) const
{
    const auto found = std::ranges::find(m_columns, queryColumn);
    return found == m_columns.end() ? -1 : static_cast<int>(found - m_columns.begin());
}

bool RowModel::hasPlaces() const
{
    return m_subject.file.member < 0 && (!m_table.isText || m_subject.against.isEmpty());
}

std::optional<RowPlace> RowModel::placeOf(int row) const
{
    const RowNote note = noteOf(row);
    if (row < 0 || note.row < 0 || !hasPlaces())
        return std::nullopt;
    return RowPlace{m_sheet, note.row, note.number};
}

void RowModel::fetchPlaces(const QItemSelection& selection,
                           const std::function<void(const std::vector<RowPlace>&)>& fetched)
{
    std::vector<RowPlace> places;
    std::vector<std::pair<int, Fetch>> fetches;
    for (const QItemSelectionRange& range : hasPlaces() ? selection : QItemSelection()) {
        bool hasCome = true;
        for (int page = range.top() / m_rowsPerPage; page <= range.bottom() / m_rowsPerPage; ++page)
            hasCome = hasCome && m_pages.contains(page);
        if (!hasCome)
            fetches.emplace_back(range.top(), fetchOf(range.top(), range.height()));
        for (int row = range.top(); hasCome && row <= range.bottom(); ++row) {
            if (const auto place = placeOf(row))
                places.push_back(*place);
        }
    }
    if (fetches.empty()) {
        fetched(places);
        return;
    }
    const auto fetchRest = [fetches, places, sheet = m_sheet, isStudied = m_shownQuery.has_value()](
                               Client& client) -> Result<std::vector<RowPlace>> {
        std::vector<RowPlace> all = places;
        for (const auto& [first, fetch] : fetches) {
            const Page page = TRY(fetch(client));
            for (int at = 0; at < std::ssize(page.rows); ++at) {
                if (const RowNote note = noteIn(&page, at, first + at, isStudied); note.row >= 0)
                    all.push_back({sheet, note.row, note.number});
            }
        }
        return all;
    };
    m_link.run(this, fetchRest, [this, fetched, asked = file()](const Result<std::vector<RowPlace>>& all) {
        if (!all)
            emit queryFailed(all.error().message);
        else if (asked == file())
            fetched(*all);
    });
}

int RowModel::rowShowing(qint64 rowInFile) const
{
    for (const int page : m_pages.keys()) {
        for (int row = page * m_rowsPerPage; row < std::min((page + 1) * m_rowsPerPage, rowCount()); ++row) {
            if (noteOf(row).row == rowInFile)
                return row;
        }
    }
    return -1;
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
                found(index(static_cast<int>(answer->foundRow),
                            std::max(columnShowing(answer->foundColumn), 0)));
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

RowNote RowModel::noteOf(int row) const
{
    const Page* page = row < 0 ? nullptr : m_pages.object(row / m_rowsPerPage);
    return noteIn(page, row % m_rowsPerPage, row, m_shownQuery.has_value());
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
