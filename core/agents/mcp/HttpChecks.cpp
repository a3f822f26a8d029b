#include "agents/mcp/HttpChecks.h"

#include "agents/mcp/LineReader.h"
#include "base/Digest.h"

#include <QHostAddress>
#include <QRegularExpression>

#include <openssl/crypto.h>

namespace countersign::mcp {

namespace {

bool namesLoopback(const QByteArray& hostHeader)
{
    static const QRegularExpression form(R"(\A(?|\[([0-9a-f:.]+)\]|([a-z0-9.]+))(?::\d{1,5})?\z)");
    const QString host = form.match(QString::fromLatin1(hostHeader)).captured(1);
    return host == "localhost" || QHostAddress(host).isLoopback();
}

/// A web page can have its own name resolve to loopback. With TLS, the certificate stops that.
Admitted<> checkWhereFrom(const serving::Request& head, Scheme scheme)
{
    const QByteArray host = head.headers.value("host").toLower();
    if (scheme == Scheme::Http && !namesLoopback(host))
        return turnAway(403, "Without TLS, this server answers only to localhost and loopback addresses.");
    const QByteArray own = (scheme == Scheme::Http ? "http://" : "https://") + host;
    if (head.headers.value("origin", own).toLower() != own)
        return turnAway(403, "This server does not answer web pages of other origins.");
    return {};
}

Admitted<> checkBearer(const serving::Request& head, const QString& token)
{
    const QByteArrayList words = head.headers.value("authorization").simplified().split(' ');
    const QByteArray given = Digest::of(words.value(1)).bytes();
    const QByteArray wanted = Digest::of(token.toUtf8()).bytes();
    if (words.size() == 2 && words.front().toLower() == "bearer"
        && CRYPTO_memcmp(given.constData(), wanted.constData(), Digest::kBytes) == 0)
        return {};
    auto refusal
        = turnAway(401, "Send the token that this server was started with, as Authorization: Bearer TOKEN.");
    refusal.value().headers["WWW-Authenticate"] = "Bearer";
    return refusal;
}

/// Without their parameters.
QByteArrayList mediaTypesIn(const QByteArray& header)
{
    QByteArrayList types;
    for (const QByteArray& item : header.split(','))
        types << item.split(';').front().trimmed().toLower();
    return types;
}

Admitted<> checkForm(const serving::Request& head)
{
    if (head.path != kEndpointPath)
        return turnAway(404, QString("The endpoint is %1.").arg(kEndpointPath));
    if (head.method != "POST" && head.method != "GET" && head.method != "DELETE") {
        auto refusal = turnAway(405, "Send each message in a POST.");
        refusal.value().headers["Allow"] = "GET, POST, DELETE";
        return refusal;
    }
    const QByteArrayList accepted = mediaTypesIn(head.headers.value("accept", "*/*"));
    if (head.method != "DELETE" && !accepted.contains("text/event-stream") && !accepted.contains("*/*"))
        return turnAway(406, "Accept both application/json and text/event-stream.");
    if (head.method == "POST"
        && mediaTypesIn(head.headers.value("content-type")).front() != "application/json")
        return turnAway(415, "Send application/json.");
    if (head.bodyBytes > LineReader::kMaxLineBytes)
        return tl::make_unexpected(responseWith(413, Message::refusalOfTooLong({})));
    return {};
}

/// None if it claims to be base64, and is not.
std::optional<QByteArray> decodedValue(const QByteArray& value)
{
    static const QRegularExpression form(R"(\A=\?base64\?(.*)\?=\z)");
    const auto match = form.match(QString::fromLatin1(value));
    if (!match.hasMatch())
        return value;
    const auto decoded = QByteArray::fromBase64Encoding(match.captured(1).toLatin1(),
                                                        QByteArray::AbortOnBase64DecodingErrors);
    return decoded ? std::optional(*decoded) : std::nullopt;
}

} // namespace

serving::Response responseWith(int status, const QJsonObject& message)
{
    serving::Response response = serving::Response::of(message);
    response.status = status;
    return response;
}

tl::unexpected<serving::Response> turnAway(int status, const QString& why)
{
    return tl::make_unexpected(responseWith(status, Fault{FaultCode::InvalidRequest, why}.answering({})));
}

Admitted<> checkHead(const serving::Request& head, Scheme scheme, const QString& token)
{
    return checkWhereFrom(head, scheme).and_then([&] { return checkBearer(head, token); }).and_then([&] {
        return checkForm(head);
    });
}

bool isStateless(const serving::Request& request, const Message& message)
{
    const QString named = QString::fromLatin1(request.headers.value("mcp-protocol-version"));
    return message.isStateless() || !(named.isEmpty() || handshakeRevisions().contains(named));
}

Answer<> checkMirroredHeaders(const serving::Request& request, const Message& message)
{
    const auto mismatch = [](const char* header) {
        return faulty(FaultCode::HeaderMismatch,
                      QString("The header %1 must be given, and must say what the body does.").arg(header));
    };
    const QString named = QString::fromLatin1(request.headers.value("mcp-protocol-version"));
    if (message.revision().isEmpty() && !named.isEmpty() && !allRevisions().contains(named))
        return tl::make_unexpected(Fault::ofRevision(named));
    if (named.isEmpty() || named != message.revision())
        return mismatch("MCP-Protocol-Version");
    if (request.headers.value("mcp-method") != message.method.toUtf8())
        return mismatch("Mcp-Method");
    const bool isCall = message.method == "tools/call";
    if ((isCall || message.method == "resources/read")
        && decodedValue(request.headers.value("mcp-name"))
               != std::optional(message.params[isCall ? "name" : "uri"].toString().toUtf8()))
        return mismatch("Mcp-Name");
    return {};
}

} // namespace countersign::mcp
