#pragma once

#include "platform/File.h"
#include "policy/ChangeRule.h"
#include "store/Records.h"

#include <QSet>

#include <stop_token>

namespace countersign {

/// Which of a report's rows are proposed. With both, a row must meet both.
struct RowChoice {
    QSet<qint64> numbers; ///< From 1, under the header.
    QMap<QString, QString> where; ///< What columns must hold.

    static Result<RowChoice> fromJson(const QJsonObject& json);
};

/// Which of a report's tables the rows are taken from.
Result<qint64> tableToPickFrom(const Inspection& report, const ChangeRule& rule);

/// A change set's file, from the report's own bytes. Rows that would change nothing are left out. Slow.
Result<QByteArray> writeChangeSet(const ArtifactRecord& report, const File& content, const ChangeRule& rule,
                                  const RowChoice& choice, const std::stop_token& stop);

/// Its rows, once an inspector cell has held each value to its type. No release excuses a wrong one. Slow.
Result<Rows> readChangeSet(const File& content, const ChangeRule& rule);

} // namespace countersign
