#include "api/Connectors.h"

namespace countersign {

Frame CallOutcome::toFrame() const
{
    return {encodeObject(*this), result};
}

Result<CallOutcome> CallOutcome::fromFrame(const Frame& frame)
{
    CallOutcome outcome = TRY(decode<CallOutcome>(frame.header));
    outcome.result = frame.body;
    return outcome;
}

} // namespace countersign
