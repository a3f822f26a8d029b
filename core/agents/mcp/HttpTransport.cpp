#include "agents/mcp/HttpTransport.h"

#include "base/Limits.h"
#include "base/WrittenNumbers.h"

namespace countersign::mcp {

namespace {

constexpr int kRoomForBodiesMiB = 256;
/// A thread that waits for a message cannot also wait on its socket, so it looks this often for a hang-up.
constexpr Duration kBetweenLooks = 200ms;

void streamEvent(serving::Wire& wire, const QByteArray& event)
{
    wire.stream(
        {{"Content-Type", "text/event-stream"}, {"Cache-Control", "no-store"}, {"X-Accel-Buffering", "no"}},
        event);
}

QByteArray eventOf(const QJsonObject& message)
{
    return "data: " + bytesOfMessage(message) + "\n\n";
}

/// A comment, which clients pass over.
void showLife(serving::Wire& wire)
{
    if (wire.owesSignOfLife())
        streamEvent(wire, ":\n\n");
}

/// Streams notifications until an answer comes, and returns that. A quick answer thus needs no stream.
std::optional<QJsonObject> relay(serving::Wire& wire, Outbox& outbox, const std::function<bool()>& goesOn)
{
    for (;;) {
        auto message = outbox.take(kBetweenLooks);
        if (message && !message->contains("method"))
            return message;
        if (message)
            streamEvent(wire, eventOf(*message));
        else
            showLife(wire);
        if (wire.hasHungUp() || !goesOn())
            return std::nullopt;
    }
}

} // namespace

HttpTransport::HttpTransport(AgentLine& line, serving::Address address)
    : m_token(line.token())
    , m_roomForBodies(kRoomForBodiesMiB)
    , m_server(line)
    , m_listener(std::move(address),
                 [this](serving::Wire& wire, serving::Standing) { return serveRequest(wire); })
{
}

Result<QString> HttpTransport::start()
{
    return TRY(m_listener.start()) + kEndpointPath;
}

bool HttpTransport::serveRequest(serving::Wire& wire)
{
    const auto refuse = [&](const serving::Response& response) {
        wire.refuse(response);
        return false;
    };
    auto request = wire.peekHead();
    if (!request)
        return refuse(turnAway(400, request.error().message).value());
    if (const auto admitted = checkHead(*request, wire.isEncrypted() ? Scheme::Https : Scheme::Http, m_token);
        !admitted)
        return refuse(admitted.error());

    const int room = static_cast<int>(request->bodyBytes / kMiB);
    if (!m_roomForBodies.tryAcquire(room, serving::Wire::kPatience.count()))
        return refuse(turnAway(429, "Other large requests are under way.").value());
    const QSemaphoreReleaser releaser(m_roomForBodies, room);
    if (const auto whole = wire.readBody(*request); !whole)
        return refuse(turnAway(400, whole.error().message).value());

    if (const auto served = route(wire, *request); !served)
        wire.send(served.error());
    return request->keepsAlive;
}

Admitted<> HttpTransport::route(serving::Wire& wire, const serving::Request& request)
{
    if (request.method != "POST") {
        if (!request.headers.contains("mcp-session-id")) {
            auto refusal = turnAway(405, "Without a session from initialize, send each message in a POST.");
            refusal.value().headers["Allow"] = "POST";
            return refusal;
        }
        return sessionOf(request).map([&](const HttpSession& session) {
            request.method == "GET" ? tellUnasked(wire, session) : endSession(wire, session);
        });
    }
    const auto message = Message::parse(request.body);
    if (!message)
        return tl::make_unexpected(responseWith(400, message.error()));
    return isStateless(request, *message) ? postWithoutSession(wire, request, *message)
                                          : postInSession(wire, request, *message);
}

Admitted<> HttpTransport::postInSession(serving::Wire& wire, const serving::Request& request,
                                        const Message& message)
{
    const bool opens = message.isRequest() && message.method == "initialize";
    // A hang-up cancels nothing in these revisions: a notification does.
    return (opens ? Admitted<HttpSession>(m_sessions.open()) : sessionOf(request))
        .map([&](const HttpSession& session) { answer(wire, message, session.conversation, session.id); });
}

Admitted<> HttpTransport::postWithoutSession(serving::Wire& wire, const serving::Request& request,
                                             const Message& message)
{
    if (message.isRequest()) {
        const auto method
            = checkMirroredHeaders(request, message).and_then([&] { return methodOf(message); });
        if (!method)
            return tl::make_unexpected(
                responseWith(method.error().code == FaultCode::NoSuchMethod ? 404 : 400,
                             method.error().answering(message.id)));
    }
    const auto conversation = std::make_shared<Conversation>([](const QJsonObject&) {});
    answer(wire, message, conversation);
    conversation->cancelAll(); // If it is still under way, the client has hung up.
    return {};
}

void HttpTransport::tellUnasked(serving::Wire& wire, const HttpSession& session)
{
    showLife(wire);
    relay(wire, *session.unasked, [&] { return m_sessions.find(session.id).has_value(); });
    wire.send({});
}

void HttpTransport::endSession(serving::Wire& wire, const HttpSession& session)
{
    m_sessions.close(session);
    wire.send({});
}

Admitted<HttpSession> HttpTransport::sessionOf(const serving::Request& request)
{
    if (!request.headers.contains("mcp-session-id"))
        return turnAway(400, "Send the Mcp-Session-Id that came with the answer to initialize.");
    if (auto session = m_sessions.find(request.headers.value("mcp-session-id")))
        return *session;
    return turnAway(404, "This MCP session has ended. Send initialize again. Tasks are not affected.");
}

void HttpTransport::answer(serving::Wire& wire, const Message& message,
                           const std::shared_ptr<Conversation>& conversation, const QByteArray& sessionId)
{
    const auto outbox = std::make_shared<Outbox>();
    const std::stop_token cancellation
        = m_server.take(message, conversation, [outbox](const QJsonObject& said) { outbox->post(said); });
    if (!message.isRequest()) {
        wire.send({.status = 202});
        return;
    }
    const auto last = relay(wire, *outbox, [&] { return !cancellation.stop_requested(); });
    if (wire.isStreaming()) {
        wire.send({.body = last ? eventOf(*last) : QByteArray()});
        return;
    }
    serving::Response response = serving::Response::of(last.value_or(QJsonObject()));
    response.body = unwrapNumbers(response.body);
    if (!sessionId.isEmpty())
        response.headers["Mcp-Session-Id"] = sessionId;
    wire.send(response);
}

} // namespace countersign::mcp
