#include "tasks/TasksScreen.h"

#include "base/Tr.h"
#include "tasks/NewTaskDialog.h"
#include "tasks/SubmitDialog.h"
#include "tasks/TaskPane.h"
#include "tasks/TaskWords.h"
#include "tasks/UsablePolicies.h"
#include "theme/ButtonLook.h"
#include "widgets/CommandAction.h"
#include "widgets/EntryDelegate.h"
#include "widgets/Layouts.h"
#include "widgets/PageHeader.h"
#include "widgets/SearchField.h"

#include <QButtonGroup>
#include <QPushButton>

namespace countersign::ui {

namespace {

ListEntry entryOfTask(const Link& link, const TaskSummary& task)
{
    const StateWords standing = standingOfTask(task);
    // What went well needs no chip.
    return {task.title, link.displayName(task.requester) + " · " + describeAge(task.created),
            task.state == TaskState::Succeeded ? QString() : standing.words, standing.tone};
}

} // namespace

TasksScreen::TasksScreen(Link& link)
    : m_link(link)
    , m_policies(new UsablePolicies(link, this))
    , m_list(named(new RecordList<ListTasks>(
                       link,
                       {{Tr::tr("Task"), 1,
                         [&link](const TaskSummary& task) { return entryOfTask(link, task).spoken(); }}},
                       {}),
                   "tasks", Tr::tr("Tasks")))
    , m_search(new SearchField("taskSearch", Tr::tr("Search by title, person or policy")))
    , m_filters(new QButtonGroup(this))
    , m_finder(padded(columnOf({m_search, makeFilters()}), {20, 0, 20, 8}))
    , m_new(new CommandAction(this, "newTask", Tr::tr("New task…"), QKeySequence::New))
    , m_submit(new CommandAction(this, "submit", Tr::tr("Submit file…"), QKeySequence::Open))
    , m_showAll(new QAction(Tr::tr("Show all tasks"), this))
    , m_pane(new TaskPane(link, this))
{
    new EntryDelegate(m_list, [this](int row) { return entryOfTask(m_link, m_list->records()->at(row)); });
    m_list->setProperty("isVerbatim", true);
    auto* header = new PageHeader(Tr::tr("Tasks"));
    header->add(m_submit);
    header->addMain(m_new);
    setPanes({{stackOf({header, m_finder, m_list}, 2), dp(340)}, {m_pane, 0}});
    setFocusProxy(m_list);
    offerInContextMenu(m_list, m_pane->commands() + QList<QAction*>{nullptr, m_new, m_submit});
    addShortcut(this, Tr::tr("Search tasks"), QKeySequence::Find, [this] { focusAndSelect(m_search); });

    m_policies->govern(m_new, &PolicyView::mayRequest);
    m_policies->govern(m_submit, &PolicyView::maySubmit);
    connect(m_policies, &UsablePolicies::changed, this, &TasksScreen::explainIfEmpty);
    connect(m_list, &RecordView::currentRecordChanged, this, &TasksScreen::showCurrent);
    connect(m_search, &SearchField::settled, this, &TasksScreen::search);
    connect(m_search, &QLineEdit::returnPressed, m_list, qOverload<>(&QWidget::setFocus));
    connect(m_filters, &QButtonGroup::buttonClicked, this, &TasksScreen::search);
    connect(m_showAll, &QAction::triggered, this, [this] { searchFor({}); });
    connect(m_submit, &QAction::triggered, this, [this] { submit({}); });
    connect(m_new, &QAction::triggered, this, [this] {
        openAndFollow(new NewTaskDialog(m_link, this, m_policies->forUse(&PolicyView::mayRequest)));
    });
    explainIfEmpty();
}

QWidget* TasksScreen::makeFilters()
{
    QList<QWidget*> pills;
    for (const auto& [name, words, term] : {std::tuple(QString("allTasks"), Tr::tr("All"), QString()),
                                            {"myTasks", Tr::tr("Mine"), "from:" + m_link.person()},
                                            {"runningTasks", Tr::tr("Running"), "is:running"},
                                            {"failedTasks", Tr::tr("Failed"), "is:failed"}}) {
        auto* pill = styled(named(new QPushButton(words), name, words), ButtonLook::Pill);
        pill->setCheckable(true);
        pill->setChecked(term.isEmpty());
        pill->setProperty("term", term);
        m_filters->addButton(pill);
        pills << pill;
    }
    return rowOf(pills << nullptr, 6);
}

QString TasksScreen::wholeSearch() const
{
    return (m_filters->checkedButton()->property("term").toString() + ' ' + m_search->text()).trimmed();
}

void TasksScreen::search()
{
    m_list->records()->setRequest(ListTasks{.search = wholeSearch()});
    explainIfEmpty();
}

void TasksScreen::searchFor(const QString& words)
{
    m_filters->buttons().constFirst()->setChecked(true);
    m_search->setText(words);
    search();
}

void TasksScreen::explainIfEmpty()
{
    if (!wholeSearch().isEmpty()) {
        m_list->setIfEmpty(Tr::tr("No task matches. Try fewer words, or another filter."));
        m_list->offerIfEmpty(Icon::Search, m_showAll);
        return;
    }
    const QString whyNot = m_policies->whyNone(&PolicyView::mayRequest);
    m_list->setIfEmpty(Tr::tr("No tasks yet.") + ' '
                       + (whyNot.isEmpty()
                              ? Tr::tr("A task compares prices or runs a script in a sandbox, and "
                                       "its files then wait for review. Agents' tasks appear here too.")
                              : whyNot));
    m_list->offerIfEmpty(Icon::Tasks, whyNot.isEmpty() ? m_new : m_policies->remedy());
}

void TasksScreen::showCurrent()
{
    const auto* tasks = m_list->records();
    const bool hasAny = tasks->rowCount() > 0 || !wholeSearch().isEmpty();
    if (tasks->isLoaded()) { // With none at all, the way to start one has the whole screen.
        m_pane->setVisible(hasAny);
        m_finder->setVisible(hasAny);
    }
    m_pane->follow(m_list->current());
}

void TasksScreen::open(const QString& taskId)
{
    m_opening.request_stop();
    m_pane->showSummary();
    const bool isListed = m_list->records()->keys().contains(taskId);
    if (!isListed)
        searchFor({});
    m_list->reveal(taskId);
    if (isListed)
        return;
    // It is either too new to be listed yet, or too old.
    m_opening = m_link.run(
        this, [](Client& client) { return client.ask(ListTasks()); },
        [this, taskId](const Result<ListTasks::Reply>& newest) {
            if (newest && std::ranges::count(newest->items, taskId, &TaskSummary::key) == 0)
                searchFor(taskId);
        });
}

void TasksScreen::submit(const QString& path)
{
    if (const QString whyNot = m_policies->whyNone(&PolicyView::maySubmit); !whyNot.isEmpty())
        emit notice(whyNot, Tone::Warning);
    else
        openAndFollow(new SubmitDialog(m_link, this, m_policies->forUse(&PolicyView::maySubmit), path));
}

void TasksScreen::makeNewVersion(const ArtifactView& artifact)
{
    std::vector<PolicyView> policies
        = m_policies->forUse(artifact.submitted ? &PolicyView::maySubmit : &PolicyView::mayRequest);
    std::erase_if(policies, [&](const PolicyView& each) {
        return each.name != artifact.policy || each.tenant != artifact.tenant;
    });
    if (policies.empty()) {
        emit notice(Tr::tr("Its policy no longer lists you among those who may ask."), Tone::Warning);
        return;
    }
    StartDialog* dialog = nullptr;
    if (artifact.submitted)
        dialog = new SubmitDialog(m_link, this, policies, {});
    else
        dialog = new NewTaskDialog(m_link, this, policies);
    dialog->supersede(artifact);
    openAndFollow(dialog);
}

void TasksScreen::openAndFollow(StartDialog* dialog)
{
    connect(dialog, &StartDialog::started, this, &TasksScreen::open);
    dialog->open();
}

} // namespace countersign::ui
