#pragma once

#include "base/Time.h"

namespace countersign {

/// `90s`, `15m`, `8h`, `30d`.
Result<Duration> parseDuration(const QString& text);

/// `200MiB`, `1GB`, `1.5 GiB`.
Result<qint64> parseSize(const QString& text);

/// Exact, in the largest unit that divides it: "15 minutes".
QString describeDuration(Duration duration);

/// Rounded for people: "1.2 MB".
QString describeSize(qint64 bytes);

/// "1 row", "1,200 rows".
QString counted(qint64 count, const QString& noun);

} // namespace countersign
