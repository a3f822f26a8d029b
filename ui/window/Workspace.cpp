#include "window/Workspace.h"

#include "audit/AuditScreen.h"
#include "audit/LogAlarm.h"
#include "common/Banner.h"
#include "control/BackupDialogs.h"
#include "control/PauseStrip.h"
#include "control/RoleRemovalDialog.h"
#include "deliveries/DeliveriesScreen.h"
#include "deliveries/HoldStrip.h"
#include "quarantine/QuarantineScreen.h"
#include "review/ReviewScreen.h"
#include "tasks/TasksScreen.h"

#include "comparisons/ComparisonsScreen.h"
#include "requests/RequestsScreen.h"
#include <QComboBox>
#include <QDropEvent>
#include <QJsonArray>
#include <QLabel>
#include <QListWidget>
#include <QMimeData>
#include <QPainter>
#include <QPushButton>
#include <QStackedWidget>
#include <QStyledItemDelegate>
#include <QVBoxLayout>

namespace countersign::ui {

namespace {

/// A style sheet would do, but keeps the colours of the theme that it was set under.
class PlaceDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const override
    {
        return {0, 2 * option.fontMetrics.height() + 4};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const bool isChosen = option.state.testFlag(QStyle::State_Selected);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(option.state.testFlag(QStyle::State_HasFocus) ? QPen(option.palette.text(), 1)
                                                                      : Qt::NoPen);
        painter->setBrush(isChosen ? option.palette.highlight() : Qt::NoBrush);
        painter->drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
        painter->setPen((isChosen ? option.palette.highlightedText() : option.palette.text()).color());
        painter->drawText(option.rect.adjusted(11, 0, 0, 0), Qt::AlignVCenter, index.data().toString());
        painter->restore();
    }
};

} // namespace

Workspace::Workspace(const Home& home, const Identity& identity, const QStringList& people)
    : m_link(home, identity)
    , m_tasks(new TasksScreen(m_link))
    , m_places(named(new QListWidget, "places", "Screens"))
    , m_screens(named(new QStackedWidget, "screens", {}))
    , m_connection(named(new Banner("Connect"), "connection", {}))
    , m_notice(named(new Banner("Dismiss"), "notice", {}))
{
    auto* review = new ReviewScreen(m_link);
    auto* audit = new AuditScreen(m_link);
    for (Screen* screen : std::initializer_list<Screen*>{
             review, new QuarantineScreen(m_link), new DeliveriesScreen(m_link), m_tasks,
             new ComparisonsScreen(m_link), new RequestsScreen(m_link), audit}) {
        m_screens->addWidget(screen);
        connect(screen, &Screen::notice, m_notice, &Banner::display);
        connect(screen, &Screen::taskWanted, this, [this](const QString& id) {
            showScreen(m_screens->indexOf(m_tasks));
            m_tasks->open(id);
        });
        connect(screen, &Screen::storyWanted, this, [this, audit](const QString& id) {
            showScreen(m_screens->indexOf(audit));
            audit->tellStory(id);
        });
        connect(screen, &Screen::artifactWanted, this, [this, review](const QString& id) {
            showScreen(m_screens->indexOf(review));
            review->open(id);
        });
    }
    setFocusProxy(review);
    setAcceptDrops(true);

    auto* paused = new PauseStrip(m_link, this);
    auto* held = new HoldStrip(m_link);
    connect(held, &HoldStrip::notice, m_notice, &Banner::display);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(makeSidebar(people, paused->command()->button()));
    layout->addWidget(stackOf({new LogAlarm(m_link), paused, m_connection, held, m_notice, m_screens}, 5), 1);

    connect(m_places, &QListWidget::currentRowChanged, m_screens, &QStackedWidget::setCurrentIndex);
    for (Desk* desk : findChildren<Desk*>()) {
        connect(desk, &Desk::waitingChanged, this,
                [this, place = m_screens->indexOf(desk)](const QString& count) {
                    m_places->item(place)->setText(screenNames().at(place)
                                                   + (count.isEmpty() ? QString() : " (" + count + ')'));
                });
    }
    connect(m_notice, &Banner::clicked, m_notice, &QWidget::hide);
    connect(m_connection, &Banner::clicked, &m_link, &Link::connectNow);
    connect(&m_link, &Link::connected, m_connection, &QWidget::hide);
    connect(&m_link, &Link::disconnected, this, [this](const QString& why) {
        if (m_connection->isHidden())
            m_connection->display("Not connected, so what you see may be out of date. " + why, Tone::Warning);
    });
    connect(m_connection, &Banner::clicked, m_connection, &QWidget::hide);
}

Workspace::~Workspace()
{
    // They refer to the link, which would otherwise go first.
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

QStringList Workspace::screenNames()
{
    return {"Review", "Quarantine", "Deliveries", "Tasks", "Comparisons", "Requests", "Audit"};
}

void Workspace::showScreen(int index)
{
    m_places->setCurrentRow(index);
    m_screens->currentWidget()->setFocus();
}

QList<QAction*> Workspace::commands() const
{
    return m_screens->currentWidget()->actions() + actions();
}

void Workspace::backUp()
{
    connect(askToBackUp(m_link, this), &WorkDialog::succeeded, this, [this](const QJsonObject& made) {
        m_notice->display(made["sentence"].toString(),
                          made["damaged"].toArray().isEmpty() ? Tone::Good : Tone::Warning);
    });
}

void Workspace::removeRole()
{
    auto* dialog = new RoleRemovalDialog(m_link, this);
    connect(dialog, &WorkDialog::succeeded, this,
            [this] { m_notice->display("The removal is in force.", Tone::Good); });
    dialog->open();
}

void Workspace::restore()
{
    connect(askToRestore(m_link, this), &WorkDialog::succeeded, this, [this](const QJsonObject& restored) {
        m_notice->display(restored["sentence"].toString(), Tone::Warning);
        m_link.connectNow();
    });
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
    showScreen(m_screens->indexOf(m_tasks));
    m_tasks->submit(event->mimeData()->urls().value(0).toLocalFile());
}

QWidget* Workspace::makeSidebar(const QStringList& people, QWidget* pauseButton)
{
    m_places->addItems(screenNames());
    m_places->setItemDelegate(new PlaceDelegate(this));
    m_places->viewport()->setBackgroundRole(QPalette::Window);
    m_places->setCurrentRow(0);
    m_places->setFrameShape(QFrame::NoFrame);

    auto* person = named(new QComboBox, "actingAs", "Acting as");
    person->addItems(people);
    person->setCurrentText(m_link.person());
    connect(person, &QComboBox::textActivated, this, &Workspace::personChosen);
    auto* roles = named(new Paragraph, "roles", "Your roles");
    connect(&m_link, &Link::changed, roles,
            [this, roles] { roles->display("Roles: " + m_link.roles().join(", "), Tone::Muted); });

    auto* sidebar = new QWidget;
    sidebar->setFixedWidth(19 * fontMetrics().horizontalAdvance('0'));
    auto* layout = new QVBoxLayout(sidebar);
    layout->setContentsMargins(8, 10, 8, 10);
    layout->addWidget(m_places, 1);
    layout->addWidget(pauseButton);
    layout->addSpacing(8);
    layout->addWidget(plainLabel("Acting as"));
    layout->addWidget(person);
    layout->addWidget(roles);
    return sidebar;
}

} // namespace countersign::ui
