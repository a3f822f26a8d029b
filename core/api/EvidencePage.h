#pragma once

#include "api/Tasks.h"

namespace countersign {

/// The web page that has a row's value, as much of it as one picture holds, with the key and the value
/// marked. The picture's `found` says where they are.
struct GetEvidencePage : RowInView {
    static constexpr const char* kName = "artifact.source_page";
    using Reply = Picture;
};
DESCRIBE_DERIVED(GetEvidencePage, RowInView)

} // namespace countersign
