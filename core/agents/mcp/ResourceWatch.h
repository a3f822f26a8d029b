#pragma once

#include "agents/AgentLine.h"
#include "base/Digest.h"

#include <QThreadPool>

#include <condition_variable>
#include <mutex>

namespace countersign::mcp {

/// Tells subscribers when a resource would read differently. The executor announces every change in the
/// agent's tenant, so passing those on would show when other people work. Each resource is read again
/// instead, as the agent, and compared.
class ResourceWatch {
public:
    /// Stands among resources for the list of tools. It is read by a client that has subscribed.
    static constexpr const char* kToolList = "tools";

    struct Subscriber {
        std::stop_token cancellation;
        std::function<void()> begun; ///< Is called before `changed` can be.
        std::function<void(const QString& uri)> changed;
    };

    explicit ResourceWatch(AgentLine& line);
    ~ResourceWatch();
    Q_DISABLE_COPY_MOVE(ResourceWatch)

    /// No change after `begun` is missed, though several may be told as one.
    Result<> add(Client& client, const QStringList& uris, const Subscriber& subscriber);

private:
    struct Watched {
        QString uri;
        Digest content;
        Subscriber subscriber;
    };

    void run();
    bool awaitSubscribers();
    Result<> follow();
    Result<> compare(Client& client);
    void dismissAll();
    void dropCancelled();
    void rest(Duration time);

    AgentLine& m_line;
    /// Held while resources are read, so that no change falls between a subscriber's first reading and the
    /// comparison that the change sets off.
    std::mutex m_mutex;
    std::condition_variable_any m_added;
    std::vector<Watched> m_watched;
    bool m_isRunning = false;
    std::stop_source m_stop;
    QThreadPool m_thread;
};

} // namespace countersign::mcp
