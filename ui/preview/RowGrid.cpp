#include "preview/RowGrid.h"

#include "base/Tr.h"
#include "base/Units.h"
#include "widgets/Clipboard.h"

#include <QFrame>
#include <QHeaderView>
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
{
    setModel(model);
    setFrameShape(QFrame::NoFrame);
    setWordWrap(false);
    setAlternatingRowColors(true);
    setTabKeyNavigation(false);
    setCornerButtonEnabled(false);
    setSelectionMode(ContiguousSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    QHeaderView* header = horizontalHeader();
    // To paint a heading, Qt asks whether each row under it is selected, unless the header has a selection of
    // its own.
    header->setSelectionModel(new QItemSelectionModel(model, this));
    disconnect(header, &QHeaderView::sectionPressed, this, nullptr);
    header->setHighlightSections(false);
    header->setTextElideMode(Qt::ElideRight);
    verticalHeader()->setHighlightSections(false);
    verticalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);

    connect(header, &QHeaderView::sectionClicked, this, &RowGrid::sortByNext);
    connect(header, &QHeaderView::sectionResized, this, [this](int column, int, int width) {
        if (m_isFitting || m_fitted != widthsKey() || horizontalHeader()->stretchLastSection())
            return;
        QJsonObject widths = m_preferences.object(m_fitted);
        widths[QString::number(column)] = width;
        m_preferences.setObject(m_fitted, widths);
    });
    connect(model, &RowModel::queryMoved, this, &RowGrid::showOrder);
    connect(model, &RowModel::modelAboutToBeReset, this, [this] { m_fitted.clear(); });
    connect(model, &RowModel::pageLoaded, this, [this](int page) {
        if (page == 0 && m_fitted.isEmpty())
            fitColumns();
    });
}

void RowGrid::sortByNext(int column)
{
    if (column < 0 || column >= m_model->columnCount())
        return;
    TableQuery query = m_model->query();
    const qint64 chosen = m_model->queryColumnOf(column);
    const bool beginsDescending
        = m_model->summary().hasDiscrepancies() && chosen >= m_model->columnCount() - 2;
    if (std::exchange(query.sortColumn, chosen) != chosen)
        query.isDescending = beginsDescending;
    else if (std::exchange(query.isDescending, !beginsDescending) != beginsDescending)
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

/// The view's own fitting would look at a thousand rows, and so fetch them.
void RowGrid::fitColumns()
{
    const QScopedValueRollback fitting(m_isFitting, true);
    m_fitted = widthsKey();
    const QJsonObject chosen = m_preferences.object(m_fitted);
    const auto widthOf = [this](const QVariant& text) {
        return fontMetrics().horizontalAdvance(text.toString().left(80)) + 16;
    };
    for (int column = 0; column < std::min(m_model->columnCount(), kFittedColumns); ++column) {
        int width = widthOf(m_model->headerData(column, Qt::Horizontal, Qt::DisplayRole)) + 6;
        for (int row = 0; row < std::min(m_model->rowCount(), kFittedRows); ++row)
            width = std::max(width, widthOf(m_model->index(row, column).data()));
        setColumnWidth(column, chosen[QString::number(column)].toInt(std::min(width, kWidestColumn)));
    }
}

void RowGrid::showOrder()
{
    const int column = m_model->columnShowing(m_model->query().sortColumn);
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
