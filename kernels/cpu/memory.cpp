#include "deltascope/kernels/buffer.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

namespace deltascope::kernels {

#if !DELTASCOPE_HAS_CUDA
DeviceInfo probeDevice()
{
    throw CudaError("this build has no CUDA back end; install the CUDA toolkit and build again");
}
#endif

namespace detail {
namespace {

constexpr std::size_t hugePage = std::size_t{2} << 20;
/// From here on, one fault for a huge page is cheaper than one for each small page in use.
constexpr std::size_t mappedBytes = hugePage / 2;

/// Linux aligns a mapping to huge pages only if its length is a whole number of them.
std::size_t mappingLength(std::size_t bytes)
{
    return std::max(bytes, (bytes + hugePage - 1) / hugePage * hugePage);
}

} // namespace

template <>
void Release<Memory::Host>::operator()(std::byte* memory) const noexcept
{
    if (bytes >= mappedBytes)
        munmap(memory, mappingLength(bytes));
    else
        std::free(memory);
}

template <>
Allocation<Memory::Host> allocate(std::size_t bytes)
{
    if (bytes == 0)
        return {};
    if (bytes < mappedBytes) {
        auto* memory = static_cast<std::byte*>(std::calloc(bytes, 1));
        if (!memory)
            throw std::bad_alloc();
        return {memory, {bytes}};
    }
    auto* memory = mmap(nullptr, mappingLength(bytes), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        throw std::bad_alloc();

#ifdef MADV_HUGEPAGE
    madvise(memory, mappingLength(bytes), MADV_HUGEPAGE);
#endif
    return {static_cast<std::byte*>(memory), {bytes}};
}

template <>
void copyBytes(CpuContext& /*context*/, HostView<const std::byte> source,
               HostView<std::byte> target)
{
    for (Index y = 0; y < source.height; ++y)
        std::memcpy(target.row(y), source.row(y), source.width);
}

template <>
void fillBytes(CpuContext& /*context*/, HostView<std::byte> target, std::byte value)
{
    for (Index y = 0; y < target.height; ++y)
        std::memset(target.row(y), static_cast<int>(value), target.width);
}

} // namespace detail
} // namespace deltascope::kernels
