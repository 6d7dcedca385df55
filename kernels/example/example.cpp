// Measures one wrong sample with the typed calls on the CPU, and with NPP's names on a GPU.

#include <deltascope/kernels/buffer.h>
#include <deltascope/kernels/norms.h>
#include <deltascope/kernels/npp.h>

#include <iostream>

using namespace deltascope::kernels;

#if DELTASCOPE_HAS_CUDA
static double normOnGpu(HostView<const std::uint8_t> reference, HostView<const std::uint8_t> test)
{
    using namespace deltascope::npp;
    CudaContext gpu;
    DeviceBuffer<Npp8u> src1(test.size());
    DeviceBuffer<Npp8u> src2(reference.size());
    DeviceBuffer<Npp64f> result({1, 1});
    copy(gpu, test, src1.view());
    copy(gpu, reference, src2.view());

    const NppiSize size{static_cast<int>(test.width), static_cast<int>(test.height)};
    const NppStreamContext stream{.hStream = gpu.stream()};
    std::size_t bytes = 0;
    nppiNormRelInfGetBufferHostSize_8u_C1R_Ctx(size, &bytes, stream);
    DeviceBuffer<Npp8u> scratch({static_cast<Index>(bytes), 1});
    if (nppiNormRel_Inf_8u_C1R_Ctx(src1.view().data, size.width, src2.view().data, size.width, size,
                                   result.view().data, scratch.view().data, stream) != NPP_SUCCESS)
        throw CudaError("the call failed");

    double norm = 0;
    copy(gpu, result.view(), signalView<Memory::Host>(&norm, 1));
    return norm;
}
#endif

int main()
{
    CpuContext cpu;
    HostBuffer<std::uint8_t> reference({640, 480});
    HostBuffer<std::uint8_t> test({640, 480});
    fill(cpu, reference.view(), 200);
    fill(cpu, test.view(), 200);
    *test.view().pixel(17, 4) = 150;

    const RelativeError error = normRelInf(cpu, reference.view().readOnly(), test.view())[0];
    std::cout << "CPU: " << error.norm() << '\n';
#if DELTASCOPE_HAS_CUDA
    try {
        const double norm = normOnGpu(reference.view(), test.view());
        std::cout << "GPU: " << norm << '\n';
    } catch (const CudaError& reason) {
        std::cout << "No GPU: " << reason.what() << '\n';
    }
#endif
}
