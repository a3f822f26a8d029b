#pragma once

#include "base/Result.h"

#include <QStringList>

#include <cstdint>

namespace countersign::mcp {

/// The revision that has no handshake: each of its requests names it.
constexpr const char* kStatelessRevision = "2026-07-28";
/// Those that begin with `initialize`, from the newest.
QStringList handshakeRevisions();
QStringList allRevisions();

enum class FaultCode : std::int16_t {
    NotJson = -32700,
    InvalidRequest = -32600,
    NoSuchMethod = -32601,
    InvalidParams = -32602,
    Internal = -32603,
    HeaderMismatch = -32020,
    UnsupportedRevision = -32022,
    NoSuchResource = -32002, ///< Only in the revisions with a handshake.
};

/// A JSON-RPC error.
struct Fault {
    FaultCode code = FaultCode::Internal;
    QString message;
    QJsonObject data;

    static Fault of(const Error& error);
    static Fault ofRevision(const QString& asked);
    QJsonObject answering(const QJsonValue& id) const;
};
template <class T = void>
using Answer = tl::expected<T, Fault>;
[[nodiscard]] tl::unexpected<Fault> faulty(FaultCode code, const QString& message);

/// One JSON-RPC message from a client.
struct Message {
    QJsonValue id;
    QString method; ///< Empty in an answer. This server asks nothing, so it passes over those.
    QJsonObject params;

    /// The error is the whole message to send back.
    static tl::expected<Message, QJsonObject> parse(const QByteArray& json);
    /// For one of which only the two ends were kept.
    static QJsonObject refusalOfTooLong(const QByteArray& ends);

    bool isRequest() const;
    /// The one that it names, if any.
    QString revision() const;
    bool isStateless() const;
    /// That it is of a revision that this server speaks, and says what that revision requires.
    Answer<> checkRevision() const;
    QJsonObject answeredBy(const Answer<QJsonObject>& answer) const;
};

/// As it is sent, with the numbers of another server's result as that server wrote them.
QByteArray bytesOfMessage(const QJsonObject& message);
bool isId(const QJsonValue& value);
QJsonObject notification(const QString& method, const QJsonObject& params);
QJsonObject serverInfo();

} // namespace countersign::mcp
