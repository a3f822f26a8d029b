#include "window/MainWindow.h"

#include "base/Tr.h"
#include "help/HelpWindow.h"
#include "keyring/KeyStore.h"
#include "theme/Wording.h"
#include "widgets/CommandAction.h"
#include "widgets/Paragraph.h"
#include "window/DoctorDialog.h"
#include "window/JoinPage.h"
#include "window/SetupPage.h"
#include "window/Sidebar.h"
#include "window/UnlockPage.h"
#include "window/Workspace.h"

#include <QFile>
#include <QMenuBar>
#include <QScreen>

namespace countersign::ui {

MainWindow::MainWindow(Home own, const QString& person, const std::optional<Home>& executor)
    : m_executors(std::move(own))
    , m_home(m_executors.own())
    , m_scrim(new QWidget(this))
{
    m_scrim->setPalette(QPalette(Qt::black, QColor(10, 14, 22, 110)));
    m_scrim->setAutoFillBackground(true);
    m_scrim->hide();
    setWindowTitle("Countersign");
    constexpr QSize kRoomForFrame(16, 48); // The window manager has not yet said how large it is.
    resize(QSize(1366, 768).boundedTo(screen()->availableSize() - kRoomForFrame));
    setWindowIcon(QIcon(":/icons/countersign.png"));
    const Preferences preferences(m_home);
    restoreGeometry(preferences.value("geometry").toByteArray());
    if (preferences.contains("dark"))
        chooseScheme(preferences.value("dark").toBool() ? Scheme::Dark : Scheme::Light);
    makeMenus();
    const auto last
        = m_executors.find(preferences.value("executor").toString()).or_else([this](const Error&) {
              return m_executors.find(m_executors.inUse());
          });
    turnTo(executor.value_or(last.value_or(m_home)), person);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    remember("geometry", saveGeometry());
    QMainWindow::closeEvent(event);
}

bool MainWindow::event(QEvent* event)
{
    if (event->type() == QEvent::WindowBlocked || event->type() == QEvent::WindowUnblocked) {
        m_scrim->setVisible(event->type() == QEvent::WindowBlocked);
        m_scrim->raise();
    } else if (event->type() == QEvent::Resize) {
        m_scrim->setGeometry(rect());
    }
    return QMainWindow::event(event);
}

void MainWindow::showHelp()
{
    QList<QAction*> commands = m_workspace ? m_workspace->commands() : QList<QAction*>();
    for (const QAction* menu : menuBar()->actions()) {
        for (QAction* entry : menu->menu() ? menu->menu()->actions() : QList<QAction*>()) {
            if (!entry->shortcut().isEmpty())
                commands.append(entry);
        }
    }
    delete findChild<QDialog*>("helpWindow");
    named(new HelpWindow(this, commands), "helpWindow", {})->show();
}

void MainWindow::remember(const QString& key, const QVariant& value) const
{
    // The home is made by the set-up, with the right permissions.
    if (const Home& own = m_executors.own(); QFile::exists(own.path()))
        value.isValid() ? Preferences(own).setValue(key, value) : Preferences(own).remove(key);
}

void MainWindow::makeMenus()
{
    const auto add = [this](QMenu* menu, const QString& text, const QKeySequence& keys,
                            const std::function<void(Workspace&)>& act) {
        menu->addAction(text, keys, this, [this, act] {
            if (m_workspace)
                act(*m_workspace);
        });
    };
    QMenu* file = menuBar()->addMenu(Tr::tr("&File"));
    add(file, Tr::tr("&Act as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_U, &Workspace::choosePerson);
    add(file, Tr::tr("&Back up…"), Qt::CTRL | Qt::ALT | Qt::Key_B, &Workspace::backUp);
    add(file, Tr::tr("&Restore…"), Qt::CTRL | Qt::ALT | Qt::Key_R, &Workspace::restore);
    add(file, Tr::tr("&Save the recovery key…"), Qt::CTRL | Qt::ALT | Qt::Key_K, &Workspace::saveRecoveryKey);
    file->addSeparator();
    QMenu* executors = file->addMenu(Tr::tr("&Executor"));
    connect(executors, &QMenu::aboutToShow, this, [=, this] { listExecutors(executors); });
    file->addAction(Tr::tr("&Join a team…"), Qt::CTRL | Qt::ALT | Qt::Key_J, this, &MainWindow::join);
    file->addAction(Tr::tr("&Check this machine…"), Qt::CTRL | Qt::ALT | Qt::Key_D, this,
                    [this] { (new DoctorDialog(m_executors.own(), m_home, this))->open(); });
    file->addSeparator();
    file->addAction(Tr::tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

    QMenu* view = menuBar()->addMenu(Tr::tr("&View"));
    for (int index = 0; index < kPlaceCount; ++index) {
        const auto place = static_cast<Place>(index);
        add(view, nameOfPlace(place), keysOfPlace(place),
            [place](Workspace& workspace) { workspace.open({place}); });
    }
    view->addSeparator();
    add(view, Tr::tr("&Next tab"), Qt::CTRL | Qt::Key_PageDown,
        [](Workspace& workspace) { workspace.turnTab(1); });
    add(view, Tr::tr("&Previous tab"), Qt::CTRL | Qt::Key_PageUp,
        [](Workspace& workspace) { workspace.turnTab(-1); });
    view->addSeparator();
    addPreferenceActions(view);

    fillWhenShown(menuBar()->addMenu(Tr::tr("&Actions")), [this] {
        QList<QAction*> grouped;
        for (QAction* command : m_workspace ? m_workspace->commands() : QList<QAction*>()) {
            if (!grouped.isEmpty() && grouped.last()->parent() != command->parent())
                grouped.append(nullptr);
            grouped.append(command);
        }
        return grouped;
    });
    menuBar()->addAction(Tr::tr("&Help"), this, &MainWindow::showHelp);
    addActions(menuBar()->actions()); // So that their keys work while the bar is hidden.
}

void MainWindow::addPreferenceActions(QMenu* menu)
{
    const auto addTheme = [=, this](const QString& text, Qt::Key key, std::optional<Scheme> scheme) {
        menu->addAction(text, Qt::CTRL | Qt::ALT | key, this, [this, scheme] {
            chooseScheme(scheme);
            remember("dark", scheme ? QVariant(scheme == Scheme::Dark) : QVariant());
        });
    };
    addTheme(Tr::tr("&Light theme"), Qt::Key_1, Scheme::Light);
    addTheme(Tr::tr("&Dark theme"), Qt::Key_2, Scheme::Dark);
    addTheme(Tr::tr("The desktop's &theme"), Qt::Key_0, std::nullopt);
    m_notifies = menu->addAction(Tr::tr("Desktop n&otifications"), Qt::CTRL | Qt::ALT | Qt::Key_N, this,
                                 [this](bool isOn) {
                                     if (QFile::exists(m_home.path()))
                                         Preferences(m_home).setValue("notifies", isOn);
                                 });
    m_notifies->setCheckable(true);
}

void MainWindow::listExecutors(QMenu* menu)
{
    menu->clear();
    for (const QString& name : QStringList{Executors::kOwn} + m_executors.teams()) {
        QAction* entry = menu->addAction(describeExecutor(name), this, [=, this] { switchTo(name); });
        entry->setCheckable(true);
        entry->setChecked(name == Executors::nameOf(m_home));
    }
}

void MainWindow::switchTo(const QString& executor)
{
    turnTo(m_executors.find(executor).value_or(m_home));
}

void MainWindow::turnTo(const Home& home, const QString& person)
{
    m_home = home;
    if (const auto usual = KeyStore(m_home).defaultPerson()) {
        actAs(person.isEmpty() ? *usual : person);
    } else if (m_home.remote()) {
        m_home = m_executors.own();
        join();
    } else {
        auto* page = new SetupPage(m_home);
        connect(page, &WelcomePage::declined, this, &MainWindow::join);
        welcome(page);
    }
}

void MainWindow::join()
{
    auto* page = new JoinPage(m_executors);
    connect(page, &WelcomePage::identified, this, [=, this] { m_home = page->team(); });
    connect(page, &WelcomePage::declined, this, [this] { turnTo(m_home); });
    welcome(page);
}

void MainWindow::welcome(WelcomePage* page)
{
    connect(page, &WelcomePage::identified, this, &MainWindow::enter);
    setWindowTitle("Countersign");
    menuBar()->show();
    setCentralWidget(page);
    page->setFocus();
}

void MainWindow::actAs(const QString& person)
{
    welcome(new UnlockPage(m_home, person));
}

void MainWindow::enter(const Identity& identity)
{
    const QString executor = Executors::nameOf(m_home);
    remember("executor", executor);
    m_notifies->setChecked(Preferences(m_home).value("notifies", true).toBool());
    m_workspace = new Workspace(m_home, identity, menuBar()->actions());
    menuBar()->hide();
    connect(m_workspace, &Workspace::helpWanted, this, &MainWindow::showHelp);
    connect(m_workspace, &Workspace::personChosen, this, &MainWindow::actAs);
    setWindowTitle("Countersign: "
                   + (m_home.remote() ? Tr::tr("%1 at %2").arg(identity.person, executor) : identity.person));
    setCentralWidget(m_workspace);
    m_workspace->setFocus();
}

} // namespace countersign::ui
