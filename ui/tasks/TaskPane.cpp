#include "tasks/TaskPane.h"

#include "base/Tr.h"
#include "operations/Pauses.h"
#include "tasks/AskForAddress.h"
#include "tasks/LiveView.h"
#include "tasks/TaskOutcome.h"
#include "tasks/TaskWords.h"
#include "tasks/Timeline.h"
#include "widgets/CommandAction.h"
#include "widgets/EmptyState.h"
#include "widgets/Label.h"
#include "widgets/PageHeader.h"
#include "widgets/RequestDialog.h"
#include "widgets/TextView.h"
#include "wording/PlainWords.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabWidget>
#include <QVBoxLayout>

namespace countersign::ui {

TaskPane::TaskPane(Link& link, Screen* screen)
    : m_link(link)
    , m_screen(screen)
    , m_stop(new CommandAction(screen, "stopTask", Tr::tr("Stop…"), Qt::CTRL | Qt::Key_Period))
    , m_story(new CommandAction(screen, "story", Tr::tr("Show its history"), Qt::CTRL | Qt::Key_H))
    , m_newVersion(new CommandAction(screen, "newVersion", Tr::tr("Make a new version…"),
                                     Qt::CTRL | Qt::SHIFT | Qt::Key_N))
    , m_showTimeline(
          new CommandAction(screen, "showTimeline", Tr::tr("Show its timeline"), Qt::CTRL | Qt::Key_T))
    , m_copyId(
          new CommandAction(screen, "copyTaskId", Tr::tr("Copy its id"), Qt::CTRL | Qt::SHIFT | Qt::Key_C))
    , m_header(named(new PageHeader, "taskHeading", {}))
    , m_standing(named(new Chip, "taskState", {}))
    , m_outcome(new TaskOutcome(link, m_newVersion))
    , m_unloaded(new EmptyState)
    , m_summary(new QStackedWidget)
    , m_timeline(new Timeline(link))
    , m_live(new LiveView(link))
    , m_code(new TextView("taskCode", Tr::tr("The code that ran")))
    , m_tabs(named(new QTabWidget, "tabs", Tr::tr("Views of the task")))
{
    m_header->setProperty("isVerbatim", true);
    m_header->add(m_standing);
    m_header->add(overflowButton({m_story, m_copyId}));
    m_header->add(m_stop);
    m_showTimeline->dropButton();
    m_summary->addWidget(m_unloaded);
    m_summary->addWidget(m_outcome);
    m_code->setProperty("isVerbatim", true);
    m_tabs->addTab(m_summary, Tr::tr("Summary"));
    m_tabs->addTab(m_timeline, Tr::tr("Timeline"));
    m_tabs->addTab(m_live, Tr::tr("Live"));
    m_tabs->addTab(m_code, Tr::tr("Code"));
    (new QVBoxLayout(this))->addWidget(stackOf({m_header, m_tabs}, 1));
    layout()->setContentsMargins({});

    connect(m_stop, &QAction::triggered, this, &TaskPane::stop);
    connect(m_story, &QAction::triggered, this,
            [this] { emit m_screen->wanted({Place::Audit, m_task.task}); });
    connect(m_copyId, &QAction::triggered, this,
            [this] { QGuiApplication::clipboard()->setText(m_task.task); });
    connect(m_showTimeline, &QAction::triggered, this, [this] {
        m_tabs->setCurrentWidget(m_timeline);
        m_timeline->setFocus();
    });
    connect(m_newVersion, &QAction::triggered, this,
            [this] { emit m_screen->newVersionWanted(m_newVersion->data().value<ArtifactView>()); });
    connect(m_outcome, &TaskOutcome::wanted, screen, &Screen::wanted);
    for (const RefusalOffer* offer : {m_outcome->refusal(), m_timeline->refusal()})
        connect(offer, &RefusalOffer::notice, screen, &Screen::notice);
    displayHeading({});
    display({});
}

QList<QAction*> TaskPane::commands() const
{
    return {m_showTimeline, m_story, m_copyId, nullptr, m_newVersion, m_stop};
}

void TaskPane::showSummary()
{
    m_tabs->setCurrentWidget(m_summary);
}

void TaskPane::follow(const std::optional<TaskSummary>& listed)
{
    m_job.request_stop();
    const TaskSummary task = orEmpty(listed);
    if (std::exchange(m_task, task).task != task.task) {
        display({});
        m_unloaded->display({}, Tr::tr("Loading…"));
        m_unloaded->offer({}, {});
        m_summary->setCurrentWidget(m_unloaded);
    }
    displayHeading(task);
    m_timeline->follow(task.task);
    if (!listed)
        return;
    m_job = m_link.run(
        this, [id = task.task](Client& client) { return client.ask(GetTask{id}); },
        [this](const Result<TaskView>& whole) {
            if (whole) {
                display(*whole);
                m_summary->setCurrentWidget(m_outcome);
                return;
            }
            m_unloaded->display(Tr::tr("This could not be loaded"), whole.error().message, Icon::Tasks);
            m_unloaded->offer(Tr::tr("Try again"), [this] { follow(m_task); });
            if (whole.error().code != ErrorCode::Unreachable) // What was on show stays meanwhile.
                m_summary->setCurrentWidget(m_unloaded);
        });
}

void TaskPane::displayHeading(const TaskSummary& task)
{
    const bool isChosen = !task.task.isEmpty();
    m_header->setVisible(isChosen);
    m_tabs->setVisible(isChosen);
    m_header->display(
        task.title,
        (task.session ? Tr::tr("%1 · a session that %2 opened %3") : Tr::tr("%1 · asked for by %2 %3"))
            .arg(plainName(task.policy), m_link.displayName(task.requester), plainMoment(task.created)));
    const StateWords standing = standingOfTask(task);
    m_standing->display(standing.words, standing.tone);
    m_stop->hideBecause(isChosen && task.state == TaskState::Running
                            ? QString()
                            : Tr::tr("Only a running task can be stopped."));
    for (CommandAction* command : {m_story, m_copyId})
        command->disableBecause(isChosen ? QString() : Tr::tr("Choose a task first."));
}

void TaskPane::display(const TaskView& task)
{
    m_outcome->display(task);
    m_live->follow(task);
    m_code->display(task.script, task.task.isEmpty() ? Tr::tr("Loading…") : whyTaskIsBlank(task));
}

void TaskPane::stop()
{
    auto* dialog = new RequestDialog(m_link, this, Tr::tr("Stop this task?"), Tr::tr("Stop it"),
                                     Tr::tr("It ends at once.") + ' ' + describeTaskStop(m_task.session));
    dialog->markAsGrave();
    connect(dialog, &WorkDialog::succeeded, this, [this, task = m_task] {
        emit m_screen->notice(Tr::tr("Stopped “%1”.").arg(task.title), Tone::Good,
                              Target{Place::Tasks, task.task});
    });
    dialog->ask(
        [id = m_task.task] { return [id](Client& client) { return doneIf(client.ask(CancelTask{id})); }; });
}

} // namespace countersign::ui
