#pragma once

#include "executor/CachedStore.h"

#include <QDeadlineTimer>
#include <QTimer>

namespace countersign {

/// Erases content when its time has come, and leaves its history.
class Retention {
public:
    explicit Retention(CachedStore& store);

    /// This also happens by itself, soon after each change.
    void review();

    void stop() { m_timer.stop(); }

private:
    void note(const Event& event);
    /// Each says whether it has left some for later, so that requests are not held up.
    bool expireArtifacts();
    bool eraseFromTasks(const TaskScope& scope);
    bool goOnWithFullLook();

    CachedStore& m_store;
    QSet<QString> m_tasks;
    QSet<QString> m_artifacts;
    QDeadlineTimer m_nextFullLook{0};
    TaskBatch m_lookedAt;
    bool m_journalHoldsErased = true;
    QTimer m_timer;
};

} // namespace countersign
