#pragma once

#include "Command.h"
#include "findings/Inspection.h"

#include <QJsonArray>

/// Results as people read them.
namespace countersign::cli {

/// Rows in aligned columns.
QString alignColumns(const Rows& rows);
/// A list's outcome, with a column for each of `fields`.
Outcome listOutcome(const QJsonArray& items, const QStringList& fields, const QString& ifEmpty);

QString describeFindings(const Findings& findings);
QString describeArtifact(const QJsonObject& artifact);
/// Each table with up to `count` of its rows, which `fetch` supplies.
Result<Outcome> tablesOutcome(const std::vector<Table>& tables, qint64 count,
                              const std::function<Result<Page>(const PageRequest&)>& fetch);
/// The same, for an artifact as the executor describes it.
Result<Outcome> tablesOutcome(Session& session, const QJsonObject& artifact, qint64 count);
Outcome deliveryOutcome(const QJsonObject& delivery);

} // namespace countersign::cli
