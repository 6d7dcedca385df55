#include "kernels/math/ssim.h"

#include "kernels/cpu/parallel.h"

namespace deltascope::kernels {

template <>
std::optional<double> ssim(CpuContext& /*context*/, const AnyView<Memory::Host>& reference,
                           const AnyView<Memory::Host>& test, int channel, double range,
                           MaskView<Memory::Host> mask)
{
    const auto sumStrips = [](const auto& strips, std::span<math::SsimSums> sums) {
        constexpr Index costPerWindow = 64;
        const Size grid = strips.strips();
        cpu::parallelFor(grid.height, strips.windows().area() * costPerWindow, [&](Index row) {
            for (Index strip = row * grid.width; strip < (row + 1) * grid.width; ++strip)
                sums[strip] = strips.sumStrip(strip);
        });
    };
    return math::meanSsim<Memory::Host>(reference, test, channel, range, mask, sumStrips);
}

} // namespace deltascope::kernels
