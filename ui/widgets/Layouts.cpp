#include "widgets/Layouts.h"

#include "theme/Theme.h"

#include <QBoxLayout>
#include <QFormLayout>
#include <QWidget>

#include <utility>

namespace countersign::ui {

namespace {

/// Qt 6.4's can lay its rows out with the heights that it worked out for another width, and so cut off the
/// end of a paragraph. Being asked about a third has it work them out again.
class WrappingForm : public QFormLayout {
public:
    using QFormLayout::QFormLayout;

    void setGeometry(const QRect& room) override
    {
        heightForWidth(room.width() + 1);
        QFormLayout::setGeometry(room);
    }
};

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

QFormLayout* formIn(QWidget* owner, int spacing)
{
    auto* form = new WrappingForm(owner);
    form->setContentsMargins({});
    form->setVerticalSpacing(dp(spacing));
    form->setHorizontalSpacing(dp(16));
    return form;
}

QWidget* padded(QWidget* widget, const QMargins& margins)
{
    widget->layout()->setContentsMargins(dp(margins.left()), dp(margins.top()), dp(margins.right()),
                                         dp(margins.bottom()));
    return widget;
}

} // namespace countersign::ui
