#include "widgets/PlaceDelegate.h"

#include <QIcon>
#include <QStyle>

namespace countersign::ui {

QSize PlaceDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const
{
    return {0, 2 * option.fontMetrics.height() + 4};
}

void PlaceDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                          const QModelIndex& index) const
{
    const bool isChosen = option.state.testFlag(QStyle::State_Selected);
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(option.state.testFlag(QStyle::State_HasFocus) ? QPen(option.palette.text(), 1)
                                                                  : Qt::NoPen);
    painter->setBrush(isChosen ? option.palette.highlight() : Qt::NoBrush);
    painter->drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);

    QRect room = option.rect.adjusted(9, 0, -8, 0);
    if (const auto icon = index.data(Qt::DecorationRole).value<QIcon>(); !icon.isNull()) {
        const int side = option.fontMetrics.height() + 2;
        icon.paint(painter, QRect(room.left(), room.center().y() - side / 2 + 1, side, side), Qt::AlignCenter,
                   isChosen ? QIcon::Selected : QIcon::Normal);
        room.setLeft(room.left() + side + 7);
    }
    const QString badge = index.data(kBadgeRole).toString();
    painter->setPen((isChosen ? option.palette.highlightedText() : option.palette.text()).color());
    painter->drawText(
        room, Qt::AlignVCenter,
        option.fontMetrics.elidedText(index.data().toString(), Qt::ElideRight,
                                      room.width() - option.fontMetrics.horizontalAdvance(badge + ' ')));
    QFont bold = option.font;
    bold.setBold(true);
    painter->setFont(bold);
    painter->drawText(room, Qt::AlignVCenter | Qt::AlignRight, badge);
    painter->restore();
}

} // namespace countersign::ui
