#pragma once

#include "base/Result.h"

#include <QMap>

namespace countersign::serving {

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
    bool isUpgrade = false; ///< To a WebSocket. An offer of any other protocol is passed over.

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
};

} // namespace countersign::serving
