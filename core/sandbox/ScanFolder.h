#pragma once

#include "platform/File.h"
#include "platform/Home.h"

#include <vector>

namespace countersign {

/// Where the administrator keeps YARA rules, and ClamAV signatures.
QString scanFolderOf(const Home& home);

struct ScanFile {
    QString name;
    File content;
};

/// Every file that the scanners should load. One that cannot be read is an error, and not a rule the fewer.
Result<std::vector<ScanFile>> openScanFiles(const Home& home);

} // namespace countersign
