#pragma once

#include <sys/prctl.h>

namespace countersign {

/// From now on this process leaves no core dump, and no other program of the user's can attach to it.
inline void forbidDumps()
{
    ::prctl(PR_SET_DUMPABLE, 0);
}

} // namespace countersign
