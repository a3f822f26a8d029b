#include "widgets/Screen.h"

#include "widgets/Paragraph.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLayout>
#include <QPushButton>
#include <QScrollArea>
#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>
#include <QVBoxLayout>

namespace countersign::ui {
namespace {

void collectControls(QWidget* widget, QList<QWidget*>& controls);

void collectControls(const QLayout* layout, QList<QWidget*>& controls)
{
    for (int at = 0; layout && at < layout->count(); ++at)
        layout->itemAt(at)->widget() ? collectControls(layout->itemAt(at)->widget(), controls)
                                     : collectControls(layout->itemAt(at)->layout(), controls);
}

void collectControls(QWidget* widget, QList<QWidget*>& controls)
{
    if (const auto* tabs = qobject_cast<QTabWidget*>(widget)) {
        controls.append(tabs->tabBar());
        for (int at = 0; at < tabs->count(); ++at)
            collectControls(tabs->widget(at), controls);
    } else if (const auto* splitter = qobject_cast<QSplitter*>(widget)) {
        for (int at = 0; at < splitter->count(); ++at)
            collectControls(splitter->widget(at), controls);
    } else if (const auto* area = qobject_cast<QScrollArea*>(widget)) {
        collectControls(area->widget(), controls);
    } else if (widget->focusPolicy() & Qt::TabFocus) {
        controls.append(widget);
        if (QWidget* button = widget->findChild<QWidget*>("emptyAction"))
            controls.append(button);
    } else {
        collectControls(widget->layout(), controls);
    }
}

} // namespace

void Screen::setPanes(const std::vector<std::pair<QWidget*, int>>& panes)
{
    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    QList<int> widths;
    for (const auto& [pane, width] : panes) {
        splitter->addWidget(pane);
        splitter->setStretchFactor(splitter->count() - 1, width == 0 ? 1 : 0);
        widths.append(width == 0 ? 1 : width);
    }
    splitter->setSizes(widths);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(splitter);
}

bool tabAlongLayouts(QWidget* root, bool forwards)
{
    QList<QWidget*> controls;
    collectControls(root, controls);
    controls.removeIf([](const QWidget* control) { return !control->isVisible() || !control->isEnabled(); });
    if (controls.isEmpty())
        return false;
    if (!forwards)
        std::ranges::reverse(controls);
    const QWidget* focus = root->window()->focusWidget();
    auto current = std::ranges::find(controls, focus);
    if (current == controls.end())
        current = std::ranges::find_if(controls,
                                       [=](const QWidget* control) { return control->isAncestorOf(focus); });
    controls.value(current - controls.begin() + 1, controls.first())
        ->setFocus(forwards ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    return true;
}

QWidget* stackOf(const QList<QWidget*>& parts, qsizetype stretching)
{
    auto* stack = new QWidget;
    auto* layout = new QVBoxLayout(stack);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (qsizetype part = 0; part < parts.size(); ++part)
        layout->addWidget(parts[part], part == stretching ? 1 : 0);
    return stack;
}

} // namespace countersign::ui
