#include "theme/Painting.h"

#include <QFontMetricsF>
#include <QPainter>
#include <QPainterPath>

#include <algorithm>

namespace countersign::ui {

void paintBox(QPainter* painter, const QRect& rect, int radius, const QColor& fill, const QColor& line)
{
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(line.isValid() ? QPen(line) : Qt::NoPen);
    painter->setBrush(fill.isValid() ? QBrush(fill) : Qt::NoBrush);
    const qreal inset = line.isValid() ? 0.5 : 0;
    painter->drawRoundedRect(QRectF(rect).adjusted(inset, inset, -inset, -inset), radius, radius);
    painter->restore();
}

void paintFocusRing(QPainter* painter, const QRect& rect, int radius)
{
    QPainterPath ring;
    ring.addRoundedRect(QRectF(rect).adjusted(1, 1, -1, -1), radius - 1, radius - 1);
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->strokePath(ring, QPen(colours().link, 2));
    painter->restore();
}

void paintText(QPainter* painter, const QRect& rect, const QString& text, TextStyle style,
               const QColor& colour, Qt::Alignment alignment)
{
    painter->save();
    painter->setFont(fontOf(style));
    painter->setPen(colour);
    painter->drawText(rect, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine,
                      painter->fontMetrics().elidedText(text, Qt::ElideRight, rect.width()));
    painter->restore();
}

void paintFigures(QPainter* painter, const QRect& rect, const QString& text)
{
    const QFontMetricsF metrics(painter->font());
    const qreal digit = metrics.horizontalAdvance('0');
    const auto widthOf
        = [&](QChar letter) { return letter.isDigit() ? digit : metrics.horizontalAdvance(letter); };
    qreal left = rect.right() + 1;
    for (const QChar letter : text)
        left -= widthOf(letter);
    const auto standsAlone = [](QChar letter) {
        return letter.script() <= QChar::Script_Latin && !letter.isMark() && !letter.isSurrogate();
    };
    if (left < rect.left() || !std::ranges::all_of(text, standsAlone)) {
        painter->drawText(rect, Qt::AlignRight | Qt::AlignVCenter | Qt::TextSingleLine,
                          metrics.elidedText(text, Qt::ElideRight, rect.width()));
        return;
    }
    const qreal baseline = qRound(QRectF(rect).center().y() - metrics.height() / 2 + metrics.ascent());
    for (const QChar letter : text) {
        painter->drawText(QPointF(left + (widthOf(letter) - metrics.horizontalAdvance(letter)) / 2, baseline),
                          letter);
        left += widthOf(letter);
    }
}

QSize sizeOfChip(const QString& text)
{
    return {QFontMetrics(fontOf(TextStyle::SmallMedium)).horizontalAdvance(text) + dp(18), dp(20)};
}

void paintChip(QPainter* painter, const QRect& room, const QString& text, Tone tone)
{
    if (text.isEmpty())
        return;
    const QSize size = sizeOfChip(text).boundedTo(room.size());
    const QRect chip(QPoint(room.left(), room.top() + (room.height() - size.height()) / 2), size);
    paintBox(painter, chip, size.height() / 2, washOf(tone),
             tone == Tone::Plain || tone == Tone::Muted ? colours().line : QColor());
    paintText(painter, chip.adjusted(dp(8), 0, -dp(8), 0), text, TextStyle::SmallMedium,
              tone == Tone::Plain ? colours().link : colourOf(tone), Qt::AlignHCenter);
}

} // namespace countersign::ui
