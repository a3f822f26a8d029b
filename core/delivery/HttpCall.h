#pragma once

#include "delivery/Destination.h"
#include "transfer/Curl.h"

#include <QMap>

namespace countersign {

struct HttpAnswer {
    int status = 0; ///< 0 if none came.
    bool hasLeft = false; ///< Whether the receiver may have heard any of the request.
    Result<> transfer; ///< An error unless all of the request went and all of the answer came.
    bool wasSentWhole = false;
    bool isTooLong = false;
    bool wasCutOff = false; ///< By the other end, and not for its slowness.
    Digest digest; ///< Of the answer's body, if that is no longer than the delivery.
    QByteArray opening; ///< The start of that body.
    QMap<QByteArray, QByteArray> headers; ///< Those that were wanted.
    QString remark; ///< Sentences that `describe` adds.

    /// For a redirect with no body, where it leads, if that header was wanted.
    ReceiverReply asReply() const;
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

/// A file with some bytes on either side, or only those bytes.
struct HttpBody {
    const File* file = nullptr;
    QByteArray before;
    QByteArray after;

    qint64 size() const { return before.size() + (file ? file->size() : 0) + after.size(); }
    /// It may be short anywhere, and is empty only at the end.
    Result<QByteArray> readAt(qint64 offset, qint64 length) const;
};

/// One request, on a connection of its own unless it is lent some. libcurl repeats a request only on a reused
/// connection, after a redirect, for HTTP/2's sake or to answer a challenge, and none of those is allowed.
struct HttpCall {
    QByteArray method;
    QString url;
    QByteArrayList headers;
    QByteArrayList wanted; ///< Headers of the answer to keep.
    bool asksFirst = false; ///< Whether to let the receiver refuse before the body is sent.
    std::optional<HttpBody> body;
    Gate gate; ///< Is asked once the connection stands.
    std::stop_token stop;
    qint64 keptBytes = 4 * kKiB; ///< Of the answer's body. It may be this long, or as long as the delivery.
    CURLM* connections = nullptr; ///< Only for requests that change nothing.
    /// Is given the body as it comes, and says whether that is all that was wanted.
    std::function<bool(QByteArrayView)> listen;

    /// With the effect's fixed headers and its secret, if `url` is on the site that they are for.
    static HttpCall to(const QByteArray& method, const QString& url, const DeliveryRequest& request);
    /// Unless the policy has set one of that name.
    void addUsual(const QByteArray& name, const QByteArray& value);

    HttpAnswer make(const DeliveryRequest& request) const;
};

} // namespace countersign
