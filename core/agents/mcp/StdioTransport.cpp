#include "agents/mcp/StdioTransport.h"

namespace countersign::mcp {

StdioTransport::StdioTransport(AgentLine& line, std::function<void(const QByteArray&)> write)
    : m_write(std::move(write))
    , m_conversation(std::make_shared<Conversation>([this](const QJsonObject& message) { send(message); }))
    , m_server(line)
{
}

void StdioTransport::take(const LineReader::Line& line)
{
    if (line.isTooLong) {
        send(Message::refusalOfTooLong(line.text));
        return;
    }
    if (line.text.trimmed().isEmpty())
        return;
    if (const auto message = Message::parse(line.text))
        m_server.take(*message, m_conversation, m_conversation->tell);
    else
        send(message.error());
}

void StdioTransport::send(const QJsonObject& message)
{
    const QByteArray line = bytesOfMessage(message) + '\n';
    const std::scoped_lock lock(m_writing);
    m_write(line);
}

} // namespace countersign::mcp
