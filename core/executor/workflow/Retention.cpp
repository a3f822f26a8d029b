#include "executor/workflow/Retention.h"

#include "executor/Workers.h"

namespace countersign {

namespace {

constexpr qint64 kErasedAtOnce = 20;
constexpr Duration kAfterChange = 200ms;
constexpr Duration kBetweenLooks = 5s;
constexpr Duration kBetweenFullLooks = 1h;

} // namespace

Retention::Retention(CachedStore& store)
    : m_store(store)
{
    store.listen(&m_timer, [this](const Event& event) { note(event); });
    m_timer.setSingleShot(true);
    m_timer.callOnTimeout([this] {
        try {
            review();
        } catch (const StoreFailure& failure) {
            // Nobody waits on this, and what it would erase does no harm by staying.
            qWarning("%s", qPrintable(failure.error.message));
            m_timer.start(kBetweenFullLooks);
        }
    });
    m_timer.start(kAfterChange);
}

void Retention::note(const Event& event)
{
    m_tasks.insert(event.details["task"].toString());
    m_artifacts.insert(event.details["artifact"].toString());
    m_journalHoldsErased
        |= event.name.endsWith(".deleted") || event.name.endsWith(".expired") || event.name == "task.erased";
    if (event.name == "work.resumed") {
        m_nextFullLook.setRemainingTime(0);
        m_lookedAt = {};
    }
    if (m_timer.remainingTimeAsDuration() > kAfterChange)
        m_timer.start(kAfterChange);
}

void Retention::review()
{
    bool hasMore = expireArtifacts();
    for (const QString& id : std::exchange(m_artifacts, {})) {
        if (const auto artifact = m_store.artifact(id))
            m_tasks.insert(artifact->task);
    }
    for (const QString& id : std::exchange(m_tasks, {})) {
        if (!id.isEmpty())
            eraseFromTasks(id);
    }
    if (m_nextFullLook.hasExpired() && goOnWithFullLook())
        hasMore = true;
    m_store.eraseUnusedBlobs();
    m_journalHoldsErased = m_journalHoldsErased && (hasMore || !m_store.emptyJournal());
    m_store.reserve().refill();
    m_timer.start(hasMore ? 0ms : kBetweenLooks);
}

bool Retention::expireArtifacts()
{
    if (m_store.doubtsClock()) {
        if (!m_store.isClockDoubted())
            m_store.commit({"clock.doubted"}); // So that a restart does not forget it.
        return false;
    }
    const std::vector<ArtifactRecord> expired = m_store.expiredArtifacts(m_store.now(), kErasedAtOnce);
    for (const ArtifactRecord& artifact : expired) {
        m_store.commit({"artifact.expired",
                        artifact.tenant,
                        {},
                        {{"artifact", artifact.id}, {"sha256", artifact.digest.hex()}}},
                       [&](Store::Writer& writer) { writer.move(artifact, ArtifactMove::Erase); });
    }
    return std::ssize(expired) == kErasedAtOnce;
}

bool Retention::goOnWithFullLook()
{
    if (eraseFromTasks(m_lookedAt) || ++m_lookedAt.number < m_store.taskBatches())
        return true;
    m_lookedAt = {};
    m_nextFullLook.setRemainingTime(kBetweenFullLooks);
    return false;
}

bool Retention::eraseFromTasks(const TaskScope& scope)
{
    const auto erase = [this](std::vector<TaskRecord> records, Erased what, const QString& event) {
        for (TaskRecord& record : records) {
            record.erased = what;
            m_store.commit({event, record.tenant, {}, {{"task", record.id}}},
                           [&](Store::Writer& writer) { writer.put(record); });
        }
        return std::ssize(records) == kErasedAtOnce;
    };
    const Store& store = m_store;
    const Time now = m_store.now();
    return erase(store.tasksWithSpentInputs(scope, kErasedAtOnce), Erased::Inputs, "task.inputs_erased")
           || (!m_store.doubtsClock()
               && erase(store.tasksPastKeep(scope, now, now - ArtifactRule().keep, kErasedAtOnce),
                        Erased::Everything, "task.erased"));
}

} // namespace countersign
