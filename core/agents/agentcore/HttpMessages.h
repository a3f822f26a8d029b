#pragma once

#include "base/Result.h"

#include <QMap>

namespace countersign::agentcore {

/// An HTTP request.
struct Request {
    QByteArray method;
    QByteArray path; ///< These two are as they were sent, still encoded.
    QByteArray query;
    QMap<QByteArray, QByteArray>
        headers; ///< By lower-case name. A repeated one's values are joined by commas.
    qint64 bodyBytes = 0;
    QByteArray body;
    bool keepsAlive = false;
    bool isUpgrade = false;

    /// `head` ends with its empty line.
    static Result<Request> parseHead(const QByteArray& head);
    /// From the query. Null if it is not there.
    QString parameter(const QString& name) const;
};

struct Response {
    int status = 200;
    QMap<QByteArray, QByteArray> headers;
    QByteArray body;

    static Response of(const QJsonObject& json);
    /// In AWS's shape. `reason` is that of a ValidationException.
    static Response of(const Error& error, const QString& reason = "FieldValidationFailed");
    /// Nothing was done, so a client may try again, as AWS's do by themselves.
    static Response throttled(const QString& message);
};

constexpr const char* kEventStreamType = "application/vnd.amazon.eventstream";
/// botocore takes no larger an event.
constexpr qint64 kMaxEventBytes = qint64{24} << 20;

/// One frame of an event stream. Clients pass over a type that they do not know.
QByteArray eventFrame(const QByteArray& type, const QByteArray& json);
/// Ends a stream whose status has already been sent.
QByteArray exceptionFrame(const Error& error);

} // namespace countersign::agentcore
