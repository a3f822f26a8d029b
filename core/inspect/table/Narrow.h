#pragma once

#include "base/States.h"
#include "findings/Rules.h"
#include "inspect/Source.h"
#include "platform/File.h"

namespace countersign {

/// Writes the wanted columns of a table, under their wanted names, as UTF-8 with commas.
/// Errors name the line but quote nothing, since the requester may not be allowed to read the file.
/// The answer says what each column holds.
Result<std::vector<ColumnKind>> narrowTable(const Source& table, const std::vector<WantedColumn>& columns,
                                            const ChunkSink& sink);

} // namespace countersign
