#include "common/Command.h"

#include "common/Paragraph.h"
#include "common/Wording.h"

#include <QPushButton>

namespace countersign::ui {

Command::Command(QWidget* screen, const QString& name, const QString& text, const QKeySequence& shortcut)
    : QAction(text, screen)
    , m_button(named(new QPushButton(text, screen), name, text))
{
    setShortcut(shortcut);
    setAutoRepeat(false);
    screen->addAction(this);
    connect(m_button, &QPushButton::clicked, this, &QAction::trigger);
    connect(this, &QAction::changed, m_button, [this] {
        m_button->setText(this->text());
        m_button->setAccessibleName(this->text());
    });
}

void Command::disableBecause(const QString& reason)
{
    setEnabled(reason.isEmpty());
    setToolTip(plainToolTip(reason));
    m_button->setEnabled(reason.isEmpty());
    m_button->setToolTip(
        plainToolTip(reason.isEmpty() ? shortcut().toString(QKeySequence::NativeText) : reason));
    m_button->setAccessibleDescription(reason);
}

void Command::hideBecause(const QString& reason)
{
    disableBecause(reason);
    m_button->setVisible(reason.isEmpty());
}

} // namespace countersign::ui
