#pragma once

#include "inspect/workbook/OdfPart.h"

namespace countersign {

/// Reads an ods file's content for everything but its cells, and finds where its sheets are.
///
/// Nearly all of a large file is rows that hold only values, in which the visitor would find nothing, and
/// which the sheet's reader parses anyway. So each run of those is left out of this pass, for an empty row.
/// Should one turn out not to be among a sheet's cells, it is all read again whole.
Result<std::unique_ptr<OdfPartVisitor>> outlineOdsContent(QByteArrayView content, OdsStyles& styles);

} // namespace countersign
