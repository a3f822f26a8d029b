#pragma once

#include "api/Reviews.h"
#include "platform/File.h"
#include "policy/ChangeRule.h"
#include "store/Records.h"

#include <QSet>

#include <stop_token>

namespace countersign {

/// Whether it chooses some rows, and not too many.
Result<> checkChoice(const Proposal& choice);
/// Which of a report's tables the rows are taken from.
Result<qint64> tableToPickFrom(const Inspection& report, const ChangeRule& rule);

/// A change set's file, from the report's own bytes. Rows that would change nothing are left out. Slow.
Result<QByteArray> writeChangeSet(const ArtifactRecord& report, const File& content, const ChangeRule& rule,
                                  const Proposal& choice, const std::stop_token& stop);

/// The change set that undoes this one. Slow.
Result<QByteArray> writeReverse(const File& content, const ChangeRule& rule);

/// Its rows, once an inspector cell has held each value to its type. No release excuses a wrong one. Slow.
Result<Rows> readChangeSet(const File& content, const ChangeRule& rule);

} // namespace countersign
