#pragma once

#include "Command.h"
#include "api/ArtifactView.h"
#include "findings/Inspection.h"

#include <QJsonArray>

/// Results as people read them.
namespace countersign::cli {

/// Rows in aligned columns.
QString alignColumns(const Rows& rows);
/// A list's outcome, with a column for each of `fields`.
Outcome listOutcome(const QJsonArray& items, const QStringList& fields, const QString& ifEmpty);

/// What is wrong with an executor, and what to do, from the codes in `status` or `health`.
QStringList describeAilments(const QJsonValue& problems);
QString describeFindings(const Findings& findings);
QString describeArtifact(const ArtifactView& artifact);
/// An artifact that has just been checked, with the exit status of a refusal if it was quarantined.
Outcome checkedOutcome(const ArtifactView& artifact);
Outcome deliveryOutcome(const DeliveryView& delivery);
/// For an answer that has a `sentence`.
Outcome sentenceOutcome(const QJsonObject& answer);

} // namespace countersign::cli
