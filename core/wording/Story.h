#pragma once

#include <QJsonObject>

namespace countersign {

/// What a log entry records, as a sentence. Any entry has one.
QString describeEntry(const QJsonObject& entry);

} // namespace countersign
