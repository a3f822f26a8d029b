#include "agents/agentcore/QuietSessions.h"

#include <algorithm>

namespace countersign::agentcore {

QuietSessions::Visit::Visit(QuietSessions& owner, const SessionView& session)
    : m_owner(owner)
{
    std::unique_lock lock(m_owner.m_mutex);
    std::shared_ptr<Entry>& entry = m_owner.m_entries[session.task];
    if (!entry)
        entry = std::make_shared<Entry>(Entry{EarlyOutputs(session.task, session.policy), session.expires});
    m_entry = entry;
    ++m_entry->visits;
    m_owner.m_changed.wait(lock, [this] { return !m_entry->isBeingTaken; });
}

QuietSessions::Visit::~Visit()
{
    const std::scoped_lock lock(m_owner.m_mutex);
    --m_entry->visits;
    m_entry->quiet.setRemainingTime(m_owner.m_quietTime);
    ++m_owner.m_visitsEnded;
    m_owner.m_changed.notify_all();
}

void QuietSessions::Visit::noteMayWrite()
{
    const std::scoped_lock lock(m_owner.m_mutex);
    m_entry->mayHaveChanged = true;
}

void QuietSessions::Visit::noteBackgroundJob(qint64 job)
{
    const std::scoped_lock lock(m_owner.m_mutex);
    m_entry->outputs.noteBackgroundJob(job);
}

QuietSessions::QuietSessions(AgentLine& line, Duration quietTime)
    : m_line(line)
    , m_quietTime(quietTime)
{
    m_thread.start([this] { run(); });
}

QuietSessions::~QuietSessions()
{
    m_stop.request_stop();
    m_thread.waitForDone();
}

void QuietSessions::conclude(Client& client, const TaskId& task)
{
    std::unique_lock lock(m_mutex);
    const auto found = m_entries.find(task);
    if (found == m_entries.end())
        return;
    const std::shared_ptr<Entry> entry = found->second;
    m_entries.erase(found);
    m_changed.wait(lock, [&] { return !entry->isBeingTaken; });
    if (entry->visits == 0 && entry->mayHaveChanged && entry->outputs.hasHandedIn())
        take(lock, *entry, [&] { return entry->outputs.handIn(client); });
}

void QuietSessions::run()
{
    std::unique_lock lock(m_mutex);
    while (const auto entry = awaitQuietOne(lock)) {
        take(lock, *entry, [&]() -> Result<bool> {
            Client client = TRY(m_line.inBackground(m_stop.get_token()));
            return entry->outputs.handIn(client);
        });
    }
}

/// Null once the server is to end.
std::shared_ptr<QuietSessions::Entry> QuietSessions::awaitQuietOne(std::unique_lock<std::mutex>& lock)
{
    while (!m_stop.stop_requested()) {
        std::erase_if(m_entries,
                      [now = systemTime()](const auto& each) { return each.second->expires < now; });
        Duration wait = 1h;
        for (const auto& [task, entry] : m_entries) {
            if (entry->visits > 0 || !entry->mayHaveChanged)
                continue;
            if (entry->quiet.hasExpired())
                return entry;
            wait = std::min(wait, Duration(entry->quiet.remainingTime()));
        }
        m_changed.wait_for(lock, m_stop.get_token(), wait,
                           [this, seen = m_visitsEnded] { return m_visitsEnded != seen; });
    }
    return nullptr;
}

/// Whatever fails here is made good by the session's end, which takes every file that is left.
void QuietSessions::take(std::unique_lock<std::mutex>& lock, Entry& entry,
                         const std::function<Result<bool>()>& handIn)
{
    entry.isBeingTaken = true;
    lock.unlock();
    const Result<bool> isDone = handIn();
    lock.lock();
    entry.isBeingTaken = false;
    entry.mayHaveChanged = isDone ? !*isDone : isDone.error().code == ErrorCode::Unreachable;
    entry.quiet.setRemainingTime(m_quietTime);
    m_changed.notify_all();
}

} // namespace countersign::agentcore
