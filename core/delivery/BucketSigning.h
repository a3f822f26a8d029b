#pragma once

#include "delivery/HttpCall.h"

#include <QDateTime>

namespace countersign {

/// Adds AWS Signature Version 4 to a call that has no query, over its host and every header that it has.
/// `keys` is ID:SECRET, or ID:SECRET:TOKEN. libcurl before 8.10 puts the headers for KMS in the wrong order.
void signForBucket(HttpCall& call, const Digest& payload, const QByteArray& keys, const QString& region,
                   const QDateTime& now);

} // namespace countersign
