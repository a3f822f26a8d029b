#pragma once

#include "delivery/Destination.h"

#include <QMap>

namespace countersign {

struct HttpAnswer {
    int status = 0; ///< 0 if none came.
    bool hasLeft = false; ///< Whether the receiver may have heard any of the request.
    Result<> transfer; ///< An error unless all of the request went and all of the answer came.
    bool wasSentWhole = false;
    bool isTooLong = false;
    Digest digest; ///< Of the answer's body, if that is no longer than the delivery.
    QByteArray opening; ///< The start of that body.
    QMap<QByteArray, QByteArray> headers; ///< Those that were wanted.
    QString remark; ///< Sentences that `describe` adds.

    bool isSuccess() const { return status / 100 == 2; }
    /// "It answered 404.", or why it did not.
    QString describe() const;
    /// What this means for a delivery that was the request's body.
    DeliveryResult ofSending() const;
    /// What it means if the request was to read that delivery back.
    DeliveryResult ofReadingBack(const DeliveryRequest& request) const;
    bool showsOtherBytes(const DeliveryRequest& request) const
    {
        return status == 200 && (isTooLong || (transfer && digest != request.digest));
    }
};

/// One request on a connection of its own. libcurl repeats a request only on a reused connection, after a
/// redirect, for HTTP/2's sake or to answer a challenge, and none of those is allowed.
struct HttpCall {
    QByteArray method;
    QString url;
    QByteArrayList headers;
    QByteArrayList wanted; ///< Headers of the answer to keep.
    bool asksFirst = false; ///< Whether to let the receiver refuse before the body is sent.
    const File* body = nullptr;
    Gate gate; ///< Is asked once the connection stands.
    std::stop_token stop;

    HttpAnswer make(const DeliveryRequest& request) const;
};

} // namespace countersign
