#pragma once

#include "sandbox/Cell.h"

namespace countersign {

constexpr const char* kScratchPath = "/scratch";

/// A bubblewrap command line, and the open files that it names by descriptor.
struct BubblewrapCommand {
    QStringList words;
    std::vector<File> descriptors;
};

/// Everything that a namespace cell can see is decided here. Bubblewrap writes the cell's pid to `info`.
Result<BubblewrapCommand> bubblewrapCommand(const CellSpec& spec, File info);

} // namespace countersign
