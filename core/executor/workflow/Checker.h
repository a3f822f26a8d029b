#pragma once

#include "executor/CachedStore.h"
#include "executor/Workers.h"
#include "executor/workflow/ArtifactCheck.h"
#include "executor/workflow/PreparedInputs.h"

#include <QTimer>

#include <deque>
#include <mutex>

namespace countersign {

/// Takes artifacts from `checking` to `candidate` or `quarantined`, against both their contract and their
/// policy as it stands.
class Checker {
public:
    explicit Checker(CachedStore& store);

    /// Works through every artifact that is `checking`. Those that were sent there by name, as new ones are,
    /// go before those that a change of their policy sent there all together.
    void checkPending();
    /// All but its task's steps, which a worker reads.
    Result<ArtifactCheck> checkOf(const ArtifactRecord& artifact) const;
    Progress progressOf(const ArtifactId& artifactId) const;
    /// `tell` is called a few times a second at most, for each tenant that has a long check.
    void onProgress(const QObject* owner, const std::function<void(const QString& tenant)>& tell);
    /// Ends a check, and quarantines its file as uninspected.
    void abandon(const ArtifactRecord& artifact, const QString& person);
    void stop();

private:
    static constexpr const char* kWaitingItsTurn = "Waiting its turn";

    enum class Turn : std::uint8_t { First, Behind };

    /// What a worker and the main thread share of one check.
    struct Running {
        QString tenant;
        Turn turn = Turn::First;
        std::stop_source cancellation;
        std::mutex mutex;
        Progress progress{kWaitingItsTurn};
    };

    void noteNamedIn(const Event& event);
    void takeMoreOf(const QString& tenant);
    void start(const ArtifactRecord& artifact, Turn turn);
    /// Whether a check would only find again what it found under an earlier version of its policy.
    bool keepsItsFindings(const ArtifactRecord& artifact, const TaskContext& context) const;
    /// `began` is how its rules stood when the check began.
    void finish(const ArtifactId& artifactId, const TaskContext& began, Inspection inspection,
                const QString& person = {});

    CachedStore& m_store;
    PreparedTasks m_prepared{m_store};
    QHash<QString, std::deque<ArtifactId>> m_first; ///< By tenant.
    QHash<QString, std::shared_ptr<Running>> m_inHand;
    bool m_isStopping = false;
    QTimer m_progressed;
    Workers m_workers;
};

} // namespace countersign
