#pragma once

#include "base/Limits.h"

#include <malloc.h>

namespace countersign {

/// For a program that streams files. The C library would hand each chunk's memory back to the kernel, which
/// must then clear it again for the next.
inline void keepFreedChunks()
{
    ::mallopt(M_MMAP_THRESHOLD, 4 * kChunkBytes);
    ::mallopt(M_TRIM_THRESHOLD, 8 * kChunkBytes);
}

} // namespace countersign
