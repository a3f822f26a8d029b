#pragma once

#include <QJsonObject>

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>

namespace countersign::mcp {

/// Passes a whole message to a client. It is called from any thread, and may be called after the client has
/// gone.
using Send = std::function<void(const QJsonObject&)>;

/// What one client has under way: requests, by their ids, and subscriptions, by their resources.
class Conversation {
public:
    /// `unasked` takes what belongs to no request.
    explicit Conversation(Send unasked);
    ~Conversation();
    Q_DISABLE_COPY_MOVE(Conversation)

    static QByteArray keyOfRequest(const QJsonValue& id);
    static QByteArray keyOfResource(const QString& uri);

    /// Gives what says that it has been cancelled. None if something is under way by that key.
    std::optional<std::stop_token> begin(const QByteArray& key);
    /// Frees the key, unless it was cancelled: by now, the key may be another's.
    void end(const QByteArray& key, const std::stop_token& cancellation);
    void cancel(const QByteArray& key);
    void cancelAll();

    const Send tell;

private:
    std::mutex m_mutex;
    std::map<QByteArray, std::stop_source> m_underWay;
};

} // namespace countersign::mcp
