#pragma once

#include "tasks/TasksScreen.h"
#include "widgets/Banner.h"

#include <QComboBox>
#include <QDragEnterEvent>
#include <QDropEvent>
#include <QListWidget>
#include <QStackedWidget>

namespace countersign::ui {

/// The sidebar and its screens, for one person. Acting as another makes a new one, so nothing carries over.
class Workspace : public QWidget {
    Q_OBJECT

public:
    /// `executors` are the names of those that it can offer to switch to.
    Workspace(const Home& home, const Identity& identity, const QStringList& executors = {});
    ~Workspace() override;

    static QStringList screenNames();
    void showScreen(int index);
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
    void executorChosen(const QString& name);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addScreens();
    void turnTo(QWidget* screen) { showScreen(m_screens->indexOf(screen)); }
    void setBadge(QWidget* screen, const QString& count);
    void listPeople();
    QWidget* makeExecutorChoice(QStringList executors);
    QWidget* makeSidebar(QWidget* pauseButton, QWidget* executorChoice);

    Link m_link;
    QString m_fingerprint;
    TasksScreen* m_tasks;
    QListWidget* m_places;
    QComboBox* m_person;
    QStackedWidget* m_screens;
    Banner* m_connection;
    Banner* m_notice;
};

} // namespace countersign::ui
