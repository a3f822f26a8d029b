#include "window/MainWindow.h"

#include "base/Tr.h"
#include "keyring/KeyStore.h"
#include "window/SetupPage.h"
#include "window/UnlockPage.h"
#include "window/Workspace.h"

#include <QFile>
#include <QMenuBar>
#include <QScreen>

namespace countersign::ui {

MainWindow::MainWindow(Home home, const QString& person)
    : m_home(std::move(home))
{
    setWindowTitle("Countersign");
    constexpr QSize kRoomForFrame(16, 48); // The window manager has not yet said how large it is.
    resize(QSize(1366, 768).boundedTo(screen()->availableSize() - kRoomForFrame));
    setWindowIcon(QIcon(":/icons/countersign.png"));
    const Preferences preferences(m_home);
    restoreGeometry(preferences.value("geometry").toByteArray());
    if (preferences.contains("dark"))
        chooseScheme(preferences.value("dark").toBool() ? Scheme::Dark : Scheme::Light);
    makeMenus();
    if (const auto usual = KeyStore(m_home).defaultPerson())
        actAs(person.isEmpty() ? *usual : person);
    else
        welcome(new SetupPage(m_home));
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    remember("geometry", saveGeometry());
    QMainWindow::closeEvent(event);
}

void MainWindow::remember(const QString& key, const QVariant& value) const
{
    // The home is made by the set-up, with the right permissions.
    if (QFile::exists(m_home.path()))
        value.isValid() ? Preferences(m_home).setValue(key, value) : Preferences(m_home).remove(key);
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
    file->addSeparator();
    file->addAction(Tr::tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

    QMenu* view = menuBar()->addMenu(Tr::tr("&View"));
    for (int index = 0; const QString& name : Workspace::screenNames()) {
        add(view, name, QKeySequence(QString::asprintf("Ctrl+%d", index + 1)),
            [index](Workspace& workspace) { workspace.showScreen(index); });
        ++index;
    }
    view->addSeparator();
    add(view, Tr::tr("&Next tab"), Qt::CTRL | Qt::Key_PageDown,
        [](Workspace& workspace) { workspace.turnTab(1); });
    add(view, Tr::tr("&Previous tab"), Qt::CTRL | Qt::Key_PageUp,
        [](Workspace& workspace) { workspace.turnTab(-1); });
    view->addSeparator();
    addPreferenceActions(view);

    // Filled only while it is open, so that a hidden screen's shortcuts stay asleep.
    QMenu* commands = menuBar()->addMenu(Tr::tr("&Actions"));
    commands->setToolTipsVisible(true);
    connect(commands, &QMenu::aboutToShow, this, [this, commands] {
        commands->clear();
        const QObject* lastOwner = nullptr;
        for (QAction* command : m_workspace ? m_workspace->commands() : QList<QAction*>()) {
            if (std::exchange(lastOwner, command->parent()) != command->parent())
                commands->addSeparator();
            QAction* entry = commands->addAction(command->text() + '\t'
                                                     + command->shortcut().toString(QKeySequence::NativeText),
                                                 command, &QAction::trigger);
            entry->setEnabled(command->isEnabled());
            entry->setToolTip(command->isEnabled() ? QString() : command->toolTip());
        }
    });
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
    QAction* notifies = menu->addAction(Tr::tr("Desktop n&otifications"), Qt::CTRL | Qt::ALT | Qt::Key_N,
                                        this, [this](bool isOn) { remember("notifies", isOn); });
    notifies->setCheckable(true);
    notifies->setChecked(Preferences(m_home).value("notifies", true).toBool());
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
    m_workspace = new Workspace(m_home, identity);
    connect(m_workspace, &Workspace::personChosen, this, &MainWindow::actAs);
    setWindowTitle("Countersign: " + identity.person);
    setCentralWidget(m_workspace);
    m_workspace->setFocus();
}

} // namespace countersign::ui
