#include "tests/bench/streaming.h"

#include "kernels/cpu/dispatch.h"
#include "kernels/cpu/parallel.h"

#include <atomic>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/bench/streaming_cpu.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deltascope::kernels::cpu::HWY_NAMESPACE {
namespace {

bool allZero(const std::uint8_t* first, const std::uint8_t* second, Index bytes)
{
    const Tag<std::uint8_t> d;
    auto seen = hn::Zero(d);
    for (Index i = 0; i + lanes<std::uint8_t> <= bytes; i += lanes<std::uint8_t>) {
        prefetchAhead(first + i);
        prefetchAhead(second + i);
        seen = hn::Or3(seen, hn::LoadU(d, first + i), hn::LoadU(d, second + i));
    }
    return hn::AllTrue(d, hn::Eq(seen, hn::Zero(d)));
}

} // namespace
} // namespace deltascope::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace deltascope::bench {

using namespace kernels;
using namespace kernels::cpu;

void readOnCpu(const std::byte* first, const std::byte* second, Index bytes)
{
    const auto allZero = DELTASCOPE_DISPATCH(allZero);
    const Parts parts(HostView<const std::byte>{first, bytes, 1});
    std::atomic<int> zeroParts = 0; // Keeps the reads from being optimised away.
    parts.inParallel([&](Index part) {
        const PixelRun run = parts.first(part);
        if (allZero(reinterpret_cast<const std::uint8_t*>(first) + run.x,
                    reinterpret_cast<const std::uint8_t*>(second) + run.x, run.pixels))
            ++zeroParts;
    });
}

} // namespace deltascope::bench
#endif
