#include "widgets/RecordView.h"

#include "base/Tr.h"
#include "theme/Painting.h"
#include "theme/Theme.h"
#include "widgets/Clipboard.h"

#include <QAction>
#include <QFrame>
#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace countersign::ui {
namespace {

/// Its first title lines up with the screen's.
class InsetHeader : public QHeaderView {
public:
    InsetHeader()
        : QHeaderView(Qt::Horizontal)
    {
        setStretchLastSection(true);
        setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    }

protected:
    void paintSection(QPainter* painter, const QRect& rect, int section) const override
    {
        painter->fillRect(rect.left(), rect.bottom(), rect.width(), 1, colours().line);
        QHeaderView::paintSection(painter, rect.adjusted(section == 0 ? dp(12) : 0, 0, 0, 0), section);
    }
};

class RoomyDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        return QStyledItemDelegate::sizeHint(option, index).expandedTo({0, dp(34)});
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QStyleOptionViewItem cell = option;
        cell.state.setFlag(QStyle::State_HasFocus, false); // The whole row shows that.
        cell.rect.adjust(index.column() == 0 ? dp(12) : 0, 0, 0, 0);
        const QVariant chip = index.data(ListModel::kChipRole);
        if (chip.isNull())
            QStyledItemDelegate::paint(painter, cell, index);
        else
            paintChip(painter, cell.rect.adjusted(dp(8), 0, 0, 0), index.data().toString(),
                      static_cast<Tone>(chip.toInt()));
    }
};

} // namespace

RecordView::RecordView(ListModel* model, QString ifEmpty, QString ifRefused)
    : m_model(model)
    , m_ifEmpty(std::move(ifEmpty))
    , m_ifRefused(std::move(ifRefused))
    , m_empty(new EmptyState(this))
{
    setHeader(new InsetHeader);
    setModel(model);
    setItemDelegate(new RoomyDelegate(this));
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setFrameShape(QFrame::NoFrame);
    setTextElideMode(Qt::ElideMiddle);
    for (int column = 0; column < model->columnCount(); ++column)
        setColumnWidth(column, model->widthOf(column) * fontMetrics().horizontalAdvance('0')
                                   + dp(column == 0 ? 28 : 16));
    explainIfEmpty();
    connect(model, &ListModel::refreshed, this, &RecordView::explainIfEmpty);
    connect(model, &ListModel::modelReset, this, &RecordView::explainIfEmpty, Qt::QueuedConnection);

    connect(this, &RecordView::currentRecordChanged, model,
            [this] { m_model->keep(m_model->keys().value(currentIndex().row())); });
    connect(this, &RecordView::pressed, this, [this] { m_isChoiceSeen = true; }); // As for keys.
    connect(model, &ListModel::refreshed, this, &RecordView::settleCurrent);
    connect(model, &ListModel::refreshed, this, &RecordView::fetchIfAtEnd, Qt::QueuedConnection);
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &RecordView::fetchIfAtEnd,
            Qt::QueuedConnection);
    connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            &RecordView::currentRecordChanged);
}

void RecordView::reveal(const QString& key)
{
    m_keyToReveal = key;
    settleCurrent();
}

void RecordView::letGo()
{
    m_hasLetGo = true;
    selectionModel()->clear();
}

void RecordView::settleCurrent()
{
    if (const qsizetype row = m_keyToReveal.isEmpty() ? -1 : m_model->keys().indexOf(m_keyToReveal);
        row >= 0) {
        m_keyToReveal.clear();
        m_isChoiceSeen = true;
        setCurrentIndex(m_model->index(static_cast<int>(row), 0));
    }
    m_hasLetGo = m_hasLetGo && !currentIndex().isValid();
    if (!m_hasLetGo && !m_isChoiceSeen) // Nobody has seen a choice yet, so the newest is the best one.
        setCurrentIndex(m_model->index(0, 0));
    else if (!m_hasLetGo && !selectionModel()->hasSelection())
        setCurrentIndex(currentIndex().isValid() ? currentIndex() : m_model->index(0, 0));
    viewport()->update();
    emit currentRecordChanged();
}

void RecordView::fetchIfAtEnd()
{
    if (isVisible() && visualRect(m_model->index(m_model->rowCount() - 1, 0)).top() < viewport()->height())
        m_model->fetchNextPage();
}

void RecordView::setIfEmpty(const QString& words)
{
    m_ifEmpty = words;
    explainIfEmpty();
}

void RecordView::offerIfEmpty(Icon icon, QAction* command)
{
    m_emptyIcon = icon;
    m_emptyCommand = command;
    if (command)
        connect(command, &QAction::changed, this, &RecordView::explainIfEmpty);
    explainIfEmpty();
}

void RecordView::explainIfEmpty()
{
    const std::optional<Error>& problem = m_model->problem();
    const bool isRefused = problem && problem->code == ErrorCode::RoleMissing;
    const bool isEmpty = m_model->rowCount() == 0;
    m_empty->setVisible(isEmpty);
    m_empty->offer({}, {});
    QString words;
    if (isEmpty && !m_model->isLoaded()) {
        m_empty->display({}, words = Tr::tr("Loading…"));
    } else if (isEmpty && problem) {
        words = isRefused && !m_ifRefused.isEmpty() ? m_ifRefused : problem->message;
        m_empty->display(isRefused ? Tr::tr("Not for your roles") : Tr::tr("This could not be loaded"), words,
                         isRefused ? Icon::Key : Icon::Quarantine);
        if (!isRefused)
            m_empty->offer(Tr::tr("Try again"), [this] { m_model->refresh(); });
    } else if (isEmpty) {
        words = m_ifEmpty;
        const QString title = words.section(". ", 0, 0);
        m_empty->display(title.endsWith('.') ? title.chopped(1) : title, words.section(". ", 1), m_emptyIcon);
        if (m_emptyCommand && m_emptyCommand->isEnabled())
            m_empty->offer(m_emptyCommand->text(), [this] { m_emptyCommand->trigger(); });
    }
    setAccessibleDescription(words);
}

void RecordView::resizeEvent(QResizeEvent* event)
{
    QTreeView::resizeEvent(event);
    m_empty->setGeometry(viewport()->geometry());
}

void RecordView::drawRow(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const
{
    const QRect row(0, option.rect.top(), viewport()->width(), option.rect.height());
    const bool isTable = !isHeaderHidden(); // Without a header, its delegate draws each row whole.
    if (isTable && selectionModel()->isRowSelected(index.row()))
        painter->fillRect(row, colours().selection);
    QTreeView::drawRow(painter, option, index);
    if (isTable)
        painter->fillRect(row.left(), row.bottom(), row.width(), 1, colours().line);
    if (isTable && hasFocus() && index.row() == currentIndex().row())
        painter->fillRect(row.left(), row.top(), dp(2), row.height(), colours().link);
}

void RecordView::showEvent(QShowEvent* event)
{
    m_model->setShown(true);
    QTreeView::showEvent(event);
}

void RecordView::hideEvent(QHideEvent* event)
{
    m_model->setShown(false);
    QTreeView::hideEvent(event);
}

void RecordView::paintEvent(QPaintEvent* event)
{
    m_isChoiceSeen = true;
    QTreeView::paintEvent(event);
}

void RecordView::keyPressEvent(QKeyEvent* event)
{
    m_isChoiceSeen = true; // Keys can outrun the first paint, and what they choose must survive a refresh.
    if (!event->matches(QKeySequence::Copy) || !currentIndex().isValid()) {
        QTreeView::keyPressEvent(event);
        return;
    }
    QStringList cells;
    for (int column = 0; column < m_model->columnCount(); ++column)
        cells.append(m_model->textAt(currentIndex().row(), column));
    copyCells({cells});
}

} // namespace countersign::ui
