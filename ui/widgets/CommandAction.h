#pragma once

#include "theme/Icons.h"

#include <QAction>
#include <QLineEdit>
#include <QWidget>

class QMenu;
class QPushButton;

namespace countersign::ui {

/// Something that a screen can do. It appears in the menu, with its shortcut, and as a button.
class CommandAction : public QAction {
public:
    /// `name` is the button's object name. The shortcut works while `screen` is shown.
    CommandAction(QWidget* screen, const QString& name, const QString& text, const QKeySequence& shortcut,
                  std::optional<Icon> icon = {});

    /// An empty reason enables it.
    void disableBecause(const QString& reason);
    /// The same, but its button also goes, for a command that seldom applies. The menu still says why.
    void hideBecause(const QString& reason);
    QPushButton* button() const { return m_button; }
    /// For one that is only listed in menus.
    void dropButton();

private:
    QPushButton* m_button;
    bool m_isButtonDropped = false;
};

/// Something with no button. It is in the menu, and its keys work, while `owner` is shown.
QAction* addShortcut(QWidget* owner, const QString& text, const QKeySequence& keys,
                     const std::function<void()>& act);

/// Lists commands with their keys, and says why any cannot be used. A null one parts groups. The menu holds
/// them only while it is open, so that a hidden screen's shortcuts stay asleep.
void fillWhenShown(QMenu* menu, const std::function<QList<QAction*>()>& commands);

/// Ready to be typed over.
void focusAndSelect(QLineEdit* field);

} // namespace countersign::ui
