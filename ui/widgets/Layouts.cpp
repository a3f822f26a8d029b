#include "widgets/Layouts.h"

#include "theme/Theme.h"

#include <QBoxLayout>
#include <QWidget>

#include <utility>

namespace countersign::ui {

namespace {

QWidget* lineUp(QBoxLayout::Direction direction, const QList<QWidget*>& parts, int spacing,
                Qt::Alignment alignment)
{
    auto* line = new QWidget;
    auto* layout = new QBoxLayout(direction, line);
    layout->setContentsMargins({});
    layout->setSpacing(dp(spacing));
    bool hasStretch = false;
    for (QWidget* part : parts) {
        if (part)
            layout->addWidget(part, 0, alignment);
        else if (!std::exchange(hasStretch, true))
            layout->addStretch(1);
    }
    return line;
}

} // namespace

QWidget* rowOf(const QList<QWidget*>& parts, int spacing)
{
    return lineUp(QBoxLayout::LeftToRight, parts, spacing, Qt::AlignVCenter);
}

QWidget* columnOf(const QList<QWidget*>& parts, int spacing)
{
    return lineUp(QBoxLayout::TopToBottom, parts, spacing, {});
}

QWidget* padded(QWidget* widget, const QMargins& margins)
{
    widget->layout()->setContentsMargins(dp(margins.left()), dp(margins.top()), dp(margins.right()),
                                         dp(margins.bottom()));
    return widget;
}

} // namespace countersign::ui
