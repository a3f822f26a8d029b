#include "agents/mcp/Message.h"

#include "agents/mcp/ConnectorTools.h"
#include "agents/mcp/LineReader.h"
#include "base/Json.h"
#include "base/Units.h"
#include "base/WrittenNumbers.h"

#include <QJsonDocument>
#include <QRegularExpression>

namespace countersign::mcp {

namespace {

constexpr const char* kRevisionKey = "io.modelcontextprotocol/protocolVersion";
constexpr const char* kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
constexpr const char* kServerInfoKey = "io.modelcontextprotocol/serverInfo";

/// Clients put the id first or last, and one that is answered without it would wait until it timed out.
QJsonValue idAtEitherEnd(const QByteArray& text)
{
    static const QRegularExpression form(
        R"((?|\A\s*\{\s*(?:"jsonrpc"\s*:\s*"2\.0"\s*,\s*)?"id"\s*:\s*(\d+|"[^"\\]*")\s*,|"id"\s*:\s*(\d+|"[^"\\]*")\s*\}\s*\z))");
    return QJsonDocument::fromJson('[' + form.match(QString::fromUtf8(text)).captured(1).toUtf8() + ']')
        .array()
        .at(0);
}

} // namespace

QStringList handshakeRevisions()
{
    return {"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
}

QStringList allRevisions()
{
    return QStringList(kStatelessRevision) + handshakeRevisions();
}

Fault Fault::of(const Error& error)
{
    return {error.code == ErrorCode::Usage ? FaultCode::InvalidParams : FaultCode::Internal,
            nameOf(error.code) + ": " + error.message};
}

Fault Fault::ofRevision(const QString& asked)
{
    return {FaultCode::UnsupportedRevision,
            "This server speaks these revisions: " + allRevisions().join(", ") + '.',
            {{"supported", toJsonArray(allRevisions())}, {"requested", asked.left(128)}}};
}

QJsonObject Fault::answering(const QJsonValue& id) const
{
    QJsonObject error{{"code", static_cast<int>(code)}, {"message", message}};
    if (!data.isEmpty())
        error["data"] = data;
    return {{"jsonrpc", "2.0"}, {"id", isId(id) ? id : QJsonValue()}, {"error", error}};
}

tl::unexpected<Fault> faulty(FaultCode code, const QString& message)
{
    return tl::make_unexpected(Fault{code, message});
}

tl::expected<Message, QJsonObject> Message::parse(const QByteArray& json)
{
    QJsonParseError error;
    const QJsonDocument document = QJsonDocument::fromJson(json, &error);
    if (document.isNull())
        return tl::make_unexpected(
            Fault{FaultCode::NotJson, "This is not JSON: " + error.errorString() + '.'}.answering({}));
    const QJsonObject fields = document.object();
    if (fields.contains("result") || fields.contains("error"))
        return Message();
    Message message{fields["id"], fields["method"].toString(), fields["params"].toObject()};
    if (fields["jsonrpc"] != "2.0" || message.method.isEmpty()
        || (fields.contains("id") && !isId(message.id)))
        return tl::make_unexpected(
            Fault{FaultCode::InvalidRequest, "This is not one JSON-RPC 2.0 request."}.answering(message.id));
    // Another server's arguments are only passed on.
    if (message.method == "tools/call" && namesConnectorTool(message.params.value("name").toString())
        && message.params.value("arguments").isObject()) {
        const QJsonDocument wrapped = QJsonDocument::fromJson(wrapNumbers(json));
        message.params.insert("arguments", wrapped["params"]["arguments"]);
    }
    return message;
}

QJsonObject Message::refusalOfTooLong(const QByteArray& ends)
{
    return Fault{FaultCode::InvalidRequest,
                 QString("A message can be %1 at most. Give a large file to start_task by its path.")
                     .arg(describeSize(LineReader::kMaxLineBytes))}
        .answering(idAtEitherEnd(ends));
}

bool Message::isRequest() const
{
    return isId(id);
}

QString Message::revision() const
{
    return params["_meta"][kRevisionKey].toString();
}

bool Message::isStateless() const
{
    return method == "server/discover" || method == "subscriptions/listen"
           || !(params["_meta"][kRevisionKey].isUndefined() || handshakeRevisions().contains(revision()));
}

Answer<> Message::checkRevision() const
{
    if (!isStateless())
        return {};
    if (!revision().isEmpty() && revision() != kStatelessRevision)
        return tl::make_unexpected(Fault::ofRevision(revision()));
    if (revision().isEmpty() || !params["_meta"][kCapabilitiesKey].isObject())
        return faulty(FaultCode::InvalidParams,
                      QString("\"_meta\" must have %1 and %2.").arg(kRevisionKey, kCapabilitiesKey));
    return {};
}

QJsonObject Message::answeredBy(const Answer<QJsonObject>& answer) const
{
    if (!answer)
        return answer.error().answering(id);
    QJsonObject result = *answer;
    if (isStateless()) {
        result["resultType"] = "complete";
        QJsonObject meta = result.value("_meta").toObject();
        meta[kServerInfoKey] = serverInfo();
        result["_meta"] = meta;
    }
    return {{"jsonrpc", "2.0"}, {"id", id}, {"result", result}};
}

QByteArray bytesOfMessage(const QJsonObject& message)
{
    return unwrapNumbers(compactJson(message));
}

bool isId(const QJsonValue& value)
{
    return value.isString() || value.isDouble();
}

QJsonObject notification(const QString& method, const QJsonObject& params)
{
    return {{"jsonrpc", "2.0"}, {"method", method}, {"params", params}};
}

QJsonObject serverInfo()
{
    return {{"name", "countersign"}, {"title", "Countersign"}, {"version", COUNTERSIGN_VERSION}};
}

} // namespace countersign::mcp
