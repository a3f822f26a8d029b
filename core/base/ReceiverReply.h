#pragma once

#include "base/Codec.h"

namespace countersign {

/// What a receiver answered. It is a stranger's word.
struct ReceiverReply {
    static constexpr qsizetype kMaxChars = 8000;

    qint64 status = 0; ///< HTTP's or SMTP's.
    QString text;

    bool operator==(const ReceiverReply&) const = default;
};
DESCRIBE(ReceiverReply, status, text)

} // namespace countersign
