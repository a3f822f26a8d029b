#pragma once

#include "findings/Rules.h"
#include "policy/Section.h"

namespace countersign {

struct Policy;

/// A column of the table, and the columns of the report that its values are taken from.
struct ChangedColumn {
    QString name;
    QString before;
    QString after; ///< Empty for a part of the key.
    ValueType type = ValueType::Text;

    bool operator==(const ChangedColumn&) const = default;
};

/// Which records a change set may update. Its rows have the key, and then each column's old and new value.
struct ChangeRule {
    QString report; ///< The artifact whose rows are picked.
    QString table;
    std::vector<ChangedColumn> key;
    std::vector<ChangedColumn> columns;

    /// `policy` has its artifacts already.
    static ChangeRule read(const Section& section, const Policy& policy);

    /// The report's columns, in the order of the change set's.
    QStringList reportColumns() const;
    /// What the change set's file must be.
    ContentRule content() const;

    bool operator==(const ChangeRule&) const = default;
};

} // namespace countersign
