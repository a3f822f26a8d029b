#include "inspect/compare/ComparisonCount.h"

#include "inspect/proof/Verdicts.h"

namespace countersign {

ComparisonCount::ComparisonCount(const ContentRule& rule, const Layout& layout)
    : m_plan(rule.comparison)
    , m_status(layout.find({reportColumn::kStatus, {}}))
{
}

void ComparisonCount::addRow(const Record& record)
{
    if (!m_plan)
        return;
    const Status status = m_status.size() == 1 ? m_statuses.read(record[m_status.front()]) : Status::Other;
    m_verdicts.push_back(status == Status::Duplicate                               ? RowVerdict::Ambiguous
                         : status == Status::Unresolved || status == Status::Other ? RowVerdict::NoValue
                                                                                   : RowVerdict::Proven);
}

void ComparisonCount::finish(Inspection& inspection, FindingList& findings) const
{
    if (!m_plan)
        return;
    ProofCounts counts;
    for (const RowVerdict verdict : m_verdicts)
        counts.add(verdict);
    if (const auto first
        = std::ranges::find_if(m_verdicts, [](RowVerdict each) { return each != RowVerdict::Proven; });
        first != m_verdicts.end())
        findings.add(
            "proof.unproven",
            [&] {
                return Finding{
                    .where = QString("row %1 under the header").arg(first - m_verdicts.begin() + 1),
                    .message = QString("%1 unresolved or listed twice. Each says why.")
                                   .arg(counts.unproven == 1 ? "1 row is"
                                                             : QString("%L1 rows are").arg(counts.unproven)),
                    .row = first - m_verdicts.begin()};
            },
            Severity::Warning);

    const QStringList ours = m_plan->ours.namesAt(m_plan->ours.values);
    const QStringList theirs = m_plan->theirs.namesAt(m_plan->theirs.values);
    findings.add(
        "proof.field",
        [&] {
            return Finding{
                .where = kWholeFile,
                .message
                = QString("Countersign itself read “%1” from the inventory and “%2” from the supplier.")
                      .arg(ours.join("”, “"), theirs.join("”, “"))};
        },
        Severity::Info);
    inspection.proof = counts;
    inspection.provenFields = {{reportColumn::kOurs, m_plan->ours.input, {ours.front()}},
                               {reportColumn::kTheirs, {}, {theirs.front()}}};
    keepVerdicts(inspection.index, 0, m_verdicts);
}

} // namespace countersign
