#pragma once

#include "base/Result.h"

#include <QStringList>

namespace countersign {

/// From now on this thread, and any that it starts, can change no file, and can read only these files and
/// what is in these folders. One that does not exist is passed over. A kernel without Landlock restricts
/// nothing.
Result<> confineToReading(const QStringList& paths);

/// From now on this thread, and any that it starts, can write to files only in these folders, even by way of
/// /proc. False where the kernel cannot promise that, which is before Linux 6.2.
bool confineWritingTo(const QStringList& folders);

} // namespace countersign
