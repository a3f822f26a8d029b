#include "window/MainWindow.h"

#include "keyring/KeyStore.h"
#include "window/SetupPage.h"
#include "window/UnlockPage.h"
#include "window/Workspace.h"

#include <QMenuBar>
#include <QScreen>

namespace countersign::ui {

MainWindow::MainWindow(Home home, const QString& person)
    : m_home(std::move(home))
{
    setWindowTitle("Countersign");
    resize(QSize(1366, 768).boundedTo(screen()->availableSize()));
    makeMenus();
    if (const auto usual = KeyStore(m_home).defaultPerson())
        actAs(person.isEmpty() ? *usual : person);
    else
        welcome(new SetupPage(m_home));
}

void MainWindow::makeMenus()
{
    QMenu* file = menuBar()->addMenu("&File");
    for (const auto& [text, act] : {std::pair("&Back up…", &Workspace::backUp),
                                    {"&Restore…", &Workspace::restore},
                                    {"Remove a &person or role…", &Workspace::removeRole}}) {
        file->addAction(text, this, [this, member = act] {
            if (m_workspace)
                std::invoke(member, *m_workspace);
        });
    }
    file->addSeparator();
    file->addAction("&Quit", Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

    QMenu* view = menuBar()->addMenu("&View");
    const QStringList screens = Workspace::screenNames();
    for (int index = 0; index < screens.size(); ++index) {
        view->addAction(screens[index], QKeySequence(QString("Ctrl+%1").arg(index + 1)), this, [this, index] {
            if (m_workspace)
                m_workspace->showScreen(index);
        });
    }
    view->addSeparator();
    view->addAction("&Light theme", this, [] { applyScheme(Scheme::Light); });
    view->addAction("&Dark theme", this, [] { applyScheme(Scheme::Dark); });

    // Filled only while it is open, so that a hidden screen's shortcuts stay asleep.
    QMenu* commands = menuBar()->addMenu("&Actions");
    commands->setToolTipsVisible(true);
    connect(commands, &QMenu::aboutToShow, this, [this, commands] {
        commands->clear();
        for (QAction* command : m_workspace ? m_workspace->commands() : QList<QAction*>()) {
            const QString text
                = command->text() + '\t' + command->shortcut().toString(QKeySequence::NativeText);
            QAction* entry = commands->addAction(text, command, &QAction::trigger);
            entry->setEnabled(command->isEnabled());
            entry->setToolTip(command->toolTip());
        }
    });
}

void MainWindow::welcome(WelcomePage* page)
{
    connect(page, &WelcomePage::identified, this, &MainWindow::enter);
    setCentralWidget(page);
    page->setFocus();
}

void MainWindow::actAs(const QString& person)
{
    setWindowTitle("Countersign");
    welcome(new UnlockPage(m_home, person));
}

void MainWindow::enter(const Identity& identity)
{
    m_workspace = new Workspace(m_home, identity, KeyStore(m_home).people());
    connect(m_workspace, &Workspace::personChosen, this, &MainWindow::actAs);
    setWindowTitle("Countersign: " + identity.person);
    setCentralWidget(m_workspace);
    m_workspace->setFocus();
}

} // namespace countersign::ui
