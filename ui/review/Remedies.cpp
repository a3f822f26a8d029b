#include "review/Remedies.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "findings/CleanCopy.h"
#include "policies/ApplyDialog.h"
#include "policy/FindingException.h"
#include "policy/Pinning.h"
#include "quarantine/RedactDialog.h"
#include "review/ArtifactPane.h"
#include "review/CurrentFile.h"
#include "review/FindingsRail.h"
#include "theme/Wording.h"
#include "widgets/ReasonDialog.h"
#include "wording/PlainWords.h"

namespace countersign::ui {

Remedies::Remedies(Desk& desk)
    : QObject(&desk)
    , m_desk(desk)
{
    const auto objection = [this](const Review& review) { return objectionToCopying(review); };
    m_copy = desk.addCommand("cleanCopy", Tr::tr("Make a clean copy"), Qt::CTRL | Qt::ALT | Qt::Key_C,
                             objection, [this](const Review&) { makeCopy({}); });
    m_redact = desk.addCommand("redact", Tr::tr("Redact…"), Qt::CTRL | Qt::SHIFT | Qt::Key_K, objection,
                               [this](const Review& review) { redact(review.artifact); });

    const FindingsRail* rail = desk.pane()->rail();
    connect(rail, &FindingsRail::removalWanted, this, [this](qint64 finding) { makeCopy({{finding}}); });
    connect(rail, &FindingsRail::exceptionWanted, this, &Remedies::proposeException);
    connect(rail, &FindingsRail::pinWanted, this, &Remedies::pin);
    connect(rail, &FindingsRail::stopWanted, this, &Remedies::stopChecking);
}

const ArtifactView* Remedies::file() const
{
    return m_desk.current()->objection().isEmpty() ? &m_desk.current()->review()->artifact : nullptr;
}

QString Remedies::objectionToCopying(const Review& review) const
{
    if (review.copyRefusal)
        return review.copyRefusal->message;
    if (!canBeCopied(review.artifact.mediaType))
        return Tr::tr("No copy can be made of a file of this type.");
    return m_isCopying ? Tr::tr("A copy is being made.") : QString();
}

void Remedies::makeCopy(const Omissions& omissions)
{
    if (!file() || !m_copy->isEnabled())
        return;
    const ArtifactView original = *file();
    const QString name = visible(original.name);
    m_isCopying = true;
    m_desk.updateCommands();
    emit m_desk.notice(Tr::tr("Making a copy of %1…").arg(name), Tone::Plain);
    m_desk.link().run(
        this,
        [original, omissions](Client& client) { return countersign::redact(client, original, omissions); },
        [this, name](const Result<ArtifactView>& copy) {
            m_isCopying = false;
            announceCopy(name, copy);
        });
}

void Remedies::redact(const ArtifactView& original)
{
    auto* dialog = new RedactDialog(m_desk.link(), &m_desk, original);
    connect(dialog, &RedactDialog::copied, this,
            [this, name = visible(original.name)](const ArtifactView& copy) { announceCopy(name, copy); });
    dialog->open();
}

void Remedies::announceCopy(const QString& name, const Result<ArtifactView>& copy)
{
    m_desk.current()->fetch();
    if (!copy)
        emit m_desk.notice(visible(copy.error().message), Tone::Bad);
    else if (copy->state == ArtifactState::Quarantined)
        emit m_desk.notice(Tr::tr("The copy of %1 is quarantined too, for: %2.")
                               .arg(name, visible(plainFindings(blockingCodesOf(copy->findings)).toLower())),
                           Tone::Warning, Target{Place::Quarantine, copy->id});
    else if (copy->state == ArtifactState::Candidate)
        emit m_desk.notice(Tr::tr("The copy of %1 passed its checks, and waits in Review.").arg(name),
                           Tone::Good, Target{Place::Review, copy->id});
    else
        emit m_desk.notice(Tr::tr("That copy of %1 was %2 already.").arg(name, nameOfState(copy->state)),
                           Tone::Plain, Target{Place::Review, copy->id});
}

void Remedies::proposeException(qint64 finding)
{
    if (!file())
        return;
    const ArtifactView& artifact = *file();
    const auto exception = findingNumbered(artifact.findings, finding).and_then([&](const Finding& found) {
        return FindingException::covering(found, artifact.inspection());
    });
    if (!exception)
        return;
    const auto ask = [id = artifact.id, finding,
                      listed = digestOf(artifact.findings)](Client& client, const QString& reason) {
        return doneIf(client.ask(AskForException{id, finding, listed, reason}));
    };

    auto* dialog = new ReasonDialog(
        m_desk.link(), &m_desk, Tr::tr("Propose an exception"),
        Tr::tr("This asks the administrators to make this only a warning, for such files under “%2”: %1. "
               "They see these words and your reason, but not the file, which stays as it is.")
            .arg(visible(exception->describe()), artifact.policy),
        ask, {Tr::tr("The receiver expects this content"), Tr::tr("It is a false alarm there")});
    dialog->leaveUnsigned(Tr::tr("Propose"), Tr::tr("Shown to the administrators"));
    connect(dialog, &WorkDialog::succeeded, this, [this] {
        emit m_desk.notice(Tr::tr("Your proposal waits in Requests, for an administrator."), Tone::Plain,
                           Target{Place::Requests});
    });
    dialog->open();
}

void Remedies::pin(const ProvenField& field)
{
    if (!file())
        return;
    const auto edit = [artifact = *file(), field](Client& client) -> Result<PolicyView> {
        PolicyView policy = TRY(client.ask(GetPolicy{artifact.policy, artifact.tenant}));
        policy.text = TRY(withFieldPinned(orEmpty(policy.text), artifact.name, field));
        return policy;
    };
    m_desk.link().run(this, edit, [this](const Result<PolicyView>& edited) {
        if (!edited) {
            emit m_desk.notice(visible(edited.error().message), Tone::Bad);
            return;
        }
        auto* dialog = new ApplyDialog(m_desk.link(), &m_desk, Tr::tr("Pin the field"), orEmpty(edited->text),
                                       edited->version);
        connect(dialog, &WorkDialog::succeeded, this,
                [this](const QString& sentence) { emit m_desk.notice(sentence, Tone::Good); });
        dialog->open();
    });
}

void Remedies::stopChecking()
{
    if (!file())
        return;
    m_desk.link().run(
        this, [id = file()->id](Client& client) { return client.ask(StopCheck{id}); },
        [this](const Result<ArtifactView>& stopped) {
            if (stopped)
                emit m_desk.notice(Tr::tr("You stopped the checks, so the file is quarantined."), Tone::Plain,
                                   Target{Place::Quarantine, stopped->id});
            else
                emit m_desk.notice(stopped.error().message, Tone::Bad);
        });
}

} // namespace countersign::ui
