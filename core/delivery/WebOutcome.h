#pragma once

#include "delivery/HttpCall.h"

namespace countersign {

struct ReportedFailure {
    bool isWhole = false; ///< Otherwise a part may have been done.
    QString why; ///< Such as "its reply reports an error". It quotes nothing of the receiver's choosing.
};

/// Many services say that they have failed in a reply that passes for success: a JSON object, or a list with
/// one for each thing that was asked.
std::optional<ReportedFailure> failureReportedIn(const QByteArray& json);

/// What an answer to a delivery means, by its status, its content and what the policy counts as success.
DeliveryResult outcomeOfSending(const HttpAnswer& received, const WebTerms& terms);

/// Whether a record that was read back has each field that was sent, at its top or under one of its own
/// fields.
bool holdsEveryField(const QByteArray& record, const QByteArray& sent);

} // namespace countersign
