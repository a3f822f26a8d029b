#pragma once

#include "store/Blobs.h"
#include "store/TaskRecords.h"

namespace countersign {

/// Whether each address that a task's last attempt asked for gave it something to read. A redirect counts as
/// its end does, and a withheld workbook counts once its values were read.
QMap<QString, bool> fetchedAddresses(const std::vector<StepRecord>& steps);

/// The files that findings/Rules.h describes under `provenance`, with their names.
using ProvenanceFiles = std::vector<std::pair<QString, File>>;

/// What was sent and heard is gathered only for a leak check. Slow.
Result<ProvenanceFiles> provenanceFiles(const std::vector<StepRecord>& steps, bool isForLeakCheck,
                                        const Blobs& blobs);

} // namespace countersign
