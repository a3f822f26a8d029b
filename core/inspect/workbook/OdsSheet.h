#pragma once

#include "inspect/workbook/OdsStyles.h"
#include "inspect/workbook/Sheet.h"

namespace countersign {

/// `xml` is a document whose root holds one table and nothing else.
Result<SheetOutline> readOdsSheet(const ReaderContext::Unpack& xml, const OdsStyles& styles,
                                  const SheetHandlers& handlers);

bool isOdfShape(std::string_view element);
/// Whether this element of a cell is a comment or a drawing, and so no part of its value.
bool floatsOverCell(std::string_view element);

} // namespace countersign
