#include "widgets/CommandAction.h"

#include "theme/Wording.h"
#include "widgets/Paragraph.h"

#include <QMenu>
#include <QPushButton>

namespace countersign::ui {

CommandAction::CommandAction(QWidget* screen, const QString& name, const QString& text,
                             const QKeySequence& shortcut, std::optional<Icon> icon)
    : QAction(text, screen)
    , m_button(named(new QPushButton(text, screen), name, text))
{
    setObjectName(name);
    setShortcut(shortcut);
    setAutoRepeat(false);
    if (icon)
        m_button->setIcon(iconOf(*icon));
    m_button->setToolTip(plainToolTip(shortcut.toString(QKeySequence::NativeText)));
    screen->addAction(this);
    connect(m_button, &QPushButton::clicked, this, &QAction::trigger);
    connect(this, &QAction::changed, m_button, [this] {
        m_button->setText(this->text());
        m_button->setAccessibleName(this->text());
    });
}

void CommandAction::disableBecause(const QString& reason)
{
    setEnabled(reason.isEmpty());
    setToolTip(plainToolTip(reason));
    m_button->setEnabled(reason.isEmpty());
    m_button->setToolTip(
        plainToolTip(reason.isEmpty() ? shortcut().toString(QKeySequence::NativeText) : reason));
    m_button->setAccessibleDescription(reason);
}

void CommandAction::hideBecause(const QString& reason)
{
    disableBecause(reason);
    m_button->setVisible(reason.isEmpty() && !m_isButtonDropped);
}

void CommandAction::dropButton()
{
    m_isButtonDropped = true;
    m_button->hide();
}

void fillWhenShown(QMenu* menu, const std::function<QList<QAction*>()>& commands)
{
    menu->setToolTipsVisible(true);
    QObject::connect(menu, &QMenu::aboutToShow, menu, [=] {
        menu->clear();
        for (QAction* command : commands()) {
            if (!command) {
                menu->addSeparator();
                continue;
            }
            QAction* entry = menu->addAction(command->text() + '\t'
                                                 + command->shortcut().toString(QKeySequence::NativeText),
                                             command, &QAction::trigger);
            entry->setEnabled(command->isEnabled());
            entry->setToolTip(command->isEnabled() ? QString() : command->toolTip());
        }
    });
}

QAction* addShortcut(QWidget* owner, const QString& text, const QKeySequence& keys,
                     const std::function<void()>& act)
{
    return owner->addAction(text, keys, owner, act);
}

void focusAndSelect(QLineEdit* field)
{
    field->setFocus();
    field->selectAll();
}

} // namespace countersign::ui
