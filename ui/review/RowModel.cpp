#include "review/RowModel.h"

#include "base/Json.h"
#include "base/Limits.h"
#include "base/Text.h"
#include "common/Theme.h"

#include <QApplication>
#include <QRegularExpression>

namespace countersign::ui {
namespace {

constexpr qint64 kMaxRowsPerPage = 250;
constexpr qsizetype kCachedPages = 128;
constexpr qsizetype kMaxWantedPages = 64;

Result<Rows> fetchRows(Session& session, const QString& artifactId, qint64 first, qint64 count)
{
    Rows rows;
    while (std::ssize(rows) < count) {
        const QJsonObject page = TRY(session.call(
            "artifact.rows",
            {{"id", artifactId}, {"first", first + std::ssize(rows)}, {"count", count - std::ssize(rows)}}));
        if (page["rows"].toArray().isEmpty())
            return fail(ErrorCode::CellFailed, "The file has fewer rows than its check counted.");
        std::ranges::move(fromJsonArray<QStringList>(page["rows"]), std::back_inserter(rows));
    }
    return rows;
}

bool looksLikeQuantity(const QString& text)
{
    static const QRegularExpression quantity(R"(\A[+-]?(0|[1-9][0-9]*)([.,][0-9]+)?%?\z)");
    return quantity.match(text).hasMatch();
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

void RowModel::display(const QString& artifactId, qint64 fileSize, const Table& table,
                       const Findings& findings)
{
    m_job.request_stop();
    m_pageInFlight.reset();
    m_pages.clear();
    m_failedPages.clear();
    m_wantedPages.clear();
    m_flaggedRows.clear();
    for (const Finding& finding : findings)
        m_flaggedRows.insert(finding.row);

    beginResetModel();
    m_artifactId = artifactId;
    m_table = table;
    const qint64 bytesPerRow = fileSize / std::max<qint64>(table.rowCount, 1) + 16 * table.width + 1;
    m_rowsPerPage = static_cast<int>(std::clamp<qint64>(kMaxPageBytes / bytesPerRow, 1, kMaxRowsPerPage));
    if (table.rowCount > 0) { // It is on its way while the view lays itself out.
        m_wantedPages.append(0);
        fetchNext();
    }
    endResetModel();
}

void RowModel::retry()
{
    for (const int page : std::exchange(m_failedPages, {}))
        want(page);
}

int RowModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(std::min(m_table.rowCount, kMaxRows));
}

int RowModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_table.width);
}

QVariant RowModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    if (role == Qt::BackgroundRole && m_flaggedRows.contains(index.row()))
        return washOf(Tone::Bad, QApplication::palette());
    if (role != Qt::DisplayRole && role != Qt::TextAlignmentRole && role != kWholeTextRole)
        return {};

    const int page = index.row() / m_rowsPerPage;
    const Rows* rows = m_pages.object(page);
    if (!rows) {
        want(page);
        return role != Qt::DisplayRole ? QVariant()
                                       : QVariant(m_failedPages.contains(page) ? "(not shown)" : "…");
    }
    const QString text = (*rows)[index.row() % m_rowsPerPage].value(index.column());
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(
            Qt::AlignVCenter | (!m_table.isText && looksLikeQuantity(text) ? Qt::AlignRight : Qt::AlignLeft));
    if (role == kWholeTextRole)
        return text;
    return text.size() > kMaxCellChars ? visible(text.left(kMaxCellChars)) + u'…' : visible(text);
}

QVariant RowModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role != Qt::DisplayRole)
        return {};
    if (orientation == Qt::Vertical)
        return marked(m_flaggedRows.contains(section) ? Tone::Bad : Tone::Plain,
                      QString::number(section + 1));
    const QString name = m_table.columns.value(section);
    return name.size() > kMaxCellChars ? visible(name.left(kMaxCellChars)) + u'…' : visible(name);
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
    if (m_pageInFlight || m_wantedPages.isEmpty())
        return;
    const int page = m_wantedPages.takeLast();
    const qint64 first = qint64{page} * m_rowsPerPage;
    m_pageInFlight = page;
    m_job = m_link.run(
        this,
        [id = m_artifactId, first, count = std::min<qint64>(m_rowsPerPage, m_table.rowCount - first)](
            Session& session) { return fetchRows(session, id, first, count); },
        [this, page](const Result<Rows>& rows) { store(page, rows); });
}

void RowModel::store(int page, const Result<Rows>& rows)
{
    m_pageInFlight.reset();
    m_wantedPages.clear(); // The repaint below asks again for those that are still in view.
    if (rows)
        m_pages.insert(page, new Rows(*rows));
    else
        m_failedPages.insert(page);
    emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1), {Qt::DisplayRole});
    if (rows)
        emit pageLoaded(page);
    else
        emit pageFailed(rows.error().message);
}

} // namespace countersign::ui
