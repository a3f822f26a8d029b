#pragma once

#include "platform/File.h"

#include <QStringList>

#include <sys/types.h>

namespace countersign {

/// Starts a trusted program by its full path, in a process group of its own, with no signal blocked and only
/// these three files open. The caller must reap it. Unlike a QProcess, it belongs to no thread.
Result<pid_t> spawnProgram(const QStringList& command, const File& input, const File& output,
                           const File& errors);

} // namespace countersign
