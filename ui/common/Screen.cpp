#include "common/Screen.h"

#include "common/Command.h"
#include "common/Paragraph.h"

#include <QLabel>
#include <QPushButton>
#include <QSplitter>
#include <QVBoxLayout>

namespace countersign::ui {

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

QWidget* titledPane(const QString& title, const QList<Command*>& commands, QWidget* body)
{
    auto* bar = new QWidget;
    auto* layout = new QHBoxLayout(bar);
    layout->setContentsMargins(12, 10, 8, 10);
    QLabel* label = plainLabel(title);
    emphasise(label, 1.25);
    layout->addWidget(label, 1);
    for (const Command* command : commands)
        layout->addWidget(command->button());
    return stackOf({bar, body}, 1);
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
