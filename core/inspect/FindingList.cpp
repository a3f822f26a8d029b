#include "inspect/FindingList.h"

#include "base/Units.h"

namespace countersign {

Findings FindingList::finish() const
{
    constexpr qsizetype kMaxExcerptChars = 80;
    Findings all = m_findings;
    for (Finding& finding : all) {
        if (finding.excerpt.size() > kMaxExcerptChars)
            finding.excerpt = finding.excerpt.left(kMaxExcerptChars) + u'…';
    }
    for (auto count = m_counts.begin(); count != m_counts.end(); ++count) {
        if (*count > kMaxPerCode)
            all.push_back(
                {.code = count.key(),
                 .where = "the rest of the file",
                 .message
                 = QString("The same was found in %1.").arg(counted(*count - kMaxPerCode, "more place"))});
    }
    return all;
}

} // namespace countersign
