#pragma once

#include "theme/Theme.h"

#include <QRect>

class QPainter;

namespace countersign::ui {

// The shapes that the style, the widgets and the delegates all draw.

constexpr int kControlRadius = 6;
constexpr int kCardRadius = 8;

/// A rounded box with a line of one pixel inside `rect`. An invalid colour is not drawn.
void paintBox(QPainter* painter, const QRect& rect, int radius, const QColor& fill, const QColor& line = {});
/// Shows where the keyboard is.
void paintFocusRing(QPainter* painter, const QRect& rect, int radius = kControlRadius);
/// One line, cut short if it must be.
void paintText(QPainter* painter, const QRect& rect, const QString& text, TextStyle style,
               const QColor& colour, Qt::Alignment alignment = Qt::AlignLeft);
/// Against the right edge, in the painter's font and pen, with every digit as wide as any other. Qt 6.4
/// cannot ask a font for that.
void paintFigures(QPainter* painter, const QRect& rect, const QString& text);

/// `text` is drawn as it is: see `marked`.
QSize sizeOfChip(const QString& text);
/// At the left of `room`, and midway down it.
void paintChip(QPainter* painter, const QRect& room, const QString& text, Tone tone);

} // namespace countersign::ui
