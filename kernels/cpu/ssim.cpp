#include "kernels/math/ssim.h"

#include "kernels/cpu/parallel.h"

#include <cstring>

namespace deltascope::kernels {
namespace {

/// Most of a real pair is equal, and that is found far faster for many strips at once.
template <class T>
void sumRow(const math::SsimStrips<T, Memory::Host>& strips, Index row,
            std::span<math::SsimSums> sums)
{
    constexpr Index run = 64;
    const Index top = row * strips.stripWindows;
    const Index windows = std::min(strips.windows().height - top, strips.stripWindows);
    for (Index left = 0; left < std::ssize(sums); left += run) {
        const Index count = std::min(run, std::ssize(sums) - left);
        const std::size_t bytes = (count + ssimWindow - 1) * strips.test.channels * sizeof(T);
        bool equal = strips.mask.empty();
        for (Index y = top; equal && y < top + windows + ssimWindow - 1; ++y)
            equal = std::memcmp(strips.reference.pixel(left, y), strips.test.pixel(left, y),
                                bytes) == 0;
        for (Index x = left; x < left + count; ++x) {
            sums[x] =
                equal ? math::SsimSums{0, static_cast<double>(windows * ssimWindow * ssimWindow)}
                      : strips.sumStrip(row * std::ssize(sums) + x);
        }
    }
}

} // namespace

template <>
std::optional<double> ssim(CpuContext& /*context*/, const AnyView<Memory::Host>& reference,
                           const AnyView<Memory::Host>& test, int channel, double range,
                           MaskView<Memory::Host> mask, HostView<float> map,
                           const std::optional<AnyView<Memory::Host>>& fallback)
{
    const auto sumStrips = [](const auto& strips, std::span<math::SsimSums> sums) {
        constexpr Index costPerWindow = 64;
        const Size grid = strips.strips();
        cpu::parallelFor(grid.height, strips.windows().area() * costPerWindow, [&](Index row) {
            sumRow(strips, row, sums.subspan(row * grid.width, grid.width));
        });
    };
    return math::meanSsim<Memory::Host>(reference, test, channel, range, mask, map, fallback,
                                        sumStrips);
}

} // namespace deltascope::kernels
