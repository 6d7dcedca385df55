#include "kernels/math/ssim.h"

#include "kernels/cuda/launch.cuh"

namespace deltascope::kernels {

namespace {

constexpr Memory device = Memory::Device;
constexpr int blockThreads = 128;

template <class T>
__global__ void sumEachStrip(math::SsimStrips<T, device> strips, math::SsimSums* sums)
{
    const Index strip = Index{blockIdx.x} * blockThreads + threadIdx.x;
    if (strip < strips.strips().area())
        sums[strip] = strips.sumStrip(strip);
}

template <class T>
void sumStrips(CudaContext& context, const math::SsimStrips<T, device>& strips,
               std::span<math::SsimSums> sums)
{
    auto* onDevice = reinterpret_cast<math::SsimSums*>(context.scratch(sums.size_bytes()).data());
    cuda::launch(sumEachStrip<T>, cuda::divideUp(std::ssize(sums), blockThreads), blockThreads,
                 context.stream(), strips, onDevice);
    cuda::check(cudaMemcpyAsync(sums.data(), onDevice, sums.size_bytes(), cudaMemcpyDeviceToHost,
                                context.stream()),
                "compute SSIM");
    context.synchronize();
}

} // namespace

template <>
std::optional<double> ssim(CudaContext& context, const AnyView<device>& reference,
                           const AnyView<device>& test, int channel, double range,
                           MaskView<device> mask, DeviceView<float> map,
                           const std::optional<AnyView<device>>& fallback)
{
    return math::meanSsim<device>(
        reference, test, channel, range, mask, map, fallback,
        [&](const auto& strips, auto sums) { sumStrips(context, strips, sums); });
}

} // namespace deltascope::kernels
