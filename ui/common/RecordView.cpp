#include "common/RecordView.h"

#include "common/Theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace countersign::ui {
namespace {

class RoomyDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        return QStyledItemDelegate::sizeHint(option, index) + QSize(0, 10);
    }
};

} // namespace

RecordView::RecordView(RecordModel* model, QString ifEmpty, QString ifRefused)
    : m_model(model)
    , m_ifEmpty(std::move(ifEmpty))
    , m_ifRefused(std::move(ifRefused))
{
    m_filter.setSourceModel(model);
    m_filter.setFilterKeyColumn(-1);
    m_filter.setFilterCaseSensitivity(Qt::CaseInsensitive);
    setModel(&m_filter);
    setItemDelegate(new RoomyDelegate(this));
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    setFrameShape(QFrame::NoFrame);
    setTextElideMode(Qt::ElideMiddle);
    for (int column = 0; column < model->columnCount(); ++column)
        setColumnWidth(column, (model->columns()[column].width + 2) * fontMetrics().horizontalAdvance('0'));

    connect(model, &RecordModel::refreshed, this, &RecordView::settleCurrent);
    connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            &RecordView::currentRecordChanged);
}

QJsonObject RecordView::current() const
{
    return currentIndex().data(RecordModel::kRecordRole).toJsonObject();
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

void RecordView::search(const QStringList& parts)
{
    m_model->fetchAll();
    QString pattern = "^";
    for (const QString& part : parts)
        pattern += "(?=.*" + QRegularExpression::escape(part) + ')';
    m_filter.setFilterRegularExpression(pattern);
    settleCurrent();
}

void RecordView::settleCurrent()
{
    for (int row = 0; !m_keyToReveal.isEmpty() && row < m_filter.rowCount(); ++row) {
        const QModelIndex index = m_filter.index(row, 0);
        if (m_model->keyOf(index.data(RecordModel::kRecordRole).toJsonObject()) == m_keyToReveal) {
            m_keyToReveal.clear();
            setCurrentIndex(index);
        }
    }
    m_hasLetGo = m_hasLetGo && !currentIndex().isValid();
    if (!m_hasLetGo && !m_wasPainted) // Nobody has seen a choice yet, so the newest is the best one.
        setCurrentIndex(m_filter.index(0, 0));
    else if (!m_hasLetGo && !selectionModel()->hasSelection())
        setCurrentIndex(currentIndex().isValid() ? currentIndex() : m_filter.index(0, 0));
    viewport()->update();
    emit currentRecordChanged();
}

QString RecordView::whyEmpty() const
{
    if (!m_model->isLoaded())
        return "Loading…";
    if (const auto& problem = m_model->problem())
        return problem->code == ErrorCode::RoleMissing && !m_ifRefused.isEmpty() ? m_ifRefused
                                                                                 : problem->message;
    return m_model->rowCount() > 0 ? "Nothing matches this search." : m_ifEmpty;
}

void RecordView::paintEvent(QPaintEvent* event)
{
    m_wasPainted = true;
    QTreeView::paintEvent(event);
    setAccessibleDescription(m_filter.rowCount() > 0 ? QString() : whyEmpty());
    QPainter painter(viewport());
    painter.setPen(colourOf(Tone::Muted, palette()));
    painter.drawText(viewport()->rect().adjusted(20, 0, -20, -80), Qt::AlignCenter | Qt::TextWordWrap,
                     accessibleDescription());
}

} // namespace countersign::ui
