#pragma once

#include "agents/AgentLine.h"
#include "agents/agentcore/EarlyOutputs.h"

#include <QThreadPool>

#include <condition_variable>
#include <map>
#include <mutex>

namespace countersign::agentcore {

/// Some frameworks never stop a session, and this API has no other way to hand a file in. So one that has
/// gone quiet has its outputs sent to review. It stays open, as its agent may only be waiting for its user.
class QuietSessions {
    struct Entry;

public:
    /// A call on a session. No file is taken while one lasts, and none begins while files are being taken.
    class Visit {
    public:
        Visit(QuietSessions& owner, const SessionView& session);
        ~Visit();
        Q_DISABLE_COPY_MOVE(Visit)

        void noteMayWrite();
        void noteBackgroundJob(qint64 job);

    private:
        QuietSessions& m_owner;
        std::shared_ptr<Entry> m_entry;
    };

    QuietSessions(AgentLine& line, Duration quietTime);
    ~QuietSessions();
    Q_DISABLE_COPY_MOVE(QuietSessions)

    /// For a session that is about to be stopped. Its end would leave earlier versions waiting beside the
    /// last.
    void conclude(Client& client, const TaskId& task);

private:
    struct Entry {
        EarlyOutputs outputs; ///< For whoever has set `isBeingTaken`, or under the mutex while it is not set.
        Time expires;
        QDeadlineTimer quiet;
        int visits = 0;
        bool mayHaveChanged = false;
        bool isBeingTaken = false;
    };

    void run();
    std::shared_ptr<Entry> awaitQuietOne(std::unique_lock<std::mutex>& lock);
    void take(std::unique_lock<std::mutex>& lock, Entry& entry, const std::function<Result<bool>()>& handIn);

    AgentLine& m_line;
    const Duration m_quietTime;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::map<QString, std::shared_ptr<Entry>> m_entries;
    qint64 m_visitsEnded = 0;
    std::stop_source m_stop;
    QThreadPool m_thread;
};

} // namespace countersign::agentcore
