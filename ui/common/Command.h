#pragma once

#include <QAction>

class QPushButton;

namespace countersign::ui {

/// Something that a screen can do. It appears in the menu, with its shortcut, and as a button.
class Command : public QAction {
public:
    /// `name` is the button's object name. The shortcut works while `screen` is shown.
    Command(QWidget* screen, const QString& name, const QString& text, const QKeySequence& shortcut);

    /// An empty reason enables it.
    void disableBecause(const QString& reason);
    /// The same, but its button also goes, for a command that seldom applies. The menu still says why.
    void hideBecause(const QString& reason);
    QPushButton* button() const { return m_button; }

private:
    QPushButton* m_button;
};

} // namespace countersign::ui
