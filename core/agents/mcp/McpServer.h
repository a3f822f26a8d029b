#pragma once

#include "agents/AgentLine.h"
#include "agents/mcp/LineReader.h"

#include <QThreadPool>

#include <map>
#include <mutex>

namespace countersign::mcp {

/// The Model Context Protocol: JSON-RPC, a message to a line. Tools run on other threads, so that pings and
/// cancellations are still heard. The executor is left alone until a tool is called.
class Server {
public:
    /// `send` is given whole lines, by one thread at a time.
    Server(AgentLine& line, std::function<void(const QByteArray&)> send);

    void take(const LineReader::Line& line);
    /// Returns once every call has been answered.
    void finish() { m_workers.waitForDone(); }

private:
    void dispatch(const QJsonValue& id, const QString& method, const QJsonObject& params);
    void startCall(const QJsonValue& id, const QJsonObject& params);
    QJsonObject call(const QJsonObject& params, const std::stop_token& cancellation);
    void cancel(const QJsonValue& id);
    void send(QJsonObject message);
    void refuse(const QJsonValue& id, int code, const QString& message);

    AgentLine& m_line;
    std::function<void(const QByteArray&)> m_send;
    std::mutex m_sending;
    std::mutex m_mutex;
    std::map<QByteArray, std::stop_source> m_calls; ///< By their requests' ids, as JSON.
    QThreadPool m_workers;
};

} // namespace countersign::mcp
