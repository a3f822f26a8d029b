#pragma once

#include "api/Audit.h"

#include <functional>

namespace countersign {

/// As `describeEntry`, but with no id or code, and with each account as `nameOfAccount` calls it.
QString plainEntry(AuditEntry entry, const std::function<QString(const QString&)>& nameOfAccount);

/// What an entry is about, as far as its reader may know: "report.csv · Weekly prices".
QString describeSubject(const AuditEntry& entry);

} // namespace countersign
