#pragma once

#include "base/Digest.h"
#include "base/Enum.h"

#include <array>
#include <vector>

namespace countersign {

enum class Severity : std::uint8_t { Info, Warning, Blocking };
constexpr auto namesOf(Severity)
{
    return std::array{"info", "warning", "blocking"};
}

/// One thing that a check found.
struct Finding {
    QString code;
    Severity severity = Severity::Blocking;
    QString where;
    QString message; ///< Quotes no content, so agents and support may read it.
    QString excerpt; ///< The content at fault, for reviewers alone.
    qint64 row = -1; ///< The table row that it concerns, from 0.
    qint64 table = -1; ///< In a workbook, the sheet that it concerns, from 0.

    /// The message, followed by the excerpt if there is one.
    QString sentence() const;

    QJsonObject toJson() const;
    static Finding fromJson(const QJsonObject& json);
    bool operator==(const Finding&) const = default;
};

using Findings = std::vector<Finding>;

const QStringList& findingCodes();
bool isBlocking(const Findings& findings);

/// What an approval signs, so that it lapses if the findings change.
Digest digestOf(const Findings& findings);

} // namespace countersign
