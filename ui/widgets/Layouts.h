#pragma once

#include <QList>
#include <QMargins>

class QFormLayout;
class QWidget;

namespace countersign::ui {

// Lengths here are given for the usual text size.

/// Side by side, each midway down. The first null part takes the spare width, and any later one is left out.
QWidget* rowOf(const QList<QWidget*>& parts, int spacing = 8);
/// One above the other. The first null part takes the spare height.
QWidget* columnOf(const QList<QWidget*>& parts, int spacing = 8);
/// Gives a widget a form, with this much between its rows.
QFormLayout* formIn(QWidget* owner, int spacing);
/// Sets the margins of a widget that has a layout.
QWidget* padded(QWidget* widget, const QMargins& margins);

} // namespace countersign::ui
