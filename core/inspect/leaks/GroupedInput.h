#pragma once

#include "findings/Rules.h"
#include "inspect/Source.h"
#include "inspect/leaks/Statistic.h"
#include "inspect/prepared/KeyTable.h"
#include "inspect/prepared/Prepared.h"

#include <deque>
#include <map>

namespace countersign {

/// One value of one column of an input.
struct GroupLabel {
    size_t column = 0;
    quint32 value = 0;

    auto operator<=>(const GroupLabel&) const = default;
};

/// Some of an input's rows. What is worked out from them is kept, since each column of a summary asks again.
class RowGroup {
public:
    FlatArray<quint32> rows;

    void pack(Packer& packer) { packer(rows, m_values); }

private:
    friend class GroupedInput;
    std::map<size_t, std::vector<quint32>> m_rowsByLabel;
    std::map<GroupLabel, RowGroup*> m_parts;
    std::map<size_t, GroupValues> m_values;
};

/// An input as the task's code saw it, ready to be grouped. Removed columns are no part of it, so nothing
/// that is learnt from it can confirm a guess at one.
class GroupedInput {
public:
    struct Column {
        QString name;
        quint64 nameKey = 0; ///< As a label's in any form.
        bool isConfidential = false;
        /// Long whole numbers of one length, such as accounts. Their median is somebody's account.
        bool holdsIdentifiers = false;
        FlatArray<double> numbers; ///< NaN where a row has none. Empty unless it is a column of numbers.
        FlatArray<quint32> labels;
        KeyTable<quint32> labelsAsWritten;
        KeyTable<quint32> labelsInAnyForm;

        void pack(Packer& packer)
        {
            packer(name, nameKey, isConfidential, holdsIdentifiers, numbers, labels, labelsAsWritten,
                   labelsInAnyForm);
        }
    };

    GroupedInput() = default;
    Q_DISABLE_COPY_MOVE(GroupedInput)

    using Recipe = InputGuard;
    static constexpr const char* kKind = "groups";
    Result<> read(const InputGuard& guard, const std::vector<Source>& inputs);
    /// With the groups that a summary is likeliest to have, already worked out.
    void pack(Packer& packer);

    const std::vector<Column>& columns() const { return m_columns; }
    size_t rowCount() const { return m_groups.front().rows.size(); }
    /// In any case and punctuation, if that leaves only one. A confidential number is never a label.
    std::optional<GroupLabel> labelOf(size_t column, std::string_view text) const;

    struct LabelsInText {
        std::vector<GroupLabel> labels;
        bool hasMore = false; ///< Words that are neither these nor the name of a column.
    };
    /// The labels that stand among the words of a short text. A number alone is none.
    LabelsInText labelsWithin(std::string_view text) const;

    /// The rows that have all of `labels`. The same labels give the same group.
    RowGroup& groupOf(std::vector<GroupLabel> labels);
    RowGroup& groupOfRows(std::vector<quint32> rows);
    const GroupValues& valuesOf(RowGroup& group, size_t column) const;

private:
    RowGroup& partOf(RowGroup& whole, GroupLabel label);
    /// The labels of the first columns that have only a few.
    std::vector<GroupLabel> likeliestLabels() const;

    std::vector<Column> m_columns;
    std::deque<RowGroup> m_groups; ///< The first is the whole input.
};

} // namespace countersign
