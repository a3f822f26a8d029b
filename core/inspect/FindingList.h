#pragma once

#include "findings/Finding.h"
#include "findings/Inspection.h"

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
        if (qint64& count = m_counts[{code, severity}];
            count >= kMaxPerCode || keep(code, severity, describe()))
            ++count;
    }

    void addAs(Severity severity, const QString& code, const Finding& finding)
    {
        add(code, [&] { return finding; }, severity);
    }

    void addOfWholeFile(const QString& code, const QString& message)
    {
        add(code, [&] { return Finding{.where = kWholeFile, .message = message}; });
    }

    /// Until the result goes out of scope, places are within this sheet, and their lines are its rows.
    [[nodiscard]] auto withinSheet(const QString& name, qint64 table)
    {
        m_sheet = {name, table};
        return qScopeGuard([this] { m_sheet.reset(); });
    }
    /// The same for any table of a file. Only a workbook's has a sheet.
    [[nodiscard]] auto withinTable(const Inspection& file, qint64 table)
    {
        if (file.index.contains("header_rows"))
            m_sheet = {file.tables.at(table).name, table};
        return qScopeGuard([this] { m_sheet.reset(); });
    }

    /// The same, for a file within the one being read.
    [[nodiscard]] auto withinMember(const QString& name, qint64 index)
    {
        m_members.emplace_back(name, index);
        return qScopeGuard([this] { m_members.pop_back(); });
    }

    bool has(const QString& code) const { return m_counts.contains({code, Severity::Blocking}); }
    /// Of those that block.
    qint64 count(const QString& code) const
    {
        return has(code) ? m_counts.at({code, Severity::Blocking}) : 0;
    }

    /// For a finding that is made now but may be added only later.
    Finding placed(Finding finding) const;

    /// An empty list for the same place, which another thread may fill with findings of other codes.
    FindingList branch() const;
    /// Takes in a branch's findings. They and those made here meanwhile are put in the order of their rows.
    void merge(const FindingList& branch);

    Findings finish() const;

private:
    /// False if it only repeats one, as when a leak is met both as it is written and as it reads.
    bool keep(const QString& code, Severity severity, const Finding& found);

    Findings m_findings;
    qint64 m_branchedAt = 0; ///< How many findings there were in the list that this is a branch of.
    std::vector<std::pair<QString, qint64>> m_members;
    std::map<std::pair<QString, Severity>, qint64> m_counts;
    std::optional<std::pair<QString, qint64>> m_sheet;
};

} // namespace countersign
