#include "widgets/PlaceDelegate.h"

#include "theme/Painting.h"

#include <QIcon>
#include <QStyle>

namespace countersign::ui {

QSize PlaceDelegate::sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const
{
    return {0, dp(32)};
}

void PlaceDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                          const QModelIndex& index) const
{
    const bool isChosen = option.state.testFlag(QStyle::State_Selected);
    paintBox(painter, option.rect.adjusted(0, 1, 0, -1), kControlRadius,
             isChosen ? colours().selection : QColor(),
             option.state.testFlag(QStyle::State_HasFocus) ? colours().link : QColor());
    const QString badge = index.data(kBadgeRole).toString();
    const QRect room = option.rect.adjusted(dp(8), 0, -dp(8), 0);
    paintText(painter, room.adjusted(0, 0, -option.fontMetrics.horizontalAdvance(badge + ' '), 0),
              index.data().toString(), TextStyle::Medium, isChosen ? colours().text : colours().dim);
    paintText(painter, room, badge, TextStyle::Small, colours().dim, Qt::AlignRight);
}

} // namespace countersign::ui
