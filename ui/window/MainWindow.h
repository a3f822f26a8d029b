#pragma once

#include "client/Session.h"
#include "common/Screen.h"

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
    /// With no `person`, whoever set the home up.
    explicit MainWindow(Home home, const QString& person = {});

protected:
    void closeEvent(QCloseEvent* event) override;
    bool focusNextPrevChild(bool forwards) override { return tabAlongLayouts(centralWidget(), forwards); }

private:
    /// An invalid value is forgotten.
    void remember(const QString& key, const QVariant& value) const;
    void makeMenus();
    void addPreferenceActions(QMenu* menu);
    void welcome(WelcomePage* page);
    void actAs(const QString& person);
    void enter(const Identity& identity);

    Home m_home;
    QPointer<Workspace> m_workspace;
};

} // namespace countersign::ui
