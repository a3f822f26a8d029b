#pragma once

#include "findings/Finding.h"

#include <QScopeGuard>

#include <map>

namespace countersign {

/// Keeps the first few findings of each code and counts the rest, so that a wholly bad file takes no more
/// memory than a good one.
class FindingList {
public:
    static constexpr qint64 kMaxPerCode = 20;

    /// `describe` gives the finding's place and words, and is called only if they will be kept.
    template <class Describe>
    void add(const QString& code, const Describe& describe, Severity severity = Severity::Blocking)
    {
        if (++m_counts[{code, severity}] > kMaxPerCode)
            return;
        m_findings.push_back(placed(describe()));
        m_findings.back().code = code;
        m_findings.back().severity = severity;
    }

    void addOfWholeFile(const QString& code, const QString& message)
    {
        add(code, [&] { return Finding{.where = "the whole file", .message = message}; });
    }

    /// Until the result goes out of scope, places are within this sheet, and their lines are its rows.
    [[nodiscard]] auto withinSheet(const QString& name, qint64 table)
    {
        m_sheet = {name, table};
        return qScopeGuard([this] { m_sheet.reset(); });
    }
    /// For a finding that is made now but may be added only later.
    Finding placed(Finding finding) const;

    Findings finish() const;

private:
    Findings m_findings;
    std::map<std::pair<QString, Severity>, qint64> m_counts;
    std::optional<std::pair<QString, qint64>> m_sheet;
};

} // namespace countersign
