#include "inspect/FindingList.h"

#include "base/Units.h"
#include "inspect/leaks/Secrets.h"

namespace countersign {

Finding FindingList::placed(Finding finding) const
{
    constexpr qsizetype kMaxExcerptChars = 120;
    // Findings are stored and shown more widely than a live key should be.
    if (secretIn(finding.excerpt.toStdString()))
        finding.excerpt.clear();
    // Quoting is all that a finding for information does.
    if (const qsizetype most = finding.severity == Severity::Info ? 4 * kMaxExcerptChars : kMaxExcerptChars;
        finding.excerpt.size() > most)
        finding.excerpt = finding.excerpt.left(most - 1) + u'…';
    if (finding.where.isEmpty() && !m_sheet && m_members.empty())
        finding.where = kWholeFile;
    if (m_sheet) {
        const QString within
            = finding.where.isEmpty() ? QString() : ", " + finding.where.replace("line ", "row ");
        finding.where = QString("sheet \"%1\"%2").arg(m_sheet->first.left(kMaxExcerptChars), within);
        finding.table = m_sheet->second;
    }
    if (!m_members.empty()) {
        QStringList path;
        for (const auto& [name, index] : m_members)
            path.append(name.right(kMaxExcerptChars));
        const QString within = finding.where == kWholeFile ? QString() : ", " + finding.where;
        finding.where = QString("member \"%1\"%2").arg(path.join(" › ").right(2 * kMaxExcerptChars), within);
        finding.member = m_members.back().second;
    }
    return finding;
}

bool FindingList::keep(const QString& code, Severity severity, const Finding& found)
{
    Finding finding = found;
    finding.code = code;
    finding.severity = severity;
    finding = placed(finding);
    const auto isSame = [&](const Finding& kept) {
        return code.startsWith("leak.") ? std::tie(kept.code, kept.where, kept.message)
                                              == std::tie(code, finding.where, finding.message)
                                        : kept == finding;
    };
    if (std::ranges::any_of(m_findings, isSame))
        return false;
    m_findings.push_back(finding);
    return true;
}

FindingList FindingList::branch() const
{
    FindingList other;
    other.m_branchedAt = std::ssize(m_findings);
    other.m_members = m_members;
    other.m_sheet = m_sheet;
    other.m_counts = m_counts;
    return other;
}

void FindingList::merge(const FindingList& branch)
{
    const auto first = m_findings.insert(m_findings.begin() + branch.m_branchedAt, branch.m_findings.begin(),
                                         branch.m_findings.end());
    std::ranges::stable_sort(first, m_findings.end(), {}, &Finding::row);
    for (const auto& [kind, count] : branch.m_counts)
        m_counts[kind] = std::max(m_counts[kind], count);
}

Findings FindingList::finish() const
{
    Findings all = m_findings;
    for (const auto& [kind, count] : m_counts) {
        if (count > kMaxPerCode)
            all.push_back(
                {kind.first, kind.second, "the rest of the file",
                 QString("The same was found in %1.").arg(counted(count - kMaxPerCode, "more place"))});
    }
    // What holds the file back comes first, and malware before the rest.
    std::ranges::stable_partition(all, [](const Finding& finding) { return finding.code == "malware"; });
    Findings ordered;
    for (const Severity severity : {Severity::Blocking, Severity::Warning, Severity::Info})
        std::ranges::copy_if(all, std::back_inserter(ordered),
                             [=](const Finding& finding) { return finding.severity == severity; });
    return ordered;
}

} // namespace countersign
