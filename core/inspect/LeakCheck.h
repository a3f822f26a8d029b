#pragma once

#include "inspect/FindingList.h"
#include "inspect/SensitiveValues.h"

#include <map>

namespace countersign {

/// Looks in each piece of a file's text for input values that must not come out, and for keys and tokens,
/// as they stand and behind base64 or hex.
class LeakCheck {
public:
    /// Gives a finding its place. It is called only if there is one.
    using Locate = std::function<Finding()>;

    LeakCheck(SensitiveValues values, FindingList& findings);

    void search(std::string_view text, const Locate& locate) { search(text, locate, 0); }
    /// A line of plain text has no cells, so what stands between its separators counts as one.
    void searchLine(std::string_view line, const Locate& locate);
    /// Reports matching numbers, unless there are no more than chance would give.
    void finish();

private:
    struct NumberTally {
        qint64 seen = 0;
        qint64 matched = 0;
        Findings first;
    };

    void search(std::string_view text, const Locate& locate, int depth);
    void searchValues(std::string_view text, const Locate& locate, const char* form);
    void searchEncodedRuns(std::string_view text, const Locate& locate, int depth);

    SensitiveValues m_values;
    FindingList& m_findings;
    std::map<int, NumberTally> m_numbers; ///< By how many digits they have.
};

} // namespace countersign
