#pragma once

#include "inspect/Source.h"

namespace countersign {

/// Writes a new file of nothing but what can be seen of this one: a workbook's visible values, or the pixels
/// of a PDF or picture. Returns the copy's media type.
Result<QString> writeCleanCopy(const Source& file, const ChunkSink& sink);

} // namespace countersign
