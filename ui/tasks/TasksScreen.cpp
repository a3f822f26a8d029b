#include "tasks/TasksScreen.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "operations/Pauses.h"
#include "tasks/LiveView.h"
#include "tasks/NewTaskDialog.h"
#include "tasks/SubmitDialog.h"
#include "tasks/Timeline.h"
#include "theme/Wording.h"
#include "widgets/CommandAction.h"
#include "widgets/Facts.h"
#include "widgets/RequestDialog.h"
#include "widgets/TextView.h"

#include <QPushButton>
#include <QTabWidget>

namespace countersign::ui {

namespace {

QString notARequester()
{
    return Tr::tr("No policy lists you among its requesters for this.");
}

Facts::List factsOfReturn(const ArtifactView& artifact)
{
    Facts::List facts;
    for (const DecisionView& decision : orEmpty(artifact.decisions)) {
        if (decision.action == Action::Return)
            facts.emplace_back(Tr::tr("Returned"), Tr::tr("%1: %2").arg(decision.signer, decision.reason));
        for (const RowComment& comment : decision.comments)
            facts.emplace_back(Tr::tr("Comment"), Tr::tr("%1: %2").arg(comment.where, comment.text));
    }
    return facts;
}

} // namespace

TasksScreen::TasksScreen(Link& link)
    : m_link(link)
    , m_list(named(
          new RecordList<ListTasks>(
              link,
              {stateColumn<TaskSummary>(),
               {Tr::tr("Policy"), 16, &TaskSummary::policy},
               {Tr::tr("Started"), 7, [](const TaskSummary& task) { return describeAge(task.created); }}},
              Tr::tr("No tasks have run yet. Start one with New task, or let an agent ask for one.")),
          "tasks", Tr::tr("Tasks")))
    , m_facts(new Facts)
    , m_printed(new TextView("taskPrinted", Tr::tr("What the task printed")))
    , m_code(new TextView("taskCode", Tr::tr("The code that ran")))
    , m_new(new CommandAction(this, "newTask", Tr::tr("New task…"), QKeySequence::New, Icon::Add))
    , m_stop(new CommandAction(this, "stopTask", Tr::tr("Stop task"), Qt::CTRL | Qt::Key_Period))
    , m_story(new CommandAction(this, "story", Tr::tr("Tell its story"), Qt::CTRL | Qt::Key_H, Icon::Story))
    , m_submit(new CommandAction(this, "submit", Tr::tr("Submit file…"), QKeySequence::Open))
    , m_newVersion(new CommandAction(this, "newVersion", Tr::tr("Make a new version…"),
                                     Qt::CTRL | Qt::SHIFT | Qt::Key_N, Icon::Return))
    , m_timeline(new Timeline(link, this))
    , m_live(new LiveView(link, m_stop))
    , m_tabs(named(new QTabWidget, "tabs", Tr::tr("Views of the task")))
{
    connect(m_story, &QAction::triggered, this,
            [this] { emit wanted({Place::Audit, orEmpty(m_list->current()).task}); });
    m_facts->setObjectName("taskFacts");
    QWidget* facts = scrollingColumn({m_newVersion->button(), m_facts, m_story->button()});
    for (const CommandAction* command : {m_story, m_newVersion})
        command->button()->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    facts->setFixedHeight(19 * fontMetrics().height());
    m_tabs->addTab(stackOf({facts, m_printed}, 1), Tr::tr("Summary"));
    m_tabs->addTab(m_timeline, Tr::tr("Timeline"));
    m_tabs->addTab(m_live, Tr::tr("Live"));
    m_tabs->addTab(m_code, Tr::tr("Code"));
    setPanes({{titledPane(Tr::tr("Tasks"), {m_stop, m_submit, m_new}, m_list), 380}, {m_tabs, 0}});
    setFocusProxy(m_list);

    connect(&link, &Link::rulesChanged, this, &TasksScreen::fetchPolicies);
    connect(m_list, &RecordView::currentRecordChanged, this, &TasksScreen::fetchCurrent);
    connect(m_new, &QAction::triggered, this, &TasksScreen::newTask);
    connect(m_newVersion, &QAction::triggered, this,
            [this] { makeNewVersion(m_newVersion->data().value<ArtifactView>()); });
    connect(m_stop, &QAction::triggered, this, &TasksScreen::stopTask);
    connect(m_submit, &QAction::triggered, this, [this] { submit({}); });
    connect(m_timeline, &Timeline::notice, this,
            [this](const QString& text, Tone tone) { emit notice(text, tone); });
    m_new->disableBecause(Tr::tr("Loading…"));
    m_submit->disableBecause(Tr::tr("Loading…"));
    fetchCurrent();
}

void TasksScreen::fetchPolicies()
{
    m_link.run(
        this, [](Client& client) { return client.list(ListPolicies()); },
        [this](const Result<std::vector<PolicyView>>& policies) {
            m_policies = m_intakePolicies = policies.value_or(std::vector<PolicyView>());
            std::erase_if(m_intakePolicies, [](const PolicyView& policy) { return !policy.maySubmit; });
            std::erase_if(m_policies, [](const PolicyView& policy) { return !policy.mayRequest; });
            const QString why = policies ? notARequester() : policies.error().message;
            m_new->disableBecause(m_policies.empty() ? why : QString());
            m_submit->disableBecause(m_intakePolicies.empty() ? why : QString());
        });
}

void TasksScreen::fetchCurrent()
{
    m_job.request_stop();
    const TaskSummary listed = orEmpty(m_list->current());
    m_stop->disableBecause(!listed.task.isEmpty() && listed.state == TaskState::Running
                               ? ""
                               : Tr::tr("Only a running task can be stopped."));
    m_story->disableBecause(listed.task.isEmpty() ? Tr::tr("Choose a task first.") : "");
    m_timeline->follow(listed.task);
    if (listed.task.isEmpty()) {
        display({});
        return;
    }
    m_job = m_link.run(
        this, [id = listed.task](Client& client) { return client.ask(GetTask{id}); },
        [this, listed](const Result<TaskView>& task) { display(task.value_or(TaskView{listed})); });
}

void TasksScreen::display(const TaskView& task)
{
    const bool isSelected = !task.task.isEmpty();
    Facts::List facts{
        {Tr::tr("State"), describeState(task.state)},
        {Tr::tr("Kind"),
         task.session ? Tr::tr("A session, which its requester drives call by call") : QString()},
        {Tr::tr("Ended by"), orEmpty(task.error).message},
        {Tr::tr("Warning"), orEmpty(task.warning)},
        {Tr::tr("Exit code"), task.exitCode ? QString::number(*task.exitCode) : QString()},
        {Tr::tr("Policy"), Tr::tr("%1, version %2").arg(task.policy, QString::number(task.policyVersion))},
        {Tr::tr("Requester"), task.requester},
        {Tr::tr("Started"), describeTime(task.created)},
        {task.ended ? Tr::tr("Ended") : Tr::tr("Expires"), describeTime(task.ended.value_or(task.expires))},
        {Tr::tr("Task"), task.task}};
    for (const ArtifactView& artifact : task.artifacts)
        facts.emplace_back(Tr::tr("Made"), QString("%1: %2 %3")
                                               .arg(artifact.name, describeState(artifact.state),
                                                    blockingCodesOf(artifact.findings).join(", ")));
    m_newVersion->hideBecause(Tr::tr("This is for a file that was returned to you."));
    for (const ArtifactView& artifact : task.artifacts) {
        if (artifact.state != ArtifactState::Returned)
            continue;
        std::ranges::copy(factsOfReturn(artifact), std::inserter(facts, facts.begin()));
        m_newVersion->setData(QVariant::fromValue(artifact));
        if (artifact.requester == m_link.person())
            m_newVersion->hideBecause({});
    }
    m_facts->display(isSelected ? facts : Facts::List());
    m_live->follow(task);

    QString whyBlank
        = task.outputWithheld ? Tr::tr("This is not shared with you.") : Tr::tr("There is nothing to show.");
    if (task.erased)
        whyBlank = Tr::tr("This has been erased, at the end of its keep.");
    if (!isSelected)
        whyBlank = Tr::tr("No task is selected.");
    const bool isRunning = isSelected && task.state == TaskState::Running;
    if (isRunning && task.session)
        whyBlank = Tr::tr("The session is still open. Its calls so far are in the timeline.");
    m_code->display(task.script, whyBlank);
    m_printed->display(task.standardOutput + task.standardError,
                       isRunning && !task.session ? Tr::tr("This appears when the task ends.") : whyBlank);
}

void TasksScreen::open(const QString& taskId)
{
    m_list->reveal(taskId);
    m_tabs->setCurrentWidget(m_timeline);
    m_timeline->setFocus();
}

void TasksScreen::newTask()
{
    openAndFollow(new NewTaskDialog(m_link, this, m_policies));
}

void TasksScreen::submit(const QString& path)
{
    if (m_intakePolicies.empty())
        emit notice(notARequester(), Tone::Warning);
    else
        openAndFollow(new SubmitDialog(m_link, this, m_intakePolicies, path));
}

void TasksScreen::makeNewVersion(const ArtifactView& artifact)
{
    std::vector<PolicyView> policies = artifact.submitted ? m_intakePolicies : m_policies;
    std::erase_if(policies, [&](const PolicyView& each) {
        return each.name != artifact.policy || each.tenant != artifact.tenant;
    });
    const auto offer = [&](auto* dialog) {
        dialog->supersede(artifact.id);
        dialog->setWindowTitle(Tr::tr("New version of %1").arg(visible(artifact.name)));
        openAndFollow(dialog);
    };
    if (policies.empty())
        emit notice(notARequester(), Tone::Warning);
    else if (artifact.submitted)
        offer(new SubmitDialog(m_link, this, policies, {}));
    else
        offer(new NewTaskDialog(m_link, this, policies));
}

void TasksScreen::openAndFollow(StartDialog* dialog)
{
    connect(dialog, &StartDialog::started, m_list, &RecordView::reveal);
    dialog->open();
}

void TasksScreen::stopTask()
{
    const TaskSummary task = orEmpty(m_list->current());
    (new RequestDialog(m_link, this, Tr::tr("Stop task"), Tr::tr("Stop it"),
                       Tr::tr("It ends at once.") + ' ' + describeTaskStop(task.session)))
        ->ask(
            [id = task.task] { return [id](Client& client) { return doneIf(client.ask(CancelTask{id})); }; });
}

} // namespace countersign::ui
