#pragma once

#include "findings/Finding.h"

#include <QMap>

namespace countersign {

/// Keeps the first few findings of each code and counts the rest, so that a wholly bad file takes no more
/// memory than a good one.
class FindingList {
public:
    static constexpr qint64 kMaxPerCode = 20;

    /// `describe` gives the finding's place and words, and is called only if they will be kept.
    template <class Describe>
    void add(const QString& code, Describe describe)
    {
        if (++m_counts[code] > kMaxPerCode)
            return;
        m_findings.push_back(describe());
        m_findings.back().code = code;
    }

    Findings finish() const;

private:
    Findings m_findings;
    QMap<QString, qint64> m_counts;
};

} // namespace countersign
