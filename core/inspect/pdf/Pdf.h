#pragma once

#include "inspect/Reading.h"

namespace countersign {

Result<> readPdf(Reading& reading);

/// Writes a new PDF that has a picture of each page and nothing else.
Result<> writePdfOfPixels(const Source& original, const ChunkSink& sink);

} // namespace countersign
