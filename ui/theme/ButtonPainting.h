#pragma once

#include "theme/ButtonLook.h"

#include <QSize>

class QPainter;
class QStyleOption;
class QStyleOptionButton;

namespace countersign::ui {

/// Only once the keyboard has been used to get there.
bool showsFocus(const QStyleOption& option);

QSize sizeOfButton(const QStyleOptionButton& option, const QWidget* button);
void paintButtonPanel(QPainter* painter, const QStyleOption& option, ButtonLook look);
void paintButtonLabel(QPainter* painter, const QStyleOptionButton& option, const QWidget* button);
/// A check box's, or a radio button's.
void paintTick(QPainter* painter, const QStyleOption& option, bool isRound);
void paintChevron(QPainter* painter, const QRect& rect, Qt::ArrowType direction, const QColor& colour);

} // namespace countersign::ui
