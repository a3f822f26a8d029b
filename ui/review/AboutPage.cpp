#include "review/AboutPage.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "review/PassedChecks.h"
#include "theme/Wording.h"
#include "widgets/Card.h"
#include "widgets/Facts.h"
#include "widgets/Layouts.h"
#include "widgets/Paragraph.h"
#include "wording/PlainWords.h"

#include <QVBoxLayout>

#include <algorithm>

namespace countersign::ui {
namespace {

QString describeDecision(const Link& link, const DecisionView& decision)
{
    return Tr::tr("%1, by %2 on %3. %4")
        .arg(describeTerms({nameOf(decision.action)}), link.fullName(decision.signer),
             describeTime(decision.time), decision.reason);
}

QString describeSources(const ArtifactView& artifact)
{
    if (artifact.sources.empty())
        return {};
    QStringList parts{counted(artifact.sourceCount, "request")};
    for (const StepState state : {StepState::Refused, StepState::Failed, StepState::Withheld}) {
        if (const auto count = std::ranges::count(artifact.sources, state, &SourceView::state))
            parts << QString("%L1 %2").arg(count).arg(nameOfState(state));
    }
    return parts.join(", ");
}

Facts::List factsOfReview(const Link& link, const Review& review)
{
    const ArtifactView& artifact = review.artifact;
    const QMap<Shares, QString> shared{{Shares::Nothing, Tr::tr("Nothing")},
                                       {Shares::Output, Tr::tr("What it printed")},
                                       {Shares::Files, Tr::tr("What it printed, and its files")}};
    Facts::List facts;
    for (const DecisionView& decision : orEmpty(artifact.decisions))
        facts.emplace_back(Tr::tr("Signed"), describeDecision(link, decision));
    for (const AncestorView& ancestor : orEmpty(artifact.lineage))
        facts.emplace_back(Tr::tr("Made from"), Tr::tr("%1, an approved file that is %2 (%3)")
                                                    .arg(visible(ancestor.name),
                                                         nameOf(ancestor.classification), ancestor.artifact));
    facts.emplace_back(Tr::tr("Meant for"), orEmpty(artifact.askedEffect));
    facts.emplace_back(Tr::tr("Supersedes"), orEmpty(artifact.supersedes));
    facts.emplace_back(Tr::tr("Superseded by"), orEmpty(artifact.supersededBy));
    facts.emplace_back(Tr::tr("Copy of"), orEmpty(artifact.original));
    facts.emplace_back(Tr::tr("Proposed from"), orEmpty(artifact.report));
    for (const CopyView& copy : orEmpty(artifact.cleanCopies))
        facts.emplace_back(Tr::tr("Clean copy"), copy.id + ", " + nameOfState(copy.state));
    for (const DecisionView& decision : review.decisionsOnSameBytes)
        facts.emplace_back(Tr::tr("Same bytes"), describeDecision(link, decision));
    facts.insert(
        facts.end(),
        {{Tr::tr("Purpose"), orEmpty(artifact.purpose)},
         {Tr::tr("Sources"), describeSources(artifact)},
         {artifact.report      ? Tr::tr("Proposed by")
          : artifact.submitted ? Tr::tr("Submitted by")
                               : Tr::tr("Requester"),
          link.fullName(artifact.requester)},
         {Tr::tr("Policy"),
          Tr::tr("%1, version %2").arg(artifact.policy, QString::number(orEmpty(artifact.policyVersion)))},
         {Tr::tr("Tenant"), artifact.tenant},
         {Tr::tr("Class"), describeTerms({nameOf(artifact.classification)})},
         {Tr::tr("Shared back"), artifact.submitted     ? QString()
                                 : artifact.differences ? Tr::tr("Only a rehearsal, on made-up data")
                                                        : shared.value(orEmpty(artifact.shares))},
         {Tr::tr("Made"), describeTime(artifact.created)},
         {Tr::tr("Kept until"), artifact.heldBy ? Tr::tr("Kept from erasure, by %1").arg(*artifact.heldBy)
                                                : describeTime(artifact.expires)},
         {Tr::tr("Type"), plainType(artifact.mediaType)},
         {Tr::tr("Size"), describeSize(artifact.size)},
         {Tr::tr("Saved as"), orEmpty(artifact.savedAs)},
         {Tr::tr("Task id"), artifact.task},
         {Tr::tr("File id"), artifact.id},
         {Tr::tr("SHA-256"), artifact.sha256.hex()}});
    return facts;
}

} // namespace

AboutPage::AboutPage(const Link& link)
    : m_link(link)
    , m_facts(named(new Facts, "facts", Tr::tr("About this file")))
    , m_passed(named(new Paragraph, "passed", Tr::tr("Checks that passed")))
    , m_notes(named(new Paragraph, "checkNotes", Tr::tr("Notes on the checks")))
{
    setProperty("isVerbatim", true);
    auto* file = new Card(Tr::tr("This file"));
    file->body()->addWidget(m_facts);
    auto* checks = new Card(Tr::tr("Checks that passed"));
    checks->body()->addWidget(m_passed);
    checks->body()->addWidget(m_notes);
    QWidget* area = scrollingColumn({file, checks});
    area->setFocusPolicy(Qt::TabFocus);
    area->setAccessibleName(m_facts->accessibleName());
    setFocusProxy(area);
    (new QVBoxLayout(this))->addWidget(area);
    padded(this, {});
}

void AboutPage::display(const Review& review)
{
    m_review = review;
    if (isVisible())
        fill();
}

void AboutPage::showEvent(QShowEvent* event)
{
    QWidget::showEvent(event);
    fill();
}

void AboutPage::fill()
{
    m_facts->display(factsOfReview(m_link, m_review));
    QStringList passed = passedChecksOf(m_review.artifact);
    for (QString& check : passed)
        check = marked(Tone::Good, check);
    m_passed->display(passed.isEmpty() ? Tr::tr("None.") : passed.join('\n'));
    const Inspection inspection = m_review.artifact.inspection();
    QStringList notes = QStringList(inspection.describeScan()) + inspection.notes;
    for (QString& note : notes)
        note = visible(note);
    m_notes->display(notes.join('\n').trimmed(), Tone::Muted);
}

} // namespace countersign::ui
