#include "tasks/TasksScreen.h"

#include "base/Json.h"
#include "common/Command.h"
#include "common/Facts.h"
#include "common/TextView.h"
#include "common/Wording.h"
#include "tasks/NewTaskDialog.h"
#include "tasks/SubmitDialog.h"

#include "tasks/LiveView.h"
#include "tasks/Timeline.h"
#include <QPushButton>
#include <QTabWidget>

namespace countersign::ui {

namespace {

constexpr const char* kNotARequester = "No policy lists you among its requesters for this.";

} // namespace

TasksScreen::TasksScreen(Link& link)
    : m_link(link)
    , m_list(named(
          new RecordView(
              new RecordModel(
                  link, "task.list", "task",
                  {stateColumn(),
                   textColumn("Policy", "policy", 16),
                   {"Started", 7, [](const QJsonObject& task) { return describeAge(task["created"]); }}},
                  this),
              "No tasks have run yet. Start one with New task, or let an agent ask for one."),
          "tasks", "Tasks"))
    , m_facts(new Facts)
    , m_printed(new TextView("taskPrinted", "What the task printed"))
    , m_code(new TextView("taskCode", "The code that ran"))
    , m_new(new Command(this, "newTask", "New task…", QKeySequence::New))
    , m_stop(new Command(this, "stopTask", "Stop task", Qt::CTRL | Qt::Key_Period))
    , m_submit(new Command(this, "submit", "Submit file…", QKeySequence::Open))
    , m_timeline(new Timeline(link, this))
    , m_live(new LiveView(link, m_stop))
    , m_tabs(named(new QTabWidget, "tabs", "Views of the task"))
{
    auto* story = new Command(this, "story", "Tell its story", Qt::CTRL | Qt::Key_H);
    connect(story, &QAction::triggered, this,
            [this] { emit storyWanted(m_list->current()["task"].toString()); });
    m_facts->setObjectName("taskFacts");
    QWidget* facts = scrollingColumn({m_facts, story->button()});
    story->button()->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    facts->setFixedHeight(19 * fontMetrics().height());
    m_tabs->addTab(stackOf({facts, m_printed}, 1), "Summary");
    m_tabs->addTab(m_timeline, "Timeline");
    m_tabs->addTab(m_live, "Live");
    m_tabs->addTab(m_code, "Code");
    setPanes({{titledPane("Tasks", {m_stop, m_submit, m_new}, m_list), 380}, {m_tabs, 0}});
    setFocusProxy(m_list);

    connect(&link, &Link::changed, this, &TasksScreen::fetchPolicies);
    connect(m_list, &RecordView::currentRecordChanged, this, &TasksScreen::fetchCurrent);
    connect(m_new, &QAction::triggered, this, &TasksScreen::newTask);
    connect(m_stop, &QAction::triggered, this, &TasksScreen::stopTask);
    connect(m_submit, &QAction::triggered, this, [this] { submit({}); });
    connect(m_timeline, &Timeline::notice, this, &Screen::notice);
    m_new->disableBecause("Loading…");
    m_submit->disableBecause("Loading…");
    fetchCurrent();
}

void TasksScreen::fetchPolicies()
{
    m_link.run(
        this, [](Session& session) { return session.list("policy.list"); },
        [this](const Result<QJsonArray>& policies) {
            m_policies = m_intakePolicies = objectsOf(policies.value_or(QJsonArray()));
            std::erase_if(m_intakePolicies,
                          [](const QJsonObject& policy) { return !policy["may_submit"].toBool(); });
            std::erase_if(m_policies,
                          [](const QJsonObject& policy) { return !policy["may_request"].toBool(); });
            const QString why = policies ? kNotARequester : policies.error().message;
            m_new->disableBecause(m_policies.empty() ? why : QString());
            m_submit->disableBecause(m_intakePolicies.empty() ? why : QString());
        });
}

void TasksScreen::fetchCurrent()
{
    m_job.request_stop();
    const QJsonObject listed = m_list->current();
    m_stop->disableBecause(listed["state"] == "running" ? "" : "Only a running task can be stopped.");
    m_timeline->follow(listed["task"].toString());
    if (listed.isEmpty()) {
        display({});
        return;
    }
    m_job = m_link.run(
        this,
        [id = listed["task"].toString()](Session& session) { return session.call("task.get", {{"id", id}}); },
        [this, listed](const Result<QJsonObject>& task) { display(task.value_or(listed)); });
}

void TasksScreen::display(const QJsonObject& task)
{
    const auto text = [&](const char* field) { return task[QLatin1String(field)].toString(); };
    Facts::List facts{{"State", describeState(text("state"))},
                      {"Ended by", task["error"]["message"].toString()},
                      {"Exit code", task["exit_code"].toVariant().toString()},
                      {"Policy", task.isEmpty() ? QString()
                                                : QString("%1, version %2")
                                                      .arg(text("policy"),
                                                           QString::number(task["policy_version"].toInt()))},
                      {"Requester", text("requester")},
                      {"Started", describeTime(task["created"])},
                      {task.contains("ended") ? "Ended" : "Expires",
                       describeTime(task[task.contains("ended") ? "ended" : "expires"])},
                      {"Task", text("task")}};
    for (const QJsonObject& artifact : objectsOf(task["artifacts"]))
        facts.emplace_back("Made",
                           QString("%1: %2 %3")
                               .arg(artifact["name"].toString(), describeState(artifact["state"].toString()),
                                    causesOf(artifact).join(", ")));
    m_facts->display(facts);
    m_live->follow(task);

    QString whyBlank
        = task["output_withheld"].toBool() ? "This is not shared with you." : "There is nothing to show.";
    if (task["erased"].toBool())
        whyBlank = "This has been erased, at the end of its keep.";
    if (task.isEmpty())
        whyBlank = "No task is selected.";
    m_code->display(text("script"), whyBlank);
    m_printed->display(text("stdout") + text("stderr"),
                       text("state") == "running" ? "This appears when the task ends." : whyBlank);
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
        emit notice(kNotARequester, Tone::Warning);
    else
        openAndFollow(new SubmitDialog(m_link, this, m_intakePolicies, path));
}

void TasksScreen::openAndFollow(WorkDialog* dialog)
{
    connect(dialog, &WorkDialog::succeeded, this,
            [this](const QJsonObject& started) { m_list->reveal(started["task"].toString()); });
    dialog->open();
}

void TasksScreen::stopTask()
{
    m_link.run(
        this,
        [id = m_list->current()["task"].toString()](Session& session) {
            return session.call("task.cancel", {{"id", id}});
        },
        [this](const Result<QJsonObject>& stopped) {
            if (!stopped)
                emit notice(stopped.error().message, Tone::Bad);
        });
}

} // namespace countersign::ui
