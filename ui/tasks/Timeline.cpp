#include "tasks/Timeline.h"

#include "base/Limits.h"
#include "base/Text.h"
#include "base/Units.h"
#include "preview/Preview.h"
#include "tasks/AskForAddress.h"
#include "tasks/MoreFacts.h"
#include "theme/Wording.h"
#include "widgets/Card.h"
#include "widgets/Clipboard.h"
#include "widgets/EmptyState.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"
#include "widgets/PageHeader.h"
#include "widgets/Screen.h"
#include "widgets/TextView.h"
#include "wording/PlainWords.h"

#include <QAction>
#include <QHBoxLayout>
#include <QSplitter>
#include <QStackedWidget>

namespace countersign::ui {

namespace {

QString nameOfStep(const StepView& step)
{
    static const QMap<QString, QString> calls{
        {"text", Tr::tr("Read text")},   {"html", Tr::tr("Read HTML")},     {"tables", Tr::tr("Read tables")},
        {"links", Tr::tr("Read links")}, {"values", Tr::tr("Read values")}, {"enter", Tr::tr("Press Enter")},
        {"javascript", "JavaScript"},    {"automate", Tr::tr("DevTools")}};
    const QString action = step.action.value_or(nameOf(step.kind));
    if (step.kind == StepKind::File && step.action)
        return Tr::tr("%1 file").arg(capitalised(action));
    if (step.kind == StepKind::Download)
        return "   " + Tr::tr("Download");
    if (step.kind == StepKind::Request)
        return "   " + (action == "GET" ? Tr::tr("Fetch") : step.action.value_or(Tr::tr("Request")));
    return calls.value(action, capitalised(action));
}

StateWords outcomeOfStep(const StepView& step)
{
    constexpr qint64 kFirstErrorStatus = 400;
    if (step.state != StepState::Done)
        return wordsFor(step.state);
    if (step.status >= kFirstErrorStatus)
        return {Tr::tr("Error %1").arg(step.status), Tone::Warning};
    return {wordsFor(step.state).words, Tone::Muted};
}

RecordModel<ListSteps>::Columns columnsOfSteps()
{
    return {{Tr::tr("Step"), 11, nameOfStep},
            {Tr::tr("Outcome"), 11,
             [](const StepView& step) { return marked(outcomeOfStep(step).tone, outcomeOfStep(step).words); },
             [](const StepView& step) { return outcomeOfStep(step).tone; }},
            {Tr::tr("What"), 20, &StepView::target}};
}

QWidget* underHeading(const QString& words, TextView* text)
{
    text->document()->setDocumentMargin(0);
    return padded(columnOf({sectionLabel(words), text}, 4), {20, 12, 8, 0});
}

} // namespace

Timeline::Timeline(Link& link)
    : m_link(link)
    , m_steps(named(new RecordList<ListSteps>(
                        link, columnsOfSteps(),
                        Tr::tr("No steps. This task has opened no page, and has asked for no address.")),
                    "steps", Tr::tr("The task's steps")))
    , m_refusal(new RefusalOffer(link))
    , m_facts(named(new Facts, "stepFacts", Tr::tr("About this step")))
    , m_details(new MoreFacts("stepDetails"))
    , m_nothingKept(named(new EmptyState, "nothingKept", Tr::tr("What this step kept")))
    , m_preview(new Preview(link))
    , m_code(new TextView("stepCode", Tr::tr("The code of this call")))
    , m_printed(new TextView("stepPrinted", Tr::tr("What this call printed")))
    , m_outcome(new QStackedWidget)
    , m_about(new QStackedWidget)
    , m_ask(new QAction(Tr::tr("Ask for this address…"), this))
{
    m_about->addWidget(scrollingColumn({m_facts, m_details}));
    m_about->addWidget(underHeading(Tr::tr("Its code"), m_code));
    m_outcome->addWidget(m_nothingKept);
    m_outcome->addWidget(m_preview);
    m_outcome->addWidget(underHeading(Tr::tr("What it printed"), m_printed));
    auto* sides = new QWidget;
    auto* row = new QHBoxLayout(sides);
    row->setContentsMargins({});
    row->setSpacing(0);
    m_outcome->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    row->addWidget(m_about, 2);
    row->addWidget(divider(Qt::Vertical));
    row->addWidget(m_outcome, 3);
    m_refusal->setContentsMargins(dp(20), dp(12), dp(20), dp(12));
    m_chosen = stackOf({m_refusal, sides}, 1);

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(m_steps);
    splitter->addWidget(m_chosen);
    splitter->setSizes({dp(270), dp(400)});
    (new QHBoxLayout(this))->addWidget(splitter);
    layout()->setContentsMargins({});
    setFocusProxy(m_steps);
    setProperty("isVerbatim", true); // Addresses, code and pages are as the task had them.

    auto* copy = new QAction(Tr::tr("Copy its address or target"), this);
    connect(copy, &QAction::triggered, this,
            [this] { copyCells({QStringList{orEmpty(m_steps->current()).target}}); });
    m_ask->setToolTip(Tr::tr("This is for an address that was refused."));
    connect(m_ask, &QAction::triggered, m_refusal, &Banner::clicked);
    offerInContextMenu(m_steps, {copy, m_ask});
    m_steps->offerIfEmpty(Icon::Story);
    connect(m_steps, &RecordView::currentRecordChanged, this, &Timeline::fetchStep);
    follow({});
    display({});
}

void Timeline::follow(const TaskId& taskId)
{
    m_steps->records()->setRequest(taskId.isEmpty() ? std::nullopt : std::optional(ListSteps{taskId}));
}

void Timeline::fetchStep()
{
    const StepView listed = orEmpty(m_steps->current());
    if (std::exchange(m_stepId, listed.id) == listed.id)
        return; // A step never changes.
    m_job.request_stop();
    display(listed);
    if (!listed.id.isEmpty())
        m_job = m_link.run(
            this, [id = m_stepId](Client& client) { return fetchWholeStep(client, id); },
            [this](const Result<StepView>& step) {
                if (step) {
                    display(*step);
                    return;
                }
                m_nothingKept->display(Tr::tr("This could not be loaded"), step.error().message);
                m_nothingKept->offer(Tr::tr("Try again"), [this] {
                    m_stepId.clear();
                    fetchStep();
                });
            });
}

void Timeline::display(const StepView& step)
{
    m_chosen->setHidden(step.id.isEmpty());
    displayFacts(step);
    const auto refused = RefusedAddress::of(step);
    m_refusal->offer(refused);
    m_ask->setEnabled(refused.has_value());

    const bool hasCode = step.kind == StepKind::Job && !orEmpty(step.sent).isEmpty();
    m_code->display(orEmpty(step.sent), {});
    m_printed->display(orEmpty(step.detail), Tr::tr("It printed nothing."));
    m_about->setCurrentIndex(hasCode ? 1 : 0);
    if (step.outline)
        m_preview->display(step);
    m_outcome->setCurrentIndex(step.outline ? 1 : hasCode && !step.size ? 2 : 0);
    m_nothingKept->offer({}, {});
    m_nothingKept->display({}, orEmpty(step.viewable) ? Tr::tr("Loading…")
                               : step.size || !step.action
                                   ? Tr::tr("Only this task's reviewers see what it fetched.")
                                   : Tr::tr("Nothing was kept of this step."));
}

void Timeline::displayFacts(const StepView& step)
{
    const bool isJob = step.kind == StepKind::Job;
    const bool isAddress = step.kind == StepKind::Request || step.kind == StepKind::Download;
    const QString why = isJob ? QString() : orEmpty(step.detail);
    // A refusal is worded for whoever writes policies or code, and the strip or the findings say it plainly.
    const bool isRefusal = RefusedAddress::of(step) || !orEmpty(step.findings).empty();
    Facts::List facts{
        {isAddress ? Tr::tr("Address") : Tr::tr("Target"), isJob ? QString() : step.target},
        {Tr::tr("Why"), isRefusal ? QString() : why},
        {step.kind == StepKind::Call ? Tr::tr("Page") : Tr::tr("Leads to"),
         step.location == step.target ? QString() : orEmpty(step.location)},
        {Tr::tr("When"), capitalised(plainMoment(step.time))},
        {Tr::tr("Kept"), step.size ? orEmpty(step.name) + ", " + describeSize(*step.size) : QString()}};
    for (const Finding& finding : orEmpty(step.findings))
        facts.emplace_back(Tr::tr("Found"), capitalised(finding.where) + ": " + finding.message);
    m_facts->display(facts);
    m_details->display(
        {{Tr::tr("Why"), isRefusal ? why : QString()},
         {Tr::tr("Status"), step.status > 0 ? QString::number(step.status) : QString()},
         {Tr::tr("Time"), describeTime(step.time)},
         {Tr::tr("SHA-256"), encode(step.sha256).toString()},
         {Tr::tr("Request"),
          isJob ? QString() : orEmpty(step.sent).trimmed().replace('\n', " · ").left(2 * kKiB)},
         {Tr::tr("Id"), step.id}});
}

} // namespace countersign::ui
