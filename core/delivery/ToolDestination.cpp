#include "delivery/ToolDestination.h"

#include "base/Json.h"
#include "base/JsonFields.h"
#include "base/WrittenNumbers.h"
#include "delivery/WebOutcome.h"

#include <QJsonDocument>

namespace countersign {
namespace {

QByteArray asServerWrote(const QJsonObject& object)
{
    return unwrapNumbers(compactJson(object));
}

bool isJsonDocument(const QByteArray& text)
{
    return !QJsonDocument::fromJson(text).isNull();
}

QStringList textsOfResult(const QJsonObject& result)
{
    QStringList blocks;
    for (const QJsonObject& block : objectsOf(result["content"]))
        blocks << block["text"].toString(block["resource"]["text"].toString(block["uri"].toString()));
    blocks.removeAll(QString());
    return blocks;
}

QString wordsOfResult(const QJsonObject& result)
{
    const QStringList blocks = textsOfResult(result);
    const QJsonValue structured = result["structuredContent"];
    return blocks.isEmpty() && structured.isObject() ? QString::fromUtf8(asServerWrote(structured.toObject()))
                                                     : blocks.join('\n');
}

/// Just past the bracket that closes the one at `at`, or -1.
qsizetype endOfBrackets(QByteArrayView text, qsizetype at)
{
    for (qsizetype depth = 0; at < text.size(); ++at) {
        if (text[at] == '"') {
            for (++at; at < text.size() && text[at] != '"'; ++at)
                at += text[at] == '\\' ? 1 : 0;
        } else if (text[at] == '{' || text[at] == '[') {
            ++depth;
        } else if ((text[at] == '}' || text[at] == ']') && --depth == 0) {
            return at + 1;
        }
    }
    return -1;
}

/// The JSON that a text only introduces or fences, if it has exactly one such value. Otherwise the text.
QByteArray withoutIntroduction(const QByteArray& text)
{
    QByteArray value;
    QByteArray around;
    for (qsizetype at = 0; at < text.size(); ++at) {
        if (text[at] != '{' && text[at] != '[')
            continue;
        const qsizetype end = endOfBrackets(text, at);
        if (end < 0 || end - at == text.size())
            return text;
        // Other brackets, such as a footnote's, hold no record.
        if (const QByteArray found = text.sliced(at, end - at);
            found.contains('{') || found.contains('"') || found.contains(',')) {
            if (!value.isEmpty() || !isJsonDocument(found))
                return text;
            value = found;
            around = text.first(at) + text.sliced(end);
        }
        at = end - 1;
    }
    // A table or a list that has a little JSON in it is itself the evidence.
    const auto lines = std::ranges::count_if(around.split('\n'), [](const QByteArray& line) {
        return !line.trimmed().isEmpty() && !line.trimmed().startsWith("```");
    });
    return value.contains('"') && (lines <= 1 || value.size() > around.size()) ? value : text;
}

/// Servers wrap a lone text in an object, since MCP wants one there.
QByteArray evidenceIn(const QJsonObject& result)
{
    const QJsonObject structured = result["structuredContent"].toObject();
    const bool saysMore = structured.size() > 1
                          || (structured.size() == 1
                              && (!structured.begin()->isString() || isWrappedNumber(*structured.begin())));
    return saysMore ? asServerWrote(structured) : withoutIntroduction(wordsOfResult(result).toUtf8());
}

/// A tool that only passes on a service's reply may not notice that it reports a failure.
DeliveryResult outcomeOfResult(const QJsonObject& result)
{
    QByteArrayList replies;
    for (const QString& text : textsOfResult(result)) {
        if (const QByteArray json = text.toUtf8(); isJsonDocument(json))
            replies << json;
    }
    auto failure = failureReportedIn(asServerWrote(result["structuredContent"].toObject()));
    if (!failure)
        failure = failureReportedIn('[' + replies.join(',') + ']');
    if (!failure)
        return {DeliveryOutcome::Accepted, "The tool was called, and reports no error."};
    return {failure->isWhole ? DeliveryOutcome::Refused : DeliveryOutcome::Uncertain,
            QString("The tool was called, but %1.").arg(failure->why)};
}

} // namespace

DeliveryResult outcomeOfCall(const McpAnswer& answer)
{
    // JSON-RPC's own, for a request that was never acted on.
    static const QList<qint64> turnedAway{-32700, -32600, -32601, -32602};
    const QJsonObject result = answer.result();
    const QJsonValue error = answer.message["error"];
    DeliveryResult outcome = answer.http.ofSending();
    if (result["resultType"] == "input_required")
        outcome = {DeliveryOutcome::Refused,
                   "The tool asked a question in place of acting, and Countersign answers none."};
    else if (result["isError"].toBool())
        outcome = {DeliveryOutcome::Refused, "The tool says that it failed."};
    else if (answer.hasResult())
        outcome = outcomeOfResult(result);
    else if (turnedAway.contains(error["code"].toInteger()))
        outcome = {DeliveryOutcome::Refused, "The server did not take the call. " + answer.failure().message};
    else if (outcome.outcome >= DeliveryOutcome::Uncertain)
        outcome = {DeliveryOutcome::Uncertain,
                   "It was sent, but the tool did not say that it was done. " + answer.failure().message};

    if (!answer.message.isEmpty())
        outcome.reply = replyOf(answer.http.status, error["message"].toString(wordsOfResult(result)));
    else if (answer.http.status != 0)
        outcome.reply = answer.http.asReply();
    return outcome;
}

Result<DeliveryResult> ToolDestination::call(const File& content, const Gate& gate)
{
    const ToolRoute route = ToolRoute::of(request().address);
    TRY(checkIntact(content.digest(), request().digest));
    const QByteArray arguments = TRY(content.readAt(0, kMaxFieldsBytes + 1));
    const std::vector<ToolDefinition> tools = TRY(m_client->listTools());
    const auto tool = std::ranges::find(tools, route.tool, &ToolDefinition::name);
    if (tool == tools.end() || tool->digest() != route.definition)
        return DeliveryResult{DeliveryOutcome::Outdated,
                              "The server has changed this tool since the call was made, so its "
                              "approval is void. Nothing was sent."};
    return m_client->write(route.tool, arguments, gate).map(outcomeOfCall);
}

DeliveryResult ToolDestination::send(const File& content, const Gate& gate, const std::stop_token& stop)
{
    m_client.emplace(request(), stop);
    const auto called = call(content, gate);
    DeliveryResult result = called ? *called : unsent(called.error());
    result.wantsNewToken = !called && called.error().code == ErrorCode::LoginFailed;
    return result;
}

DeliveryResult ToolDestination::look()
{
    return {DeliveryOutcome::Uncertain, "A server cannot be asked whether a tool was called."};
}

Result<QString> ToolDestination::test()
{
    QStringList lacking = request().effect.tools.all();
    for (const ToolDefinition& tool : TRY(m_client.emplace(request(), std::stop_token()).listTools()))
        lacking.removeAll(tool.name);
    if (!lacking.isEmpty())
        return fail(ErrorCode::DeliveryFailed,
                    QString("It answers, but has no tool named %1.").arg(lacking.join(" or ")));
    return QString("It answers, and has each tool that the policy names. None was called.");
}

Result<std::pair<ToolAnswer, QByteArray>> answerOfRead(const McpAnswer& answer)
{
    QJsonObject result = answer.result();
    const QJsonValue error = answer.message["error"];
    if (!answer.hasResult() && (!error.isObject() || answer.http.status == 401))
        return Failure(answer.failure());
    if (result.value("resultType") == "input_required")
        return fail(ErrorCode::NetworkFailed, "The tool asked a question, and Countersign answers none.");
    if (!answer.hasResult())
        result
            = {{"isError", true},
               {"content", QJsonArray{QJsonObject{{"type", "text"}, {"text", error["message"].toString()}}}}};

    const QByteArray whole = asServerWrote(result);
    const QByteArray evidence = evidenceIn(result);
    return std::pair(ToolAnswer{whole.size(), result.value("isError").toBool(), isJsonDocument(evidence)},
                     whole + evidence);
}

} // namespace countersign
