#include "preview/RowModel.h"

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

Result<Page> fetchWholePage(Session& session, const RemoteFile& file, const PageRequest& wanted)
{
    Page page = TRY(file.rows(session, wanted));
    if (std::ssize(page.rows) != wanted.count)
        return fail(ErrorCode::CellFailed, "The file has fewer rows than its check counted.");
    return page;
}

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
    const Table& table = subject.outline.tables.at(sheet);
    m_job.request_stop();
    m_pageInFlight.reset();
    m_pages.clear();
    m_failedPages.clear();
    m_wantedPages.clear();
    m_flaggedRows.clear();
    for (const Finding& finding : subject.findings) {
        if (std::max<qint64>(finding.table, 0) == sheet)
            m_flaggedRows.insert(finding.row, finding.column);
    }

    beginResetModel();
    m_file = subject.file;
    m_sheet = sheet;
    m_table = table;
    const qint64 bytesPerRow = subject.size / std::max<qint64>(table.rowCount, 1) + 16 * table.width + 1;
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
    const bool needsText = role == Qt::DisplayRole || role == Qt::TextAlignmentRole || role == kWholeTextRole;
    if (!index.isValid() || (!needsText && role != Qt::BackgroundRole))
        return {};
    const RowNote note = noteOf(index.row());
    const bool isRevealed
        = note.isHidden || note.unseen.contains(index.column()) || isColumnHidden(index.column());
    const bool isFlagged
        = m_flaggedRows.contains(index.row(), -1) || m_flaggedRows.contains(index.row(), index.column());
    if (role == Qt::BackgroundRole && (isRevealed || isFlagged))
        return washOf(Tone::Bad, QApplication::palette());
    if (!needsText)
        return {};

    const int page = index.row() / m_rowsPerPage;
    const Page* fetched = m_pages.object(page);
    if (!fetched) {
        want(page);
        return role != Qt::DisplayRole ? QVariant()
                                       : QVariant(m_failedPages.contains(page) ? "(not shown)" : "…");
    }
    const QString text = fetched->rows[index.row() % m_rowsPerPage].value(index.column());
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(
            Qt::AlignVCenter | (!m_table.isText && looksLikeQuantity(text) ? Qt::AlignRight : Qt::AlignLeft));
    const QString formula = note.cells.value(index.column());
    if (role == kWholeTextRole)
        return text + (formula.isEmpty() ? "" : "\nFormula: " + formula)
               + (isRevealed ? "\nA spreadsheet would not show this." : "");
    // A formula that was never calculated stands in for its own value.
    const QString shown = formula.isEmpty() ? text : formula == text ? "ƒ " + text : text + "   ƒ " + formula;
    return (note.unseen.contains(index.column()) ? "✕ " : "") + shortened(shown);
}

QVariant RowModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role != Qt::DisplayRole)
        return {};
    if (orientation == Qt::Horizontal) {
        const QString name = shortened(m_table.columns.value(section));
        return isColumnHidden(section) ? marked(Tone::Bad, name + " (hidden)") : name;
    }
    const RowNote note = noteOf(section);
    return marked(note.isHidden || m_flaggedRows.contains(section) ? Tone::Bad : Tone::Plain,
                  QString::number(note.number > 0 ? note.number : section + 1)
                      + (note.isHidden ? " (hidden)" : ""));
}

RowNote RowModel::noteOf(int row) const
{
    const Page* page = row < 0 ? nullptr : m_pages.object(row / m_rowsPerPage);
    return page && row % m_rowsPerPage < std::ssize(page->notes) ? page->notes[row % m_rowsPerPage]
                                                                 : RowNote();
}

bool RowModel::isColumnHidden(int column) const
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
    if (m_pageInFlight || m_wantedPages.isEmpty())
        return;
    const int page = m_wantedPages.takeLast();
    const qint64 first = qint64{page} * m_rowsPerPage;
    m_pageInFlight = page;
    m_job = m_link.run(
        this,
        [file = m_file,
         wanted = PageRequest{first, std::min<qint64>(m_rowsPerPage, m_table.rowCount - first), m_sheet}](
            Session& session) { return fetchWholePage(session, file, wanted); },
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
    emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1), {Qt::DisplayRole});
    if (fetched && !fetched->notes.empty())
        emit headerDataChanged(Qt::Vertical, page * m_rowsPerPage,
                               page * m_rowsPerPage + static_cast<int>(fetched->rows.size()) - 1);
    if (fetched)
        emit pageLoaded(page);
    else
        emit pageFailed(fetched.error().message);
}

} // namespace countersign::ui
