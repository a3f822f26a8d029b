#pragma once

#include "delivery/HttpCall.h"

namespace countersign {

/// What a web request carries. It follows from the file's bytes and the policy alone.
struct WebBody {
    HttpBody content;
    QByteArray type;
    Digest digest;

    static Result<WebBody> of(const File& file, const DeliveryRequest& request);
    bool isJustTheFile() const { return content.file && content.before.isEmpty(); }
};

/// As `application/x-www-form-urlencoded`.
QByteArray urlEncoded(const QList<std::pair<QString, QString>>& fields);

} // namespace countersign
