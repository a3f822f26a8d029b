#include "inspect/table/LargePages.h"

#include "base/Limits.h"

#include <sys/mman.h>

namespace countersign {

void preferLargePages(void* block, size_t bytes)
{
    constexpr size_t kLargePageBytes = 2 * kMiB;
    if (bytes >= 2 * kLargePageBytes && std::align(kLargePageBytes, kLargePageBytes, block, bytes))
        ::madvise(block, bytes - bytes % kLargePageBytes, MADV_HUGEPAGE);
}

} // namespace countersign
