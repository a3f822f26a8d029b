#pragma once

#include "findings/Inspection.h"
#include "findings/Rules.h"
#include "inspect/LeakCheck.h"
#include "inspect/office/Workbook.h"

namespace countersign {

/// What a check of one file shares among its parts.
struct CheckContext {
    const ContentRule& rule;
    const std::vector<Source>& inputs;
    Inspection& inspection;
    FindingList& findings;
    LeakCheck& leaks;
};

/// Every sheet's cells, hidden or not. The rule's columns apply to the first visible one.
Result<> checkSheets(const Workbook& book, const CheckContext& context);

/// Everything else in the package. A part of a kind that is not known is reported, never passed over.
Result<> checkParts(const Workbook& book, const CheckContext& context);

} // namespace countersign
