#include "delivery/McpClient.h"

#include "base/Json.h"
#include "base/JsonFields.h"
#include "base/WrittenNumbers.h"
#include "delivery/EventStream.h"

#include <QJsonDocument>
#include <QSet>

namespace countersign {
namespace {

constexpr const char* kNewestHandshake = "2025-11-25";
constexpr const char* kWithoutHandshake = "2026-07-28";
constexpr const char* kSessionHeader = "Mcp-Session-Id";
constexpr qint64 kMaxAnswerBytes = 6 * kMiB; // Twice this must fit a frame.
constexpr size_t kMaxServerTools = 2000;
constexpr int kMaxToolPages = 100;

QByteArray membersOf(const QJsonObject& object)
{
    return compactJson(object).sliced(1).chopped(1);
}

QJsonObject clientInfo()
{
    return {{"name", "countersign"}, {"version", COUNTERSIGN_VERSION}};
}

/// The arguments go as they stand, so they must be unable to say anything more.
Result<QByteArray> membersOfCall(const QString& tool, const QByteArray& arguments)
{
    const auto fields = fieldsOfJson(arguments);
    if (!fields || !arguments.trimmed().startsWith('{'))
        return fail(ErrorCode::InputInvalid,
                    "The arguments cannot be sent. " + (fields ? QString() : fields.error().message));
    return membersOf({{"name", tool}}) + R"(,"arguments":)" + arguments;
}

ToolDefinition definitionIn(const QJsonObject& tool)
{
    QJsonObject rest;
    for (const char* key : {"outputSchema", "annotations"})
        rest.insert(key, tool[key]);
    return {tool["name"].toString(), tool["title"].toString(), tool["description"].toString(),
            QString::fromUtf8(compactJson(tool["inputSchema"].toObject())),
            QString::fromUtf8(compactJson(rest))};
}

} // namespace

Error McpAnswer::failure() const
{
    if (http.status == 401)
        return {ErrorCode::LoginFailed, "The server answered 401: it wants a secret, or another one."};
    if (message.contains("error"))
        return {ErrorCode::NetworkFailed,
                QString("The server answered with the error %1.").arg(message["error"]["code"].toInteger())};
    if (!http.transfer)
        return {ErrorCode::NetworkFailed, http.transfer.error().message};
    return {ErrorCode::NetworkFailed,
            QString("The server answered %1, and not as MCP over HTTP does.").arg(http.status)};
}

McpClient::McpClient(DeliveryRequest request, std::stop_token stop)
    : m_request(std::move(request))
    , m_stop(std::move(stop))
{
    m_request.address = ToolRoute::of(m_request.address).server;
    m_request.size = 0;
}

McpClient::~McpClient()
{
    if (m_session.isEmpty())
        return;
    m_request.effect.timeout = 2s;
    m_stop = {};
    callTo("DELETE").make(m_request);
}

bool McpClient::isFor(const DeliveryRequest& request) const
{
    const auto terms = [](const DeliveryRequest& each) {
        return std::tie(each.address, each.secret, each.effect.web, each.effect.timeout, each.proxy.address);
    };
    return terms(request) == terms(m_request);
}

HttpCall McpClient::callTo(const QByteArray& method) const
{
    HttpCall call = HttpCall::to(method, m_request.address, m_request);
    call.headers << "Accept: application/json, text/event-stream";
    if (!m_revision.isEmpty())
        call.headers << "MCP-Protocol-Version: " + m_revision;
    if (!m_session.isEmpty())
        call.headers << kSessionHeader + (": " + m_session);
    call.stop = m_stop;
    call.connections = m_connections.get();
    return call;
}

McpAnswer McpClient::ask(const QByteArray& method, QByteArray members, const QString& tool, const Gate& gate)
{
    HttpCall call = callTo("POST");
    if (m_revision == kWithoutHandshake) {
        const QJsonObject meta{{"io.modelcontextprotocol/protocolVersion", kWithoutHandshake},
                               {"io.modelcontextprotocol/clientInfo", clientInfo()},
                               {"io.modelcontextprotocol/clientCapabilities", QJsonObject()}};
        members.prepend(membersOf({{"_meta", meta}}) + (members.isEmpty() ? "" : ","));
        call.headers << "Mcp-Method: " + method;
        if (!tool.isEmpty())
            call.headers << "Mcp-Name: " + tool.toLatin1();
    }
    const qint64 id = ++m_lastId;
    const QByteArray numbered
        = method.startsWith("notifications/") ? QByteArray() : R"("id":)" + QByteArray::number(id) + ',';
    call.body = HttpBody{.before = R"({"jsonrpc":"2.0",)" + numbered + R"("method":")" + method
                                   + R"(","params":{)" + members + "}}"};
    call.headers << "Content-Type: application/json";
    call.wanted = {kSessionHeader};
    call.keptBytes = kMaxAnswerBytes;
    call.gate = gate;
    if (gate)
        call.connections = nullptr;

    McpAnswer answer;
    const auto take = [&](const QByteArray& json) {
        const QJsonObject message
            = QJsonDocument::fromJson(tool.isEmpty() ? json : wrapNumbers(json)).object();
        // A server that turns a request away unread cannot give its id.
        if ((message["id"] == id || (message["id"].isNull() && message.contains("error")))
            && !message.contains("method"))
            answer.message = message;
        return !answer.message.isEmpty();
    };
    call.listen = [&, events = EventStream()](QByteArrayView bytes) mutable {
        return std::ranges::any_of(events.add(bytes), take);
    };
    answer.http = call.make(m_request);
    if (answer.message.isEmpty() && answer.http.transfer)
        take(answer.http.opening);
    return answer;
}

Result<> McpClient::open()
{
    if (!m_revision.isEmpty())
        return {};
    m_session.clear();
    const McpAnswer hello = ask("initialize", membersOf({{"protocolVersion", kNewestHandshake},
                                                         {"capabilities", QJsonObject()},
                                                         {"clientInfo", clientInfo()}}));
    if (hello.hasResult()) {
        m_revision = hello.result()
                         .value("protocolVersion")
                         .toString(kNewestHandshake)
                         .toLatin1()
                         .toPercentEncoding();
        m_session = hello.http.headers.value(kSessionHeader);
        ask("notifications/initialized", {});
        return {};
    }
    if (hello.message.contains("error") && hello.http.status != 401) {
        m_revision = kWithoutHandshake;
        if (ask("server/discover", {}).hasResult())
            return {};
        m_revision.clear();
    }
    return Failure(hello.failure());
}

Result<McpAnswer> McpClient::askSafely(const QByteArray& method, const QByteArray& members,
                                       const QString& tool)
{
    const bool wasOpen = !m_revision.isEmpty();
    TRY(open());
    McpAnswer answer = ask(method, members, tool);
    // The server may have dropped the connection, or forgotten the session.
    const int status = answer.http.status;
    if (wasOpen && !m_stop.stop_requested()
        && (status == 400 || status == 404 || (status == 0 && answer.http.wasCutOff))) {
        m_revision.clear();
        return askSafely(method, members, tool);
    }
    return answer;
}

Result<std::vector<ToolDefinition>> McpClient::listTools()
{
    std::vector<ToolDefinition> tools;
    QSet<QString> names;
    QJsonObject params;
    qint64 chars = 0;
    for (int page = 0; page < kMaxToolPages && tools.size() <= kMaxServerTools && chars <= kMaxAnswerBytes;
         ++page) {
        const McpAnswer answer = TRY(askSafely("tools/list", membersOf(params)));
        const QJsonObject listed = answer.result();
        if (!listed["tools"].isArray())
            return Failure(answer.failure());
        for (const QJsonObject& each : objectsOf(listed["tools"])) {
            const ToolDefinition tool = definitionIn(each);
            const qsizetype size
                = tool.title.size() + tool.description.size() + tool.inputSchema.size() + tool.rest.size();
            if (names.contains(tool.name))
                return fail(ErrorCode::NetworkFailed, "The server lists two tools of one name.");
            if (!isToolName(tool.name) || size > ToolDefinition::kMaxChars)
                continue;
            names.insert(tool.name);
            tools.push_back(tool);
            chars += size;
        }
        // Before the newest revision, some servers end with an empty one.
        if (const QJsonValue next = listed["nextCursor"];
            !next.isString() || (next == "" && m_revision != kWithoutHandshake))
            return tools;
        params["cursor"] = listed["nextCursor"];
    }
    return fail(ErrorCode::NetworkFailed, "The server's list of tools is too long.");
}

Result<McpAnswer> McpClient::read(const QString& tool, const QByteArray& arguments)
{
    return askSafely("tools/call", TRY(membersOfCall(tool, arguments)), tool);
}

Result<McpAnswer> McpClient::write(const QString& tool, const QByteArray& arguments, const Gate& gate)
{
    const QByteArray members = TRY(membersOfCall(tool, arguments));
    TRY(open());
    return ask("tools/call", members, tool, gate);
}

} // namespace countersign
