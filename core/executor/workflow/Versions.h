#pragma once

#include "executor/access/Access.h"

namespace countersign {

/// Whether a requester can make a new version of the artifact `id`, which passes if it is empty. `fileName`
/// is the new file's, where that is known already.
Result<> checkSupersedable(const CachedStore& store, const Principal& requester, const PolicyRecord& policy,
                           const QString& id, const QString& fileName = {}, bool isRehearsed = false);

/// Links the one of a task's new artifacts that takes an earlier one's place. Returns that earlier one, which
/// is to be superseded, unless it has been sent or closed meanwhile.
std::optional<ArtifactRecord> supersede(const Store& store, const TaskRecord& task, const Policy& terms,
                                        std::vector<ArtifactRecord>& made);

/// The version that it supersedes, and the last approved file of its kind or its saved comparison's last
/// report, as far as the viewer may see into them.
std::vector<ArtifactCase> earlierVersionsOf(const CachedStore& store, const Principal& viewer,
                                            const ArtifactCase& subject);

} // namespace countersign
