#pragma once

#include "client/Preview.h"

namespace countersign::ui {

/// The file on show: an artifact, or a file inside one.
struct Subject {
    RemoteFile file;
    qint64 size = 0;
    Inspection outline;
    Findings findings; ///< Those that lie in this file.
};

} // namespace countersign::ui
