#include "app/cli/heap.h"

#include <malloc.h>
#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>

namespace deltascope::cli {

void startHeapOnHugePage()
{
    constexpr int hugePage = 2 << 20;
    mallopt(M_MMAP_THRESHOLD, 4 * hugePage);
    mallopt(M_TRIM_THRESHOLD, 8 * hugePage);
    // The heap grows by a block that spans a whole huge page, and the block then shrinks to the
    // gap before that page. The gap is never touched, and so costs nothing.
    auto* block = static_cast<char*>(std::malloc(3 * std::size_t{hugePage}));
    const std::size_t length = hugePage - reinterpret_cast<std::uintptr_t>(block) % hugePage;
    madvise(block + length, hugePage, MADV_HUGEPAGE);
    [[gnu::used]] static const auto* const gap = std::realloc(block, length);
}

} // namespace deltascope::cli
