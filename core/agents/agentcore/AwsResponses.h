#pragma once

#include "agents/serving/HttpMessages.h"

namespace countersign::agentcore {

using serving::Request;
using serving::Response;

/// In AWS's shape. `reason` is that of a ValidationException.
Response refusalOf(const Error& error, const QString& reason = "FieldValidationFailed");
/// Nothing was done, so a client may try again, as AWS's do by themselves.
Response throttled(const QString& message);

constexpr const char* kEventStreamType = "application/vnd.amazon.eventstream";
/// botocore takes no larger an event.
constexpr qint64 kMaxEventBytes = qint64{24} << 20;

/// One frame of an event stream. Clients pass over a type that they do not know.
QByteArray eventFrame(const QByteArray& type, const QByteArray& json);
/// Ends a stream whose status has already been sent.
QByteArray exceptionFrame(const Error& error);

} // namespace countersign::agentcore
