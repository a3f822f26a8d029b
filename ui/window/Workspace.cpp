#include "window/Workspace.h"

#include "audit/AuditScreen.h"
#include "audit/LogAlarm.h"
#include "base/Text.h"
#include "base/Tr.h"
#include "client/Executors.h"
#include "comparisons/ComparisonsScreen.h"
#include "control/BackupDialogs.h"
#include "control/PauseStrip.h"
#include "control/RecoveryStrip.h"
#include "deliveries/DeliveriesScreen.h"
#include "deliveries/HoldStrip.h"
#include "home/HomeScreen.h"
#include "keyring/KeyStore.h"
#include "people/PeopleScreen.h"
#include "policies/PoliciesScreen.h"
#include "quarantine/QuarantineScreen.h"
#include "requests/RequestsScreen.h"
#include "review/ReviewScreen.h"
#include "search/Palette.h"
#include "tasks/TasksScreen.h"
#include "theme/ButtonLook.h"
#include "theme/Wording.h"
#include "widgets/Banner.h"
#include "widgets/Card.h"
#include "widgets/Toast.h"
#include "window/Notifier.h"
#include "window/Sidebar.h"

#include <QFrame>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <QStackedWidget>
#include <QTextDocumentFragment>
#include <QUrl>

#include <algorithm>

namespace countersign::ui {

Workspace::Workspace(const Home& home, const Identity& identity, const QList<QAction*>& menus)
    : m_link(home, identity)
    , m_fingerprint(identity.key ? identity.key->publicKey().fingerprint() : QString())
    , m_tasks(new TasksScreen(m_link))
    , m_screens(named(new QStackedWidget, "screens", {}))
    , m_menu(new QMenu(this))
    , m_people(new QMenu(Tr::tr("&Act as"), this))
{
    setAcceptDrops(true);
    auto* paused = new PauseStrip(m_link, this);
    auto* help = new CommandAction(this, "help", Tr::tr("Help"), Qt::Key_F1, Icon::Help);
    connect(help, &QAction::triggered, this, &Workspace::helpWanted);
    auto* search
        = new CommandAction(this, "openSearch", Tr::tr("Search"), Qt::CTRL | Qt::Key_K, Icon::Search);
    setHint(search->button(), describeKeys(search->shortcut()));
    auto* finder = new Palette(m_link, this);
    connect(search, &QAction::triggered, this,
            [=, this] { finder->open(commandChoices(commands(), *m_screens, menus)); });
    connect(finder, &Palette::wanted, this, &Workspace::open);
    m_sidebar = new Sidebar(m_link, {search->button(), help->button(), paused->command()->button()}, m_menu);
    connect(m_sidebar, &Sidebar::chosen, this, [this](Place place) { open({place}); });
    m_notice = new Toast(this);
    connect(m_notice, &Toast::wanted, this, &Workspace::open);
    addScreens();
    makeMenu(menus);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_sidebar);
    layout->addWidget(divider(Qt::Vertical));
    layout->addWidget(stackOf({makeStrips(paused), m_screens}, 1), 1);
    open({static_cast<Place>(std::clamp(m_link.preferences().value("place").toInt(), 0, kPlaceCount - 1))});
}

/// For what lasts, and concerns every screen.
QWidget* Workspace::makeStrips(QWidget* paused)
{
    auto* recovery = new RecoveryStrip(m_link);
    connect(recovery, &Banner::clicked, this, &Workspace::saveRecoveryKey);
    auto* held = new HoldStrip(m_link);
    connect(held, &HoldStrip::notice, m_notice,
            [this](const QString& text, Tone tone) { m_notice->display(text, tone); });

    auto* connection = named(new Banner(Tr::tr("Connect"), Qt::Key_F5), "connection", {});
    connect(connection, &Banner::clicked, &m_link, &Link::connectNow);
    connect(connection, &Banner::clicked, connection, &QWidget::hide);
    connect(&m_link, &Link::connected, connection, &QWidget::hide);
    connect(&m_link, &Link::disconnected, connection, [connection](const QString& why) {
        if (connection->isHidden())
            connection->display(Tr::tr("Not connected, so what you see may be out of date. %1").arg(why),
                                Tone::Warning);
    });

    auto* alarm = new LogAlarm(m_link);
    connect(alarm, &LogAlarm::judged, static_cast<HomeScreen*>(screenAt(Place::Home)),
            &HomeScreen::noteLogChecked);
    m_reminders = stackOf({recovery}, -1);
    QWidget* strips = stackOf({held, alarm, paused, connection, m_reminders}, -1);
    for (Banner* strip : strips->findChildren<Banner*>())
        strip->setContentsMargins(dp(8), dp(8), dp(8), 0);
    return strips;
}

void Workspace::makeMenu(const QList<QAction*>& menus)
{
    QAction* roles = m_menu->addAction(Tr::tr("Not connected"));
    roles->setEnabled(false);
    connect(&m_link, &Link::rulesChanged, roles,
            [this, roles] { roles->setText(Tr::tr("Roles: %1").arg(describeTerms(m_link.roles()))); });
    m_menu->addMenu(m_people);
    m_menu->addSeparator();
    m_menu->addActions(menus);
    connect(m_people, &QMenu::aboutToShow, this, [this] {
        m_people->clear();
        for (const QString& person : KeyStore(m_link.home()).people()) {
            QAction* entry = m_people->addAction(visible(m_link.displayName(person)).replace('&', "&&"), this,
                                                 [=, this] { emit personChosen(person); });
            entry->setCheckable(true);
            entry->setChecked(person == m_link.person());
        }
    });
    addShortcut(this, Tr::tr("Open the menu"), Qt::Key_F10, [this] {
        m_menu->popup(mapToGlobal(rect().bottomLeft()) - QPoint(0, m_menu->sizeHint().height()));
    });
}

Workspace::~Workspace()
{
    // They refer to the link, which would otherwise go first.
    delete findChild<Notifier*>();
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

void Workspace::addScreens()
{
    auto* people = new PeopleScreen(m_link);
    const auto screens
        = std::to_array<std::pair<const char*, Screen*>>({{"home", new HomeScreen(m_link)},
                                                          {"review", new ReviewScreen(m_link)},
                                                          {"quarantine", new QuarantineScreen(m_link)},
                                                          {"deliveries", new DeliveriesScreen(m_link)},
                                                          {"tasks", m_tasks},
                                                          {"comparisons", new ComparisonsScreen(m_link)},
                                                          {"requests", new RequestsScreen(m_link)},
                                                          {"policies", new PoliciesScreen(m_link)},
                                                          {"people", people},
                                                          {"audit", new AuditScreen(m_link)}});
    static_assert(std::tuple_size_v<decltype(screens)> == kPlaceCount);
    for (const auto& [key, screen] : screens) {
        const auto place = static_cast<Place>(m_screens->addWidget(screen));
        screen->setObjectName(key + QString("Screen"));
        m_link.preferences().rememberLayoutOf(screen);
        connect(screen, &Screen::notice, m_notice, &Toast::display);
        connect(screen, &Screen::wanted, this, &Workspace::open);
        connect(screen, &Screen::waitingChanged, this,
                [this, place](const QString& count) { m_sidebar->setCount(place, count); });
        connect(screen, &Screen::newVersionWanted, this, [this](const ArtifactView& artifact) {
            open({Place::Tasks});
            m_tasks->makeNewVersion(artifact);
        });
    }
    connect(
        people, &PeopleScreen::keysChanged, this,
        [this](const QString& person, const QString& fingerprint) {
            if (person == m_link.person() && fingerprint != m_fingerprint)
                emit personChosen(person);
        },
        Qt::QueuedConnection);

    const auto* notifier = new Notifier(m_link, this);
    connect(notifier, &Notifier::waitingChanged, this,
            [this](const QString& count) { m_sidebar->setCount(Place::Review, count); });
    connect(notifier, &Notifier::opened, this, [this](const ArtifactView& artifact) {
        window()->raise();
        window()->activateWindow();
        open({orEmpty(artifact.mayRelease) ? Place::Quarantine : Place::Review, artifact.id});
    });
}

Screen* Workspace::screenAt(Place place) const
{
    return static_cast<Screen*>(m_screens->widget(static_cast<int>(place)));
}

void Workspace::open(const Target& target)
{
    Screen* screen = screenAt(target.place);
    m_screens->setCurrentWidget(screen);
    m_sidebar->setCurrent(target.place);
    m_reminders->setVisible(target.place == Place::Home);
    m_link.preferences().setValue("place", static_cast<int>(target.place));
    setFocusProxy(screen);
    screen->setFocus();
    if (!target.id.isEmpty())
        screen->open(target.id);
    if (QAction* command = target.command.isEmpty() ? nullptr : screen->findChild<QAction*>(target.command)) {
        if (command->isEnabled())
            command->trigger();
        else
            m_notice->display(QTextDocumentFragment::fromHtml(command->toolTip()).toPlainText(),
                              Tone::Warning);
    }
}

void Workspace::turnTab(int step)
{
    const auto all = m_screens->currentWidget()->findChildren<QTabWidget*>();
    const auto shown = std::ranges::find_if(all, &QWidget::isVisible);
    if (shown == all.end())
        return;
    QTabWidget* tabs = *shown;
    int next = tabs->currentIndex();
    do
        next = (next + step + tabs->count()) % tabs->count();
    while (!tabs->isTabVisible(next));
    tabs->setCurrentIndex(next);
    tabs->currentWidget()->setFocus();
}

QList<QAction*> Workspace::commands() const
{
    QList<QAction*> found;
    for (const QWidget* widget : findChildren<const QWidget*>() + QList<const QWidget*>{this}) {
        for (QAction* action :
             widget->isVisible() && widget->window() == window() ? widget->actions() : QList<QAction*>()) {
            if (!action->shortcut().isEmpty() && !found.contains(action))
                found.append(action);
        }
    }
    return found;
}

void Workspace::backUp()
{
    askToBackUp(m_link, this,
                [this](const QString& sentence, Tone tone) { m_notice->display(sentence, tone); });
}

void Workspace::saveRecoveryKey()
{
    connect(askToSaveRecoveryKey(m_link, this), &WorkDialog::succeeded, this,
            [this](const QString& sentence) { m_notice->display(sentence, Tone::Good); });
}

void Workspace::restore()
{
    connect(askToRestore(m_link, this), &WorkDialog::succeeded, this, [this](const QString& sentence) {
        m_notice->display(sentence, Tone::Warning);
        m_link.connectNow();
    });
}

void Workspace::choosePerson()
{
    m_people->popup(mapToGlobal(rect().bottomLeft()) - QPoint(0, m_people->sizeHint().height()));
}

void Workspace::dragEnterEvent(QDragEnterEvent* event)
{
    if (const QList<QUrl> urls = event->mimeData()->urls(); urls.size() == 1 && urls.front().isLocalFile()) {
        event->setDropAction(Qt::CopyAction); // Never a move, after which the source would delete its file.
        event->accept();
    }
}

void Workspace::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    open({Place::Tasks});
    m_tasks->submit(event->mimeData()->urls().value(0).toLocalFile());
}

} // namespace countersign::ui
