#pragma once

#include "platform/FrameStream.h"

namespace countersign {

/// The inspector's side of the conversation with InspectorCell. Returns when the stream ends.
Result<> serveInspections(FrameStream& stream);

} // namespace countersign
