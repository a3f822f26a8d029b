#pragma once

#include <QJsonValue>

namespace countersign {

// Qt holds a number in 64 bits, and so rounds a long one. JSON that is only passed on goes through Qt with
// such numbers wrapped in strings, under a mark that only this process knows.

/// Wraps each number that Qt might not write back as it stands. Those of the outermost object or list are
/// left, since a message's id is there.
QByteArray wrapNumbers(const QByteArray& json);
QByteArray unwrapNumbers(const QByteArray& json);
bool isWrappedNumber(const QJsonValue& value);

} // namespace countersign
