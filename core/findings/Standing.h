#pragma once

#include "findings/Proof.h"

namespace countersign {

/// Why a row of a report is put before a reviewer, from the least pressing to the most.
enum class Concern : std::uint8_t {
    None,
    Changed,
    // These need a person.
    Unsourced, ///< There was nothing to hold it to.
    OnlyTheirs,
    OnlyOurs,
    Duplicate,
    Unresolved,
    Unproven,
    Contradicted,
};

constexpr auto namesOf(Concern)
{
    return std::array{"none",      "changed",    "unsourced", "only_theirs", "only_ours",
                      "duplicate", "unresolved", "unproven",  "contradicted"};
}

constexpr bool needsPerson(Concern concern)
{
    return concern > Concern::Changed;
}

struct RowStanding {
    Concern concern = Concern::None;
    std::optional<RowVerdict> verdict; ///< None if it was not held to evidence.
    std::optional<double> stake; ///< Theirs less ours, times the quantity if the report has one.

    QJsonObject toJson() const;
    static RowStanding fromJson(const QJsonObject& json);
};

/// What there is to decide in a whole report.
struct Stakes {
    enum class Period : std::uint8_t { Unstated, Week, Month, Year };

    qint64 toDecide = 0;
    qint64 needPerson = 0;
    qint64 provenChanges = 0;
    qint64 changes = 0; ///< The rows that `total` is over.
    std::optional<double> total; ///< None if they are in several currencies.
    bool hasQuantity = false;
    QString currency; ///< Only if the report or its comparison states one.
    Period period = Period::Unstated; ///< Likewise.

    // Among the report's own columns.
    std::vector<qint64> keyColumns;
    qint64 descriptionColumn = -1;
    qint64 ourColumn = -1;

    QJsonObject toJson() const;
    /// Columns from `width` on are dropped.
    static Stakes fromJson(const QJsonObject& json, qint64 width);
    bool operator==(const Stakes&) const = default;
};

constexpr auto namesOf(Stakes::Period)
{
    return std::array{"unstated", "week", "month", "year"};
}

} // namespace countersign
