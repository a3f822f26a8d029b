#pragma once

#include "inspect/Source.h"

namespace countersign {

/// Cuts a task's traffic into the pieces that could each be a cell's value.

using PieceVisitor = std::function<void(std::string_view)>;

/// Of pages and data, or of a workbook's sheets.
Result<> forEachPieceHeard(const Source& heard, const PieceVisitor& visit);
/// Also as they read behind percent-encoding, JSON's escapes, base64 or hex.
Result<> forEachPieceSent(const Source& sent, const PieceVisitor& visit);

} // namespace countersign
