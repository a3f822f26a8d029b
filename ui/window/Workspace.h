#pragma once

#include "common/Link.h"

#include <QWidget>

class QListWidget;
class QStackedWidget;

namespace countersign::ui {

class Banner;
class TasksScreen;

/// The sidebar and its screens, for one person. Acting as another makes a new one, so nothing carries over.
class Workspace : public QWidget {
    Q_OBJECT

public:
    Workspace(const Home& home, const Identity& identity, const QStringList& people);
    ~Workspace() override;

    static QStringList screenNames();
    void showScreen(int index);
    /// Those of the screen on show, and then the window's own.
    QList<QAction*> commands() const;
    void backUp();
    void restore();
    void removeRole();

signals:
    void personChosen(const QString& name);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QWidget* makeSidebar(const QStringList& people, QWidget* pauseButton);

    Link m_link;
    TasksScreen* m_tasks;
    QListWidget* m_places;
    QStackedWidget* m_screens;
    Banner* m_connection;
    Banner* m_notice;
};

} // namespace countersign::ui
