#pragma once

#include "inspect/ReaderContext.h"

namespace countersign {

// Files that are shown as names beside their values.

/// The arguments of a call to a tool.
Result<> readToolCall(ReaderContext& context);
/// The body of a form that a browser filled in.
Result<> readWebForm(ReaderContext& context);

/// For a JSON file, which may be the body of a request: whether a form could carry it, and whether it keeps
/// to its rule's schema.
Result<> checkAsRequestBody(ReaderContext& context);

} // namespace countersign
