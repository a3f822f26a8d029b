#pragma once

#include "inspect/archive/Zip.h"

namespace countersign {

Result<> readZipArchive(const Zip& zip, Reading& reading);
Result<> readTar(Reading& reading);
/// gzip, bzip2, xz or zstd, around one member.
Result<> readCompressed(Reading& reading);

} // namespace countersign
