#include "comparisons/ComparisonsScreen.h"

#include "comparisons/ComparisonForm.h"
#include "comparisons/EditComparisonDialog.h"
#include "comparisons/ScheduleDialog.h"
#include "operations/Comparisons.h"
#include "tasks/NewTaskDialog.h"
#include "tasks/UsablePolicies.h"
#include "theme/ButtonLook.h"
#include "widgets/Card.h"
#include "widgets/EntryDelegate.h"
#include "widgets/Facts.h"
#include "widgets/Layouts.h"
#include "widgets/PageHeader.h"
#include "widgets/RequestDialog.h"
#include "wording/PlainWords.h"

#include <QBoxLayout>
#include <QPushButton>

namespace countersign::ui {

namespace {

QString placeOfSide(const ComparedTable& table)
{
    if (!table.url.isEmpty())
        return table.url.section('/', 2, 2);
    return table.path.isEmpty() ? Tr::tr("the policy's source") : table.path.section('/', -1);
}

ListEntry entryOfComparison(const SavedComparison& saved)
{
    const bool isStuck = !saved.problem.isEmpty();
    return {saved.name,
            Tr::tr("%1 against %2").arg(placeOfSide(saved.settings.ours), placeOfSide(saved.settings.theirs)),
            isStuck ? Tr::tr("Did not start") : describeSchedule(saved), isStuck ? Tone::Bad : Tone::Muted};
}

Facts::List factsOfSide(const ComparedTable& table, const QString& quantity = {})
{
    const QString place = table.path + table.url;
    return {{table.url.isEmpty() ? Tr::tr("File") : Tr::tr("Page"),
             place.isEmpty() ? Tr::tr("The policy's own source") : place},
            {table.url.isEmpty() ? Tr::tr("Sheet") : Tr::tr("Table"), table.sheet},
            {Tr::tr("Identifier"), table.keys.join(", ")},
            {Tr::tr("Value"), table.values.join(", ")},
            {Tr::tr("Carry along"), table.carried.join(", ")},
            {Tr::tr("Pack size"), table.pack},
            {Tr::tr("Quantity"), quantity}};
}

QWidget* cardOfFacts(const QString& title, const QList<QWidget*>& parts, QWidget* aside = nullptr)
{
    auto* card = new Card(title, aside);
    for (QWidget* part : parts)
        card->body()->addWidget(part);
    card->body()->addStretch(1);
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return card;
}

QWidget* pairOfCards(QWidget* left, QWidget* right)
{
    auto* pair = new QWidget;
    auto* row = new QHBoxLayout(pair);
    row->setContentsMargins({});
    row->setSpacing(dp(12));
    row->addWidget(left, 1);
    row->addWidget(right, 1);
    return pair;
}

} // namespace

ComparisonsScreen::ComparisonsScreen(Link& link)
    : m_link(link)
    , m_policies(new UsablePolicies(link, this))
    , m_list(named(new RecordList<ListComparisons>(
                       link,
                       {{Tr::tr("Comparison"), 1,
                         [](const SavedComparison& saved) { return entryOfComparison(saved).spoken(); }}},
                       {}),
                   "comparisons", Tr::tr("Saved comparisons")))
    , m_new(new CommandAction(this, "newComparison", Tr::tr("New comparison…"), QKeySequence::New))
    , m_run(new CommandAction(this, "runAgain", Tr::tr("Run again"), Qt::CTRL | Qt::Key_R))
    , m_edit(new CommandAction(this, "editComparison", Tr::tr("Edit…"), Qt::CTRL | Qt::Key_E))
    , m_schedule(new CommandAction(this, "schedule", Tr::tr("Schedule…"), Qt::CTRL | Qt::Key_T))
    , m_remove(new CommandAction(this, "removeComparison", Tr::tr("Remove…"), QKeySequence::Delete))
    , m_heading(named(new PageHeader, "comparisonHeading", {}))
    , m_problem(named(new Banner, "comparisonProblem", {}))
    , m_ours(named(new Facts, "ourFacts", Tr::tr("Our inventory")))
    , m_theirs(named(new Facts, "theirFacts", Tr::tr("The supplier's prices")))
    , m_rules(named(new Facts, "ruleFacts", Tr::tr("How they are compared")))
    , m_timing(named(new Facts, "timingFacts", Tr::tr("When it runs")))
    , m_lastRun(styled(named(new QPushButton(Tr::tr("Open the last scheduled run")), "lastRun", {}),
                       ButtonLook::Link))
    , m_detail(makeDetail())
{
    new EntryDelegate(m_list, [this](int row) { return entryOfComparison(m_list->records()->at(row)); });
    m_list->setProperty("isVerbatim", true);
    auto* header = new PageHeader(Tr::tr("Comparisons"));
    header->add(m_new);
    setPanes({{stackOf({header, m_list}, 1), dp(340)}, {m_detail, 0}});
    setFocusProxy(m_list);
    offerInContextMenu(m_list, {m_run, m_edit, m_schedule, m_remove, nullptr, m_new});

    m_policies->govern(m_new, &PolicyView::mayCompare);
    connect(m_policies, &UsablePolicies::changed, this, &ComparisonsScreen::explainIfEmpty);
    connect(m_list, &RecordView::currentRecordChanged, this, &ComparisonsScreen::showCurrent);
    connect(m_new, &QAction::triggered, this, &ComparisonsScreen::compare);
    connect(m_run, &QAction::triggered, this, &ComparisonsScreen::runAgain);
    connect(m_schedule, &QAction::triggered, this, &ComparisonsScreen::schedule);
    connect(m_edit, &QAction::triggered, this, &ComparisonsScreen::edit);
    connect(m_remove, &QAction::triggered, this, &ComparisonsScreen::remove);
    connect(m_lastRun, &QPushButton::clicked, this,
            [this] { emit wanted({Place::Tasks, current().lastTask}); });
    explainIfEmpty();
    showCurrent();
}

QWidget* ComparisonsScreen::makeDetail()
{
    m_heading->add(overflowButton({m_remove}));
    m_heading->add(m_schedule);
    m_heading->add(m_edit);
    m_heading->addMain(m_run);
    QWidget* cards = columnOf(
        {m_problem,
         pairOfCards(cardOfFacts(m_ours->accessibleName(), {m_ours}),
                     cardOfFacts(m_theirs->accessibleName(), {m_theirs})),
         pairOfCards(cardOfFacts(m_rules->accessibleName(), {m_rules}),
                     cardOfFacts(m_timing->accessibleName(), {m_timing, rowOf({m_lastRun, nullptr})}))},
        12);
    QWidget* detail = stackOf({m_heading, scrollingColumn({cards})}, 1);
    detail->setProperty("isVerbatim", true);
    return detail;
}

void ComparisonsScreen::explainIfEmpty()
{
    const QString whyNot = m_policies->whyNone(&PolicyView::mayCompare);
    m_list->setIfEmpty(Tr::tr("No saved comparisons.") + ' '
                       + (whyNot.isEmpty()
                              ? Tr::tr("Hold your prices against a supplier's file or page, with no "
                                       "code. Give it a name, and it is kept here to run again.")
                              : whyNot));
    m_list->offerIfEmpty(Icon::Comparisons, whyNot.isEmpty() ? m_new : m_policies->remedy());
}

void ComparisonsScreen::showCurrent()
{
    const SavedComparison saved = current();
    const Comparison& comparison = saved.settings;
    m_detail->setHidden(saved.id.isEmpty());
    m_heading->display(saved.name, plainName(saved.policy) + " · " + entryOfComparison(saved).detail);
    const QString problem = saved.problem.isEmpty()
                                ? QString()
                                : Tr::tr("Its last scheduled run did not start. %1").arg(saved.problem);
    if (problem != m_problem->accessibleName())
        m_problem->display(problem, Tone::Bad);
    m_ours->display(factsOfSide(comparison.ours, comparison.quantity));
    m_theirs->display(factsOfSide(comparison.theirs));
    const QString tolerance = comparison.tolerances.join(", ");
    m_rules->display({{Tr::tr("Match"), waysToMatch().value(static_cast<qsizetype>(comparison.matching))},
                      {Tr::tr("Tolerance"), tolerance.isEmpty() ? Tr::tr("None") : tolerance},
                      {Tr::tr("Currency"), comparison.currency},
                      {Tr::tr("Report"), kindsOfReport().value(static_cast<qsizetype>(comparison.format))}});
    const QString needsFiles = comparison.needsNoFile()
                                   ? QString()
                                   : Tr::tr("It needs your files. To be scheduled, each table must be a page "
                                            "or a source in the policy.");
    m_timing->display(
        {{Tr::tr("Runs"), saved.every.isEmpty() ? Tr::tr("When you run it") : describeSchedule(saved)},
         {Tr::tr("Next"), parseTime(saved.next).map(describeTime).value_or(QString())},
         {Tr::tr("Why"), needsFiles}});
    m_lastRun->setHidden(saved.lastTask.isEmpty());

    const QString none = saved.id.isEmpty() ? Tr::tr("Choose a comparison first.") : "";
    m_remove->disableBecause(none);
    m_edit->disableBecause(none);
    m_run->disableBecause(m_isStarting ? Tr::tr("Its files are being sent.") : none);
    m_schedule->disableBecause(none.isEmpty() ? needsFiles : none);
}

void ComparisonsScreen::compare()
{
    auto* dialog = new NewTaskDialog(m_link, this, m_policies->forUse(&PolicyView::mayCompare),
                                     NewTaskDialog::Offering::OnlyComparisons);
    // It may have no name, and so no place here.
    connect(dialog, &StartDialog::started, this,
            [this](const TaskId& task) { emit wanted({Place::Tasks, task}); });
    dialog->open();
}

void ComparisonsScreen::sayStarted(const QString& name, const TaskId& task)
{
    emit notice(Tr::tr("Started “%1”.").arg(name), Tone::Good, Target{Place::Tasks, task});
}

void ComparisonsScreen::runAgain()
{
    const SavedComparison saved = current();
    m_isStarting = true;
    showCurrent();
    m_link.run(
        this, [saved](Client& client) { return startComparison(client, saved.settings, {}, saved.name); },
        [this, name = saved.name](const Result<TaskId>& task) {
            m_isStarting = false;
            showCurrent();
            if (task)
                sayStarted(name, *task);
            else
                emit notice(task.error().message, Tone::Bad);
        });
}

void ComparisonsScreen::edit()
{
    const SavedComparison saved = current();
    m_link.run(
        this,
        [settings = saved.settings](Client& client) {
            return client.ask(GetPolicy{settings.policy, settings.tenant});
        },
        [this, saved](const Result<PolicyView>& policy) {
            if (!policy) {
                emit notice(policy.error().message, Tone::Bad);
                return;
            }
            auto* dialog = new EditComparisonDialog(m_link, this, saved, *policy);
            connect(dialog, &StartDialog::started, this,
                    [this, name = saved.name](const TaskId& task) { sayStarted(name, task); });
            openAndTell(dialog);
        });
}

void ComparisonsScreen::schedule()
{
    openAndTell(new ScheduleDialog(m_link, this, current()));
}

void ComparisonsScreen::remove()
{
    const QString name = current().name;
    auto* dialog
        = new RequestDialog(m_link, this, Tr::tr("Remove “%1”?").arg(name), Tr::tr("Remove"),
                            Tr::tr("Its settings and its schedule will be forgotten. Its reports stay."));
    dialog->markAsGrave();
    connect(dialog, &WorkDialog::succeeded, this,
            [this, name] { emit notice(Tr::tr("Removed “%1”.").arg(name), Tone::Good); });
    dialog->ask(
        [name] { return [name](Client& client) { return doneIf(client.ask(RemoveComparison{name})); }; });
}

void ComparisonsScreen::openAndTell(WorkDialog* dialog)
{
    connect(dialog, &WorkDialog::succeeded, this, [this](const QString& sentence) {
        if (!sentence.isEmpty())
            emit notice(sentence, Tone::Good);
    });
    dialog->open();
}

} // namespace countersign::ui
