#include "widgets/PageHeader.h"

#include "base/Tr.h"
#include "theme/ButtonLook.h"
#include "widgets/CommandAction.h"
#include "widgets/Layouts.h"
#include "widgets/Paragraph.h"

#include <QAbstractScrollArea>
#include <QHBoxLayout>
#include <QMenu>
#include <QPushButton>

namespace countersign::ui {

PageHeader::PageHeader(const QString& title, const QString& summary)
    : m_title(named(new Label({}, TextStyle::Title), "title", {}))
    , m_summary(named(new Paragraph, "summary", Tr::tr("Summary")))
    , m_line(new QHBoxLayout(this))
{
    padded(this, {20, 14, 20, 12});
    m_line->addWidget(columnOf({m_title, m_summary}, 2), 1);
    display(title, summary);
}

void PageHeader::display(const QString& title, const QString& summary)
{
    m_title->display(title);
    m_summary->display(summary, Tone::Muted);
}

void PageHeader::add(QWidget* control)
{
    m_line->addWidget(control, 0, Qt::AlignVCenter);
}

void PageHeader::add(const CommandAction* command)
{
    add(command->button());
}

void PageHeader::addMain(const CommandAction* command)
{
    add(styled(command->button(), ButtonLook::Filled));
}

QPushButton* overflowButton(const QList<QAction*>& commands)
{
    auto* button = named(new QPushButton(iconOf(Icon::More), {}), "moreCommands", Tr::tr("More commands"));
    button->setToolTip(button->accessibleName());
    auto* menu = new QMenu(button);
    fillWhenShown(menu, [commands] { return commands; });
    button->setMenu(menu);
    for (QAction* action : commands) {
        if (auto* command = dynamic_cast<CommandAction*>(action))
            command->dropButton();
    }
    return styled(button, ButtonLook::Quiet);
}

void offerInContextMenu(QWidget* view, const QList<QAction*>& commands)
{
    auto* menu = new QMenu(view);
    fillWhenShown(menu, [commands] { return commands; });
    view->setContextMenuPolicy(Qt::CustomContextMenu);
    QObject::connect(view, &QWidget::customContextMenuRequested, menu, [=](const QPoint& at) {
        const auto* area = qobject_cast<QAbstractScrollArea*>(view);
        menu->popup((area ? area->viewport() : view)->mapToGlobal(at));
    });
}

} // namespace countersign::ui
