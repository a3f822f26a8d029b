#pragma once

#include "api/Tasks.h"
#include "executor/access/Access.h"

/// Records with only what their viewer may see.
namespace countersign::view {

/// `brief` is what a list needs, and stays small however large the file's header is.
enum class Detail : std::uint8_t { Brief, Full };

ArtifactView artifact(const CachedStore& store, const ArtifactCase& subject, Detail detail);
/// For a reviewer who has an id from a rehearsal, while the real run has yet to make that file.
std::optional<ArtifactView> awaitedFile(const CachedStore& store, const Principal& viewer,
                                        const ArtifactId& id);
/// For where a file is found or mentioned: empty if its name is withheld, or the file was deleted.
QString keptName(const ArtifactCase& subject);
std::vector<DecisionView> decisions(const CachedStore& store, const ArtifactCase& subject);
StepView step(const StepCase& subject, Detail detail);
QString destinationAsSeen(const CachedStore& store, const DeliveryRecord& record,
                          const ArtifactCase& subject);
DeliveryView delivery(const CachedStore& store, const DeliveryRecord& record, const ArtifactCase& subject);
TaskSummary summary(const Principal& viewer, const TaskContext& context);
Result<TaskView> task(const CachedStore& store, const Principal& viewer, const TaskContext& context);
PolicyView policy(const CachedStore& store, const Principal& viewer, const PolicyRecord& record);
/// With the roles held in `tenants` only, where an empty name stands for the installation.
PrincipalView principal(const Principal& record, const QStringList& tenants);

/// As they see themselves.
inline PrincipalView self(const Principal& record)
{
    return principal(record, record.tenants() << QString());
}

} // namespace countersign::view
