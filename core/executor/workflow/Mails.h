#pragma once

#include "executor/workflow/Attempt.h"

namespace countersign {

/// If the policy sends this file as mail, the same with its Bcc taken out and its line ends put in order, so
/// that the bytes which are signed are those which are sent. One that cannot be read is left as it is, for
/// its check to say why. Slow.
StoredOutput readiedToMail(StoredOutput output, const Policy& terms, const Blobs& blobs);

/// The same for all that a run left.
Attempt withMailsReadied(Attempt attempt, const LiveTask& live);

} // namespace countersign
