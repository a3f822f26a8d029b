#pragma once

#include "delivery/HttpCall.h"

namespace countersign {

/// What an answer to a delivery means, by its status, its content and what the policy counts as success.
DeliveryResult outcomeOfSending(const HttpAnswer& answer, const WebTerms& terms);

/// Whether a record that was read back has each field that was sent, at its top or under one of its own
/// fields.
bool holdsEveryField(const QByteArray& record, const QByteArray& sent);

} // namespace countersign
