#pragma once

#include "connection/Link.h"
#include "widgets/Target.h"

#include <QWidget>

class QMenu;
class QStackedWidget;

namespace countersign::ui {

class Screen;
class Sidebar;
class TasksScreen;
class Toast;

/// The sidebar and its screens, for one person. Acting as another makes a new one, so nothing carries over.
class Workspace : public QWidget {
    Q_OBJECT

public:
    /// `menus` are the window's, which the sidebar lists in place of a menu bar.
    Workspace(const Home& home, const Identity& identity, const QList<QAction*>& menus = {});
    ~Workspace() override;

    void open(const Target& target);
    /// Turns the tabs of the screen on show.
    void turnTab(int step);
    /// Those whose keys work now, and so those of whatever is on show.
    QList<QAction*> commands() const;

    void backUp();
    void restore();
    void saveRecoveryKey();
    void choosePerson();

signals:
    void personChosen(const QString& name);
    void helpWanted();

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addScreens();
    Screen* screenAt(Place place) const;
    QWidget* makeStrips(QWidget* paused);
    void makeMenu(const QList<QAction*>& menus);

    Link m_link;
    QString m_fingerprint;
    TasksScreen* m_tasks;
    QStackedWidget* m_screens;
    QMenu* m_menu;
    QMenu* m_people;
    Toast* m_notice = nullptr;
    Sidebar* m_sidebar = nullptr;
    QWidget* m_reminders = nullptr; ///< Strips that can wait until Home is on show.
};

} // namespace countersign::ui
