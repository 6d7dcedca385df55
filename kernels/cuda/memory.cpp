#include "deltascope/kernels/buffer.h"

#include "kernels/cuda/check.h"

#include <algorithm>

namespace deltascope::kernels::detail {

using cuda::check;

template <>
void Release<Memory::Device>::operator()(std::byte* memory) const noexcept
{
    cudaFree(memory);
}

template <>
Allocation<Memory::Device> allocate(std::size_t bytes)
{
    if (bytes == 0)
        return {};
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes), "allocate device memory");
    return {static_cast<std::byte*>(memory), {bytes}};
}

template <Memory M, Memory From, Memory To>
void copyBytes(Context<M>& context, View<const std::byte, From> source, View<std::byte, To> target)
{
    if constexpr (From == Memory::Host) {
        if (source.scattered()) {
            HostBuffer<std::byte> gathered(source.size());
            for (Index y = 0; y < source.height; ++y)
                std::copy_n(source.row(y), source.width, gathered.view().row(y));
            return copy(context, gathered.view(), target);
        }
    }
    // A two-dimensional copy is slow for narrow rows, and refuses steps above 2 GiB.
    const bool unpadded = source.step == source.width && target.step == target.width;
    check(unpadded || source.height == 1
              ? cudaMemcpyAsync(target.data, source.data, source.size().area(), cudaMemcpyDefault,
                                context.stream())
              : cudaMemcpy2DAsync(target.data, target.step, source.data, source.step, source.width,
                                  source.height, cudaMemcpyDefault, context.stream()),
          "copy samples");
    if constexpr (From == Memory::Host || To == Memory::Host)
        context.synchronize();
}

template void copyBytes(CudaContext&, HostView<const std::byte>, DeviceView<std::byte>);
template void copyBytes(CudaContext&, DeviceView<const std::byte>, HostView<std::byte>);
template void copyBytes(CudaContext&, DeviceView<const std::byte>, DeviceView<std::byte>);

template <>
void fillBytes(CudaContext& context, DeviceView<std::byte> target, std::byte value)
{
    const int byte = static_cast<int>(value);
    check(target.step == target.width || target.height == 1
              ? cudaMemsetAsync(target.data, byte, target.size().area(), context.stream())
              : cudaMemset2DAsync(target.data, target.step, byte, target.width, target.height,
                                  context.stream()),
          "fill device memory");
}

} // namespace deltascope::kernels::detail
