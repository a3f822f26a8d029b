#pragma once

#include "findings/Rules.h"
#include "policy/Section.h"

namespace countersign {

struct Policy;

/// A column of the table, and the columns of the report that its values are taken from.
struct ChangedColumn {
    QString name;
    QString before; ///< Empty for one that only a new record is given.
    QString after; ///< Empty for a part of the key.
    ValueType type = ValueType::Text;

    bool operator==(const ChangedColumn&) const = default;
};

/// What one row of a change set does. Only the reverse of an insertion deletes.
enum class RowAction : std::uint8_t { Update, Insert, Delete };
constexpr auto namesOf(RowAction)
{
    return std::array{"update", "insert", "delete"};
}

/// Which records a change set may change. Its rows have the key, then each column's old and new value, and
/// last, if it may insert, their RowAction.
struct ChangeRule {
    QString report; ///< The artifact whose rows are picked.
    QString table;
    std::vector<ChangedColumn> key;
    std::vector<ChangedColumn> columns;
    bool mayInsert = false;
    /// What a report's row holds if its record is new. With nothing here, it has no old value.
    QMap<QString, QString> insertWhere;

    /// `policy` has its artifacts already.
    static ChangeRule read(const Section& section, const Policy& policy);

    /// The report's columns, in the order of the change set's.
    QStringList reportColumns() const;
    RowAction actionOf(const QStringList& row) const;
    /// Where in a row that column's old value stands. Its new one comes next.
    qsizetype placeOfOld(qsizetype column) const { return std::ssize(key) + 2 * column; }
    /// What the change set's file must be.
    ContentRule content() const;

    bool operator==(const ChangeRule&) const = default;
};

} // namespace countersign
