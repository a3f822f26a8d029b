#include "preview/RowGrid.h"

#include "base/Tr.h"
#include "base/Units.h"
#include "preview/RowDelegate.h"
#include "widgets/Clipboard.h"
#include "widgets/CommandAction.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QScopedValueRollback>

namespace countersign::ui {

namespace {

constexpr int kFittedColumns = 40;
constexpr int kFittedRows = 40;
constexpr int kWidestColumn = 260;
constexpr int kMostRowsCopied = 10'000;

} // namespace

RowGrid::RowGrid(RowModel* model, Preferences& preferences)
    : m_model(model)
    , m_preferences(preferences)
    , m_menu(new QMenu(this))
{
    RowDelegate::dress(this);
    setModel(model);
    setSelectionMode(ContiguousSelection);
    fillWhenShown(m_menu, [this] { return m_offered; });
    QHeaderView* header = horizontalHeader();
    // To paint a heading, Qt asks whether each row under it is selected, unless the header has a selection of
    // its own.
    header->setSelectionModel(new QItemSelectionModel(model, this));
    disconnect(header, &QHeaderView::sectionPressed, this, nullptr);

    connect(header, &QHeaderView::sectionClicked, this, &RowGrid::sortByNext);
    connect(header, &QHeaderView::sectionResized, this, [this](int column, int, int width) {
        if (m_isFitting || m_fitted != widthsKey() || horizontalHeader()->stretchLastSection())
            return;
        QJsonObject widths = m_preferences.object(m_fitted);
        widths[QString::number(column)] = width;
        m_preferences.setObject(m_fitted, widths);
    });
    connect(model, &RowModel::queryMoved, this, &RowGrid::showOrder);
    // A row's number has its mark. To be told that all the headings have changed, Qt would visit each.
    connect(model, &RowModel::dataChanged, verticalHeader()->viewport(), qOverload<>(&QWidget::update));
    connect(model, &RowModel::modelAboutToBeReset, this, [this] { m_fitted.clear(); });
    connect(model, &RowModel::pageLoaded, this, [this](int page) {
        if (page != 0 || !m_fitted.isEmpty())
            return;
        const QScopedValueRollback fitting(m_isFitting, true);
        m_fitted = widthsKey();
        fitColumns();
        horizontalHeader()->viewport()->update();
    });
}

void RowGrid::sortByNext(int column)
{
    if (column < 0 || column >= m_model->columnCount())
        return;
    TableQuery query = m_model->query();
    const qint64 chosen = m_model->queryColumnOf(column);
    const TableSummary& summary = m_model->summary();
    const bool beginsDescending = summary.hasDiscrepancies() && chosen >= summary.columns.size() - 2;
    if (chosen >= 0 && std::exchange(query.sortColumn, chosen) != chosen)
        query.isDescending = beginsDescending;
    else if (chosen < 0 || std::exchange(query.isDescending, !beginsDescending) != beginsDescending)
        query.sortColumn = -1;
    m_model->setQuery(query);
}

void RowGrid::copySelection()
{
    const QItemSelectionRange range
        = selectionModel()->selection().value(0, QItemSelectionRange(currentIndex()));
    if (range.height() > kMostRowsCopied)
        emit told(Tr::tr("At most %1 can be copied at once.").arg(counted(kMostRowsCopied, "row")));
    else if (range.isValid())
        m_model->fetchCells(range, copyCells);
}

void RowGrid::keyPressEvent(QKeyEvent* event)
{
    event->matches(QKeySequence::Copy) ? copySelection() : QTableView::keyPressEvent(event);
}

void RowGrid::goToRow(int row)
{
    const QModelIndex index = m_model->index(row, std::max(currentIndex().column(), 0));
    const auto how
        = selectionBehavior() == SelectRows ? QItemSelectionModel::Rows : QItemSelectionModel::NoUpdate;
    if (index.isValid())
        selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect | how);
}

void RowGrid::offer(const QList<QAction*>& commands)
{
    m_offered = m_offered.isEmpty() ? commands : commands + QList<QAction*>{nullptr} + m_offered;
}

void RowGrid::contextMenuEvent(QContextMenuEvent* event)
{
    m_menu->popup(event->reason() == QContextMenuEvent::Mouse
                      ? event->globalPos()
                      : viewport()->mapToGlobal(visualRect(currentIndex()).bottomLeft()));
}

void RowGrid::currentChanged(const QModelIndex& current, const QModelIndex& previous)
{
    QTableView::currentChanged(current, previous);
    viewport()->update(); // The whole of the current row looks different.
}

/// Each row's line runs on past its last value.
void RowGrid::paintEvent(QPaintEvent* event)
{
    QTableView::paintEvent(event);
    QPainter painter(viewport());
    const int end = horizontalHeader()->length() - horizontalHeader()->offset();
    for (int row = rowAt(0); row >= 0 && row < m_model->rowCount() && rowViewportPosition(row) < height();
         ++row)
        painter.fillRect(end, rowViewportPosition(row) + rowHeight(row) - 1, width(), 1, colours().line);
}

/// The view's own fitting would look at a thousand rows, and so fetch them.
int RowGrid::fittingWidthOf(int column) const
{
    const QString heading = m_model->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString().left(80);
    int width = QFontMetrics(fontOf(TextStyle::SmallMedium)).horizontalAdvance(heading) + dp(32);
    for (int row = 0; row < std::min(m_model->rowCount(), kFittedRows); ++row)
        width = std::max(width, RowDelegate::widthOf(m_model->index(row, column)) + dp(8));
    return std::min(width, dp(kWidestColumn)) + RowDelegate::indentOf(this, column);
}

void RowGrid::fitColumns()
{
    const QJsonObject chosen = m_preferences.object(m_fitted);
    for (int column = 0; column < std::min(m_model->columnCount(), kFittedColumns); ++column)
        setColumnWidth(column, chosen[QString::number(column)].toInt(fittingWidthOf(column)));
}

void RowGrid::showOrder()
{
    const qint64 sorted = m_model->query().sortColumn;
    const int column = sorted < 0 ? -1 : m_model->columnShowing(sorted);
    horizontalHeader()->setSortIndicatorShown(column >= 0);
    horizontalHeader()->setSortIndicator(column, m_model->query().isDescending ? Qt::DescendingOrder
                                                                               : Qt::AscendingOrder);
}

QString RowGrid::widthsKey() const
{
    return "widths/" + objectName()
           + Digest::of(m_model->summary().columns.join('\n').toUtf8()).hex().left(16);
}

} // namespace countersign::ui
