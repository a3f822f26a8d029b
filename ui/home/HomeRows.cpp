#include "home/HomeRows.h"

#include "api/Artifacts.h"
#include "api/Policies.h"
#include "base/Tr.h"
#include "deliveries/DeliveryWords.h"
#include "home/ToolChangeDialog.h"
#include "theme/Wording.h"
#include "widgets/RequestDialog.h"
#include "wording/PlainWords.h"

#include <QLineEdit>

namespace countersign::ui {

namespace {

/// What the button of something that needs a decision says. Nothing, for what has happened.
QString deedFor(const Matter& matter)
{
    if (matter.kind == MatterKind::Uncertain && !canBeLookedFor(orEmpty(matter.destination)))
        return Tr::tr("Settle");
    const QMap<MatterKind, QString> deeds{
        {MatterKind::Uncertain, Tr::tr("Look again")},     {MatterKind::Waiting, Tr::tr("Review")},
        {MatterKind::ReturnedToCaller, Tr::tr("See why")}, {MatterKind::Quarantined, Tr::tr("Inspect")},
        {MatterKind::AddressRequest, Tr::tr("Answer")},    {MatterKind::ExceptionRequest, Tr::tr("Answer")},
        {MatterKind::ToolChange, Tr::tr("Compare…")}};
    return deeds.value(matter.kind);
}

Place placeFor(const Link& link, MatterKind kind)
{
    static const QMap<MatterKind, Place> places{
        {MatterKind::Uncertain, Place::Sent},          {MatterKind::Delivery, Place::Sent},
        {MatterKind::Quarantined, Place::Quarantine},  {MatterKind::PolicyChange, Place::Policies},
        {MatterKind::AddressRequest, Place::Requests}, {MatterKind::ExceptionRequest, Place::Requests}};
    // Someone who reviews nothing can still read a file's story.
    return places.value(kind, link.holds(Role::Analyst) || link.holds(Role::Security) ? Place::Review
                                                                                      : Place::Audit);
}

StateWords outcomeOfMatter(const Matter& matter)
{
    switch (matter.kind) {
    case MatterKind::Delivery:
        return wordsFor(orEmpty(matter.state));
    case MatterKind::Returned:
        return {Tr::tr("Returned"), Tone::Muted};
    case MatterKind::Rejected:
        return {Tr::tr("Rejected"), Tone::Muted};
    case MatterKind::Released:
        return {Tr::tr("Released"), Tone::Muted};
    default:
        return matter.direction == Direction::Wider      ? StateWords{Tr::tr("Wider"), Tone::Warning}
               : matter.direction == Direction::Narrower ? StateWords{Tr::tr("Narrower"), Tone::Muted}
                                                         : StateWords();
    }
}

void proposeExceptionFor(Link& link, Screen* screen, const HeldCause& cause)
{
    auto* dialog = new RequestDialog(
        link, screen, Tr::tr("Propose an exception"), Tr::tr("Propose"),
        Tr::tr(
            "Every file that was held for “%1” this week was released. This asks the administrators for the "
            "narrowest exception that would have let the latest one through.")
            .arg(plainFinding(cause.code)));
    auto* reason = named(new QLineEdit, "reason", {});
    dialog->addRow(Tr::tr("Why it is safe"), reason);
    dialog->ask([=] {
        return [=, why = reason->text()](Client& client) -> Result<Done> {
            const ArtifactView file = TRY(client.ask(GetArtifact{orEmpty(cause.example)}));
            const auto found = std::ranges::find_if(file.findings, [&](const Finding& finding) {
                return finding.code == cause.code && finding.severity == Severity::Blocking;
            });
            if (found == file.findings.end())
                return fail(ErrorCode::Conflict, Tr::tr("That no longer holds the file back."));
            const AskView ask = TRY(client.ask(
                AskForException{file.id, found - file.findings.begin() + 1, digestOf(file.findings), why}));
            return Done{.then = [=] {
                emit screen->notice(Tr::tr("The administrators have been asked."), Tone::Good,
                                    Target{Place::Requests, ask.id});
            }};
        };
    });
}

void followMatter(Link& link, Screen* screen, const Matter& matter)
{
    if (matter.kind != MatterKind::ToolChange) {
        emit screen->wanted({placeFor(link, matter.kind), matter.id});
        return;
    }
    auto* dialog = new ToolChangeDialog(link, screen, matter.id);
    QObject::connect(dialog, &WorkDialog::succeeded, screen,
                     [screen](const QString& sentence) { emit screen->notice(sentence, Tone::Good); });
    dialog->open();
}

} // namespace

RowList::Entry rowForMatter(Link& link, Screen* screen, const Matter& matter)
{
    const QString deed = deedFor(matter);
    const StateWords outcome = outcomeOfMatter(matter);
    return {matter.id,
            describeMatter(matter, [&](const QString& name) { return link.displayName(name); }),
            outcome.words,
            outcome.tone,
            deed.isEmpty() ? Tr::tr("Open") : deed,
            ButtonLook::Small,
            [&link, screen, matter] { followMatter(link, screen, matter); }};
}

RowList::Entry rowForCause(Link& link, Screen* screen, const HeldCause& cause)
{
    RowList::Entry row{orEmpty(cause.example), describeCause(cause)};
    if (!cause.example)
        return row;
    if (cause.files > 1 && cause.count(Fate::Released) == cause.files && link.holds(Role::Security)) {
        row.button = Tr::tr("Propose an exception…");
        row.act = [&link, screen, cause] { proposeExceptionFor(link, screen, cause); };
    } else {
        const Target target{cause.count(Fate::Waiting) > 0 ? Place::Quarantine : Place::Review, row.id};
        row.button = Tr::tr("Open");
        row.act = [=] { emit screen->wanted(target); };
    }
    return row;
}

} // namespace countersign::ui
