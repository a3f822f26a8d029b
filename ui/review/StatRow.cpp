#include "review/StatRow.h"

#include "base/Tr.h"
#include "base/Units.h"
#include "review/PassedChecks.h"
#include "theme/ButtonLook.h"
#include "widgets/Card.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"
#include "widgets/Paragraph.h"
#include "wording/StandingWords.h"

#include <QPushButton>
#include <QVBoxLayout>

namespace countersign::ui {

StatRow::StatRow()
    : m_proven(new StatCard("proof"))
    , m_needYou(new StatCard("needYou"))
    , m_money(new StatCard("atStake"))
    , m_checks(new StatCard("checksCard"))
    , m_cards(padded(rowOf({m_proven, m_needYou, m_money, m_checks}), {20, 0, 20, 10}))
    , m_passed(styled(named(new QPushButton, "passedChecks", {}), ButtonLook::Link))
    , m_line(
          padded(rowOf({new Chip(Tr::tr("Nothing found"), Tone::Good), m_passed, nullptr}), {20, 0, 20, 4}))
{
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(m_cards);
    column->addWidget(m_line);
    connect(m_proven, &StatCard::clicked, this, &StatRow::allRowsWanted);
    connect(m_needYou, &StatCard::clicked, this, &StatRow::openRowsWanted);
    connect(m_money, &StatCard::clicked, this, &StatRow::openRowsWanted);
    connect(m_checks, &StatCard::clicked, this, &StatRow::checksWanted);
    connect(m_passed, &QPushButton::clicked, this, &StatRow::checksWanted);
}

void StatRow::display(const ArtifactView& file, bool hasFindings, const std::optional<Stakes>& stakes)
{
    const qsizetype passed = passedChecksOf(file).size();
    const bool hasProof = orEmpty(file.proof).rows + orEmpty(file.proof).missing > 0;
    if (hasProof)
        fillCards(file, passed, stakes);
    // What holds a file comes before what was right with it.
    m_cards->setVisible(hasProof
                        && (file.state != ArtifactState::Quarantined || orEmpty(file.proof).isRefuted()));
    m_passed->setText(Tr::tr("%1 passed ›").arg(counted(passed, "check")));
    m_line->setVisible(!hasProof && !hasFindings && passed > 0);
}

void StatRow::fillCards(const ArtifactView& file, qsizetype passed, const std::optional<Stakes>& stakes)
{
    const ProofCounts proof = orEmpty(file.proof);
    const std::vector<ProvenField> fields = orEmpty(file.provenFields);
    QStringList evidence;
    for (const ProvenField& field : fields)
        evidence << (field.input.isEmpty() ? Tr::tr("sources") : field.input);
    evidence.removeDuplicates();
    m_proven->display(Tr::tr("%L1 of %L2 proven").arg(proof.proven).arg(proof.rows),
                      evidence.isEmpty() ? Tr::tr("by their evidence")
                                         : Tr::tr("by %1").arg(evidence.join(Tr::tr(" and "))),
                      proof.proven == 0   ? Tone::Warning
                      : proof.isRefuted() ? Tone::Plain
                                          : Tone::Good);

    const qint64 open = stakes ? stakes->needPerson : proof.unproven;
    if (proof.contradicted > 0)
        m_needYou->display(Tr::tr("%L1 contradicted").arg(proof.contradicted),
                           Tr::tr("the evidence says otherwise"), Tone::Bad);
    else if (open == 0)
        m_needYou->display(Tr::tr("%L1 unproven").arg(proof.unproven), Tr::tr("each has your decision"));
    else
        m_needYou->display(open == 1 ? Tr::tr("1 needs you") : Tr::tr("%L1 need you").arg(open),
                           open > proof.unproven ? Tr::tr("in doubt, or in one list only")
                           : open == 1           ? Tr::tr("nothing could confirm it")
                                                 : Tr::tr("nothing could confirm them"),
                           Tone::Warning);
    m_needYou->setVisible(proof.contradicted + proof.unproven + open > 0);

    const QString total = describeStake(orEmpty(stakes));
    m_money->display(total, describeChangesAtStake(orEmpty(stakes)));
    m_money->setVisible(!total.isEmpty());

    const QString others = Tr::tr("%1 passed ›");
    if (proof.missing > 0)
        m_checks->display(Tr::tr("%1 missing").arg(counted(proof.missing, "row")),
                          others.arg(counted(passed, "other check")), Tone::Bad);
    else if (orEmpty(file.checks).contains("proof.missing"))
        m_checks->display(Tr::tr("No row missing"), others.arg(counted(passed - 1, "other check")));
    else
        m_checks->display(Tr::tr("%1 passed").arg(counted(passed, "check")), Tr::tr("see which ›"));
}

} // namespace countersign::ui
