#include "widgets/Facts.h"

#include "base/Text.h"
#include "widgets/Paragraph.h"

#include <QGridLayout>
#include <QLabel>
#include <QScrollArea>

namespace countersign::ui {

Facts::Facts()
{
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(12);
    grid->setVerticalSpacing(5);
    grid->setColumnStretch(1, 1);
}

void Facts::display(const List& facts)
{
    if (std::exchange(m_facts, facts) == facts)
        return; // Keeps a selection that the reader may be about to copy.
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    auto* grid = static_cast<QGridLayout*>(layout());
    int row = 0;
    for (const auto& [name, value] : facts) {
        if (value.isEmpty())
            continue;
        QLabel* label = plainLabel(name);
        label->setForegroundRole(QPalette::PlaceholderText);
        grid->addWidget(label, row, 0, Qt::AlignTop);
        grid->addWidget(named(new Paragraph(visible(value)), {}, name), row++, 1);
    }
}

QWidget* scrollingColumn(const QList<QWidget*>& parts)
{
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins(dp(20), dp(12), dp(20), dp(12));
    layout->setSpacing(8);
    for (QWidget* part : parts)
        layout->addWidget(part);
    layout->addStretch(1);

    auto* area = new QScrollArea;
    area->setWidget(column);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return area;
}

} // namespace countersign::ui
