#include "home/GettingStarted.h"

#include "base/Tr.h"
#include "operations/Sample.h"
#include "operations/Starters.h"
#include "widgets/PathField.h"
#include "widgets/RequestDialog.h"
#include "wording/PlainWords.h"

#include <QDir>
#include <QHideEvent>
#include <QPushButton>
#include <QVBoxLayout>

namespace countersign::ui {

namespace {

constexpr const char* kGuideKey = "gettingStarted";
constexpr const char* kGuideBegun = "begun";
constexpr const char* kGuideOver = "over";

} // namespace

GettingStarted::GettingStarted(Link& link, Screen* screen)
    : GettingStarted(link, screen,
                     named(new QPushButton(Tr::tr("Hide")), "hideGettingStarted", Tr::tr("Hide these steps")))
{
}

GettingStarted::GettingStarted(Link& link, Screen* screen, QPushButton* dismiss)
    : Card(Tr::tr("Send your first file"), styled(dismiss, ButtonLook::Link))
    , m_link(link)
    , m_screen(screen)
    , m_steps(new RowList("step"))
{
    setObjectName("gettingStarted");
    body()->addWidget(m_steps);
    hide();
    connect(dismiss, &QPushButton::clicked, this, [this] {
        m_link.preferences().setValue(kGuideKey, kGuideOver);
        hide();
    });
}

void GettingStarted::display(const Overview& overview)
{
    const QString stage = m_link.preferences().value(kGuideKey).toString();
    const bool isWanted
        = m_link.holds(Role::Analyst) && (stage == kGuideBegun || (stage.isEmpty() && !overview.lastArrival));
    if (isWanted && stage.isEmpty())
        m_link.preferences().setValue(kGuideKey, kGuideBegun);
    m_isFinished = isWanted && overview.lastArrival;
    m_steps->display(isWanted ? stepsOf(overview) : std::vector<RowList::Entry>());
    setVisible(isWanted);
}

QWidget* GettingStarted::nextStep() const
{
    const auto buttons = isHidden() ? QList<QPushButton*>() : m_steps->findChildren<QPushButton*>();
    const auto filled = std::ranges::find(buttons, ButtonLook::Filled, lookOf);
    return filled == buttons.end() ? nullptr : *filled;
}

void GettingStarted::hideEvent(QHideEvent* event)
{
    if (m_isFinished && !event->spontaneous())
        m_link.preferences().setValue(kGuideKey, kGuideOver);
}

std::vector<RowList::Entry> GettingStarted::stepsOf(const Overview& overview)
{
    RowList::Entry make{.words = {Tr::tr("Have an agent make a report"),
                                  Tr::tr("You approve what agents and colleagues ask for. A sample agent can "
                                         "make you something to practise on.")}};
    RowList::Entry sign{.words = {Tr::tr("Review it, and sign"),
                                  Tr::tr("Nothing leaves until a person has seen it and signed for it.")}};
    RowList::Entry arrive{.words
                          = {Tr::tr("See it arrive"),
                             Tr::tr("Countersign sends exactly what you signed, and keeps a receipt.")}};
    const auto tick = [](RowList::Entry& step) {
        step.chip = Tr::tr("Done");
        step.tone = Tone::Good;
    };
    const auto offer = [](RowList::Entry& step, const QString& text, std::function<void()> act) {
        step.button = text;
        step.look = ButtonLook::Filled;
        step.act = std::move(act);
    };
    const bool hasSample = !sampleTenant().isEmpty();
    if (!hasSample)
        make.words
            = {Tr::tr("Get a file to review"),
               Tr::tr("What agents and colleagues ask to send will wait for you here, and in Review.")};

    const auto waiting = std::ranges::find(overview.decisions, MatterKind::Waiting, &Matter::kind);
    if (overview.hasSigned || overview.lastArrival) {
        tick(make);
        tick(sign);
    } else if (waiting != overview.decisions.end()) {
        tick(make);
        sign.id = waiting->id;
        offer(sign, Tr::tr("Review"), goTo({Place::Review, sign.id}));
    } else if (hasSample) {
        offer(make, Tr::tr("Run the sample…"), [this] { offerSample(); });
    }
    if (!overview.lastArrival) {
        if (overview.hasSigned)
            offer(arrive, Tr::tr("Follow it"), goTo({Place::Sent}));
        return {make, sign, arrive};
    }

    tick(arrive);
    arrive.words.detail
        = Tr::tr("It is at %1").arg(plainDestination(orEmpty(overview.lastArrival->destination)));
    if (!m_link.holds(Role::Admin))
        return {make, sign, arrive};
    RowList::Entry next{.words = {Tr::tr("Next, add an agent of your own"),
                                  Tr::tr("Any program that speaks MCP can be one. Its files reach you in the "
                                         "same way.")}};
    offer(next, Tr::tr("Add an agent…"), goTo({Place::People, {}, "addAgent"}));
    return {make, sign, arrive, next};
}

std::function<void()> GettingStarted::goTo(const Target& target) const
{
    return [screen = m_screen, target] { emit screen->wanted(target); };
}

QString GettingStarted::sampleTenant() const
{
    // In a team, the operator decides which folders can be used.
    for (const QString& tenant : m_link.home().remote() ? QStringList() : m_link.tenantsAs(Role::Admin)) {
        if (m_link.tenantsAs(Role::Analyst).contains(tenant))
            return tenant;
    }
    return {};
}

void GettingStarted::offerSample()
{
    auto* dialog = new RequestDialog(
        m_link, m_screen, Tr::tr("Run the sample"), Tr::tr("Run"),
        Tr::tr(
            "A sample agent sums a few invented costs in a sandbox, and its report waits for you. This adds "
            "the policy “Sample report”. The agent is removed again when it has finished."));
    auto* folder
        = new PathField(PathField::Kind::Folder, "folder", Tr::tr("the folder for approved files"), {});
    folder->setPath(Preferences(m_link.home()).usualInbox());
    dialog->addRow(Tr::tr("Once signed, send it to"), folder);
    dialog->ask([folder, tenant = sampleTenant(), screen = m_screen] {
        return [=, path = QDir::cleanPath(folder->path())](Client& client) -> Result<Done> {
            const ArtifactView report = TRY(runSample(client, tenant, path));
            const bool isReady = report.state == ArtifactState::Candidate;
            return Done{.then = [=] {
                emit screen->notice(isReady ? Tr::tr("The sample report waits for you.")
                                            : Tr::tr("The sample report did not pass its checks."),
                                    isReady ? Tone::Good : Tone::Warning,
                                    Target{isReady ? Place::Review : Place::Quarantine, report.id});
            }};
        };
    });
}

} // namespace countersign::ui
