#pragma once

#include "client/Client.h"
#include "client/Executors.h"
#include "widgets/Screen.h"

#include <QCloseEvent>
#include <QMainWindow>
#include <QMenu>
#include <QPointer>

namespace countersign::ui {

class WelcomePage;
class Workspace;

/// The console: set-up or unlocking first, and then a person's workspace.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// With no `person`, whoever set the home up or joined the team. With no `executor`, the one last used.
    explicit MainWindow(Home own, const QString& person = {}, const std::optional<Home>& executor = {});

protected:
    bool event(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    bool focusNextPrevChild(bool forwards) override { return tabAlongLayouts(centralWidget(), forwards); }

private:
    /// An invalid value is forgotten.
    void remember(const QString& key, const QVariant& value) const;
    void makeMenus();
    void showHelp();
    void addPreferenceActions(QMenu* menu);
    void listExecutors(QMenu* menu);
    void switchTo(const QString& executor);
    void turnTo(const Home& home, const QString& person = {});
    void join();
    void welcome(WelcomePage* page);
    void actAs(const QString& person);
    void enter(const Identity& identity);

    Executors m_executors;
    Home m_home; ///< Of the executor that it is on.
    QWidget* m_scrim; ///< Dims the window behind a dialog.
    QAction* m_notifies = nullptr;
    QPointer<Workspace> m_workspace;
};

} // namespace countersign::ui
