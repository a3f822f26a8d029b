#pragma once

#include "findings/Inspection.h"

namespace countersign {

/// A mail as it would cross the wire.
struct OutgoingMail {
    QByteArray bytes;
    QStringList blindCopies;

    /// Takes out Bcc and a mailbox's first line, and ends each line with CRLF. All else stays byte for byte.
    static Result<OutgoingMail> of(QByteArray saved);
};

/// Whom these bytes name, and whether they could be sent as they stand.
MailEnvelope envelopeOfMail(const QByteArray& bytes);

} // namespace countersign
