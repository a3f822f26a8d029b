#pragma once

#include "executor/CachedStore.h"

namespace countersign {

/// How much of a task and its artifacts someone may see, from least to most.
enum class Visibility : std::uint8_t {
    None, ///< To them it does not exist.
    Outline, ///< Identifiers, states and finding codes.
    Requester, ///< What the contract shares.
    Reviewer,
};

struct ArtifactCase {
    ArtifactRecord artifact;
    TaskContext context;
    Visibility visibility = Visibility::None;
};

struct StepCase {
    StepRecord step;
    TaskContext context;
    Visibility visibility = Visibility::None;
};

struct DeliveryCase {
    DeliveryRecord delivery;
    ArtifactCase subject;
};

/// For a record that is already in hand. Its visibility may be None.
ArtifactCase caseOf(const CachedStore& store, const Principal& viewer, const ArtifactRecord& artifact);
Visibility visibilityOfArtifacts(const Principal& viewer, const TaskContext& context);
Visibility visibilityOfTask(const Principal& viewer, const TaskContext& context);
/// Whether they get what a cell printed or named (`Output`), or the content of its files (`Files`).
bool isShared(Shares wanted, Visibility visibility, const TaskContext& context);

/// Reviewers always may. A requester needs `shares = "files"`, and a file that passed its checks and stands
/// or was returned.
Result<> checkSeesContent(const ArtifactCase& subject);
/// The same for a snapshot, a picture or a download, which must not have been withheld.
Result<> checkSeesContent(const StepCase& subject);
/// A cell could signal by the number and timing of its steps, so a requester needs `shares = "output"`.
Result<> checkSeesSteps(const Principal& viewer, const TaskContext& context);

Result<> checkIsReviewer(const ArtifactCase& subject);
/// Whether they could have a clean copy made of it now.
Result<> checkCopyable(const ArtifactCase& subject);

/// `not_found`, alike for what does not exist and what the viewer may not see.
Failure noSuch(const QString& kind, const QString& id);
/// A rehearsal's id leads everyone but its requester to the real run.
Result<TaskContext> findTask(const CachedStore& store, const Principal& viewer, const TaskId& id);
Result<StepCase> findStep(const CachedStore& store, const Principal& viewer, const StepId& id);
/// A real run's file leads its requester to the rehearsal's.
Result<ArtifactCase> findArtifact(const CachedStore& store, const Principal& viewer, const ArtifactId& id);
Result<DeliveryCase> findDelivery(const CachedStore& store, const Principal& viewer, const DeliveryId& id);
/// `tenant` may be empty if only one of the viewer's tenants has a policy of that name.
Result<PolicyRecord> findPolicy(const CachedStore& store, const Principal& viewer, const QString& name,
                                const QString& tenant);

Result<> checkRequester(const Policy& policy, const Principal& requester);
/// Whether the policy also lets them use this tool.
Result<> checkPermitted(const Policy& policy, const Principal& requester, const QString& tool = "code");
/// Whether they would review what is made under it.
bool reviewsUnder(const Policy& policy, const Principal& person);
/// Those under which they would, each as "tenant/name".
QStringList policiesReviewedBy(const CachedStore& store, const Principal& person);

Result<> requireRole(const Principal& person, Role role, const QString& tenant);

} // namespace countersign
