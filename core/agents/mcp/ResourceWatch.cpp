#include "agents/mcp/ResourceWatch.h"

#include "agents/mcp/ConnectorTools.h"
#include "agents/mcp/Resources.h"
#include "base/Json.h"

#include <QHash>

namespace countersign::mcp {

namespace {

constexpr qsizetype kMaxWatched = 500;
/// A busy tenant must not keep the executor reading for subscribers.
constexpr Duration kRestBetweenComparisons = 250ms;
constexpr Duration kRestBeforeReconnecting = 2s;

/// That it is not there is something that the agent can see too.
Result<Digest> contentOf(Client& client, const QString& uri)
{
    if (uri == ResourceWatch::kToolList) {
        const QJsonArray tools = TRY(connectorToolDescriptions(client));
        return Digest::of(compactJson({{"tools", tools}}));
    }
    const auto read = readResource(client, uri);
    if (!read && read.error().code == ErrorCode::NotFound)
        return Digest();
    return read.map([](const QByteArray& json) { return Digest::of(json); });
}

} // namespace

ResourceWatch::ResourceWatch(AgentLine& line)
    : m_line(line)
{
}

ResourceWatch::~ResourceWatch()
{
    m_stop.request_stop();
    m_thread.waitForDone();
}

Result<> ResourceWatch::add(Client& client, const QStringList& uris, const Subscriber& subscriber)
{
    const std::scoped_lock lock(m_mutex);
    dropCancelled();
    // Every session watches the tools, and they are read once for all.
    const auto forTools = std::ranges::count(m_watched, kToolList, &Watched::uri) + uris.count(kToolList);
    if (std::ssize(m_watched) + uris.size() - forTools > kMaxWatched)
        return fail(ErrorCode::LimitBusy,
                    QString("At most %1 resources are watched at once. Subscribe to countersign://artifacts "
                            "to hear of all your latest files.")
                        .arg(kMaxWatched));
    std::vector<Watched> added;
    for (const QString& uri : uris) {
        const Digest content = TRY(contentOf(client, uri));
        added.push_back({uri, content, subscriber});
    }
    subscriber.begun();
    m_watched.insert(m_watched.end(), added.begin(), added.end());
    if (!std::exchange(m_isRunning, true))
        m_thread.start([this] { run(); });
    m_added.notify_all();
    return {};
}

void ResourceWatch::run()
{
    while (awaitSubscribers()) {
        const Result<> followed = follow();
        if (followed)
            continue;
        if (followed.error().code == ErrorCode::LoginFailed
            || followed.error().code == ErrorCode::RoleMissing)
            dismissAll();
        else
            rest(kRestBeforeReconnecting);
    }
}

/// False once the watch is to end.
bool ResourceWatch::awaitSubscribers()
{
    std::unique_lock lock(m_mutex);
    dropCancelled();
    m_added.wait(lock, m_stop.get_token(), [this] { return !m_watched.empty(); });
    return !m_stop.stop_requested();
}

/// Until nobody is left to tell.
Result<> ResourceWatch::follow()
{
    Client client = TRY(m_line.inBackground(m_stop.get_token()));
    for (;;) {
        TRY(client.ask(Subscribe()));
        {
            const std::scoped_lock lock(m_mutex);
            dropCancelled();
            if (m_watched.empty())
                return {};
            TRY(compare(client));
        }
        rest(kRestBetweenComparisons);
        TRY(client.awaitChange());
    }
}

Result<> ResourceWatch::compare(Client& client)
{
    QHash<QString, Digest> contents;
    for (Watched& each : m_watched) {
        if (!contents.contains(each.uri)) {
            const Digest content = TRY(contentOf(client, each.uri));
            contents.insert(each.uri, content);
        }
        const bool hasChanged = std::exchange(each.content, contents[each.uri]) != contents[each.uri];
        if (hasChanged && !each.subscriber.cancellation.stop_requested())
            each.subscriber.changed(each.uri);
    }
    return {};
}

/// The agent has been removed, and can see nothing. A client that reads again learns why.
void ResourceWatch::dismissAll()
{
    const std::scoped_lock lock(m_mutex);
    dropCancelled();
    for (const Watched& each : std::exchange(m_watched, {}))
        each.subscriber.changed(each.uri);
}

void ResourceWatch::dropCancelled()
{
    std::erase_if(m_watched,
                  [](const Watched& each) { return each.subscriber.cancellation.stop_requested(); });
}

void ResourceWatch::rest(Duration time)
{
    std::unique_lock lock(m_mutex);
    m_added.wait_for(lock, m_stop.get_token(), time, [] { return false; });
}

} // namespace countersign::mcp
