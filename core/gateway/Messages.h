#pragma once

#include "address/Url.h"
#include "base/Frame.h"
#include "base/Limits.h"

#include <QJsonArray>

namespace countersign {

/// HTTP header fields, in order. Names compare in any case.
class Headers {
public:
    struct Field {
        QByteArray name;
        QByteArray value;
    };

    QByteArrayList values(QByteArrayView name) const;
    QByteArray value(QByteArrayView name) const { return values(name).value(0); }
    bool has(QByteArrayView name) const { return !values(name).isEmpty(); }
    void remove(QByteArrayView name);
    void set(const QByteArray& name, const QByteArray& value);

    /// Whether two readers could disagree on where the body ends.
    bool hasAmbiguousFraming() const;
    /// Those that concern one connection, or how the body crossed it.
    void removeHopByHop();
    /// Content-Type without its parameters, in lower case.
    QString mediaType() const;

    /// Pairs of Latin-1 strings.
    QJsonArray toJson() const;

    std::vector<Field> fields;
};

bool isHeaderName(const QByteArray& name);
bool isHeaderValue(const QByteArray& value);

/// A whole request from a cell, which can be read in only one way. Whether it is allowed is still open.
struct WebRequest {
    static constexpr qint64 kMaxBodyBytes = kMiB;
    static constexpr qint64 kMaxHeaderBytes = 32 * kKiB;

    QString method;
    Url url;
    Headers headers;
    QByteArray body;

    /// Drops the headers that would change what the request means, or cut up its answer.
    static Result<WebRequest> fromCall(const Frame& call);
    /// All that it tells the server, besides its address.
    QString describeSent() const;
};

struct WebResponse {
    int status = 0;
    Headers headers;
};

} // namespace countersign
