#pragma once

#include "inspect/archive/Zip.h"

namespace countersign {

Result<> readZipArchive(const Zip& zip, ReaderContext& context);
Result<> readTar(ReaderContext& context);
/// gzip, bzip2, xz or zstd, around one member.
Result<> readCompressed(ReaderContext& context);

} // namespace countersign
