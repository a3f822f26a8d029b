#pragma once

#include "agents/mcp/LineReader.h"
#include "agents/mcp/McpServer.h"

namespace countersign::mcp {

/// One client, and a message to a line.
class StdioTransport {
public:
    /// `write` is given whole lines, by one thread at a time.
    StdioTransport(AgentLine& line, std::function<void(const QByteArray&)> write);

    void take(const LineReader::Line& line);
    /// Returns once every call has been answered.
    void finish() { m_server.finish(); }

private:
    void send(const QJsonObject& message);

    std::function<void(const QByteArray&)> m_write;
    std::mutex m_writing;
    std::shared_ptr<Conversation> m_conversation;
    Server m_server; ///< Last, as its threads use the others.
};

} // namespace countersign::mcp
