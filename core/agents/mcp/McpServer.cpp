#include "agents/mcp/McpServer.h"

namespace countersign::mcp {

namespace {

constexpr int kCallsAtOnce = 64;

QJsonObject refusalOfExcess(const Message& request)
{
    return request.answeredBy(
        faulty(FaultCode::InvalidRequest,
               QString("At most %1 calls run at once, each with an id of its own.").arg(kCallsAtOnce)));
}

} // namespace

Server::Server(AgentLine& line)
    : m_line(line)
    , m_watch(line)
{
    m_workers.setMaxThreadCount(kCallsAtOnce);
}

std::stop_token Server::take(const Message& message, const std::shared_ptr<Conversation>& conversation,
                             const Send& send)
{
    if (!message.isRequest()) {
        if (message.method == "notifications/cancelled")
            conversation->cancel(Conversation::keyOfRequest(message.params["requestId"]));
        return {};
    }
    const auto method = methodOf(message);
    if (!method)
        send(method.error().answering(message.id));
    else if ((*method)->pace == Method::Pace::AtOnce)
        send(message.answeredBy((*method)->answer({m_line, m_watch, *conversation, message, send, {}})));
    else
        return startWork(**method, message, conversation, send);
    return {};
}

std::stop_token Server::startWork(const Method& method, const Message& request,
                                  const std::shared_ptr<Conversation>& conversation, const Send& send)
{
    const QByteArray key = Conversation::keyOfRequest(request.id);
    const auto begun = conversation->begin(key);
    if (!begun) {
        send(refusalOfExcess(request));
        return {};
    }
    const auto work = [=, this, cancellation = *begun] {
        const auto answer = method.answer({m_line, m_watch, *conversation, request, send, cancellation});
        if (answer && method.pace == Method::Pace::UntilCancelled)
            return;
        conversation->end(key, cancellation);
        if (!cancellation.stop_requested())
            send(request.answeredBy(answer));
    };
    if (!m_workers.tryStart(work)) {
        conversation->end(key, *begun);
        send(refusalOfExcess(request));
    }
    return *begun;
}

} // namespace countersign::mcp
