#pragma once

#include "inspect/ReaderContext.h"

namespace countersign {

Result<> readPdf(ReaderContext& context);

/// Writes a new PDF that has a picture of each page and nothing else.
Result<> writePdfOfPixels(const Source& original, const ChunkSink& sink);

} // namespace countersign
