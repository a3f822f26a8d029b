#include "theme/ButtonPainting.h"

#include "theme/Painting.h"

#include <QPainter>
#include <QPainterPath>
#include <QStyleOption>

namespace countersign::ui {

namespace {

struct ButtonShape {
    int height;
    int padding;
};

ButtonShape shapeOf(ButtonLook look)
{
    switch (look) {
    case ButtonLook::Small:
    case ButtonLook::Pill:
        return {dp(24), dp(10)};
    case ButtonLook::Link:
        return {dp(20), 2};
    case ButtonLook::Quiet:
    case ButtonLook::Place:
        return {dp(30), dp(8)};
    case ButtonLook::Outlined:
    case ButtonLook::Filled:
    case ButtonLook::Grave:
        break;
    }
    return {dp(32), dp(12)};
}

QColor inkOf(const QStyleOption& option, ButtonLook look)
{
    const bool isOn = option.state.testFlag(QStyle::State_On);
    if (!option.state.testFlag(QStyle::State_Enabled))
        return option.palette.color(QPalette::Disabled, QPalette::ButtonText);
    if (isFilled(look))
        return Qt::white;
    if (look == ButtonLook::Link || (look == ButtonLook::Pill && isOn))
        return colours().link;
    return (look == ButtonLook::Place || look == ButtonLook::Quiet) && !isOn ? colours().dim : colours().text;
}

void strokeThrough(QPainter* painter, const QPolygonF& points, const QColor& colour)
{
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(QPen(colour, dp(16) / 10.0, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter->drawPolyline(points);
    painter->restore();
}

} // namespace

bool showsFocus(const QStyleOption& option)
{
    return option.state.testFlag(QStyle::State_HasFocus)
           && option.state.testFlag(QStyle::State_KeyboardFocusChange);
}

QSize sizeOfButton(const QStyleOptionButton& option, const QWidget* button)
{
    const ButtonShape shape = shapeOf(lookOf(button));
    int width
        = 2 * shape.padding
          + (option.text.isEmpty() ? 0
                                   : option.fontMetrics.size(Qt::TextShowMnemonic, option.text).width() + 1);
    if (!option.icon.isNull())
        width += dp(option.text.isEmpty() ? 16 : 24);
    if (const QString hint = hintOf(button); !hint.isEmpty())
        width += dp(8) + QFontMetrics(fontOf(TextStyle::Small)).horizontalAdvance(hint) + 1;
    if (option.features.testFlag(QStyleOptionButton::HasMenu) && !option.text.isEmpty())
        width += dp(16);
    return {width, shape.height};
}

void paintButtonPanel(QPainter* painter, const QStyleOption& option, ButtonLook look)
{
    const bool isEnabled = option.state.testFlag(QStyle::State_Enabled);
    const bool isOn = option.state.testFlag(QStyle::State_On);
    const bool isPressed = option.state.testFlag(QStyle::State_Sunken);
    const bool isHot = isEnabled && (isPressed || option.state.testFlag(QStyle::State_MouseOver));
    const bool isBare = look == ButtonLook::Quiet || look == ButtonLook::Place || look == ButtonLook::Link;
    const int radius = look == ButtonLook::Pill ? option.rect.height() / 2 : kControlRadius;

    QColor fill = isOn ? colours().selection : isHot ? colours().hover : isBare ? QColor() : colours().page;
    QColor line = isBare ? QColor() : isOn ? colours().link : blend(colours().line, colours().outline, 0.15F);
    if (isFilled(look)) {
        const QColor colour = look == ButtonLook::Grave ? paperColours().bad : colours().accent;
        fill = isEnabled ? colour.darker(isPressed ? 125 : isHot ? 112 : 100) : colours().hover;
        line = QColor();
    }
    if (look != ButtonLook::Link)
        paintBox(painter, option.rect, radius, fill, line);
    if (!showsFocus(option))
        return;
    paintFocusRing(painter, option.rect, radius);
    if (isFilled(look))
        paintBox(painter, option.rect.adjusted(2, 2, -2, -2), radius - 2, {}, Qt::white);
}

void paintButtonLabel(QPainter* painter, const QStyleOptionButton& option, const QWidget* button)
{
    const ButtonLook look = lookOf(button);
    const QColor ink = inkOf(option, look);
    const bool startsAtLeft = look == ButtonLook::Place || look == ButtonLook::Link;
    const int inset
        = shapeOf(look).padding
          + (startsAtLeft ? 0 : std::max(0, option.rect.width() - sizeOfButton(option, button).width()) / 2);
    QRect room = option.rect.adjusted(inset, 0, -inset, 0);

    painter->save();
    painter->setPen(ink);
    if (!option.icon.isNull()) {
        option.icon.paint(painter,
                          QRect(room.left(), room.top() + (room.height() - dp(16)) / 2, dp(16), dp(16)),
                          Qt::AlignCenter, QIcon::Active);
        room.setLeft(room.left() + dp(24));
    }
    if (option.features.testFlag(QStyleOptionButton::HasMenu) && !option.text.isEmpty()) {
        paintChevron(painter, QRect(room.right() - dp(10), room.top(), dp(12), room.height()), Qt::DownArrow,
                     ink);
        room.setRight(room.right() - dp(16));
    }
    if (const QString hint = hintOf(button); !hint.isEmpty()) {
        paintText(painter, room, hint, TextStyle::Small,
                  look == ButtonLook::Outlined && option.state.testFlag(QStyle::State_Enabled) ? colours().dim
                                                                                               : ink,
                  Qt::AlignRight);
        room.setRight(room.right() - dp(8) - QFontMetrics(fontOf(TextStyle::Small)).horizontalAdvance(hint));
    }
    if (look == ButtonLook::Link && option.state.testFlag(QStyle::State_MouseOver)) {
        QFont underlined = painter->font();
        underlined.setUnderline(true);
        painter->setFont(underlined);
    }
    painter->drawText(
        room, Qt::AlignVCenter | Qt::TextHideMnemonic,
        option.fontMetrics.elidedText(option.text, Qt::ElideRight, room.width(), Qt::TextShowMnemonic));
    painter->restore();
}

void paintTick(QPainter* painter, const QStyleOption& option, bool isRound)
{
    const int side = std::min(option.rect.width(), option.rect.height());
    const QRect box = QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, {side, side}, option.rect);
    const bool isOn = option.state.testAnyFlags(QStyle::State_On | QStyle::State_NoChange);
    const bool isEnabled = option.state.testFlag(QStyle::State_Enabled);
    const QColor fill = isEnabled ? colours().accent : colours().outline;
    paintBox(painter, box, isRound ? side / 2 : 4, isOn ? fill : colours().page,
             isOn        ? fill
             : isEnabled ? colours().outline
                         : colours().line);
    const auto at = [&](qreal x, qreal y) { return QPointF(box.left() + x * side, box.top() + y * side); };
    if (isOn && isRound)
        paintBox(painter, box.adjusted(side / 3, side / 3, -side / 3, -side / 3), side, Qt::white);
    else if (option.state.testFlag(QStyle::State_NoChange))
        strokeThrough(painter, QList{at(0.3, 0.5), at(0.7, 0.5)}, Qt::white);
    else if (isOn)
        strokeThrough(painter, QList{at(0.27, 0.52), at(0.44, 0.68), at(0.73, 0.34)}, Qt::white);
}

void paintChevron(QPainter* painter, const QRect& rect, Qt::ArrowType direction, const QColor& colour)
{
    constexpr std::array kDegrees{0, 180, 0, 90, 270};
    const qreal reach = dp(7) / 2.0;
    const QPointF centre = QRectF(rect).center();
    const QTransform placed
        = QTransform::fromTranslate(centre.x(), centre.y()).rotate(kDegrees.at(direction));
    strokeThrough(painter, placed.map(QPolygonF({{-reach, -reach / 2}, {0, reach / 2}, {reach, -reach / 2}})),
                  colour);
}

} // namespace countersign::ui
