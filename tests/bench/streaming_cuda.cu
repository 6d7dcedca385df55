#include "tests/bench/streaming.h"

#include "kernels/cuda/launch.cuh"

namespace deltascope::bench {
namespace {

using kernels::Index;

constexpr int threads = 256;

__device__ uint4 operator^(uint4 a, uint4 b)
{
    return {a.x ^ b.x, a.y ^ b.y, a.z ^ b.z, a.w ^ b.w};
}

__device__ uint4 chunk(const std::byte* array, Index bytes, Index i)
{
    return array && i < bytes / 16 ? reinterpret_cast<const uint4*>(array)[i] : uint4{};
}

/// Keeps the reads from being optimised away.
__device__ unsigned sink;

template <int Chunks>
__global__ void moveBytes(Streams streams)
{
    uint4 seen{};
#pragma unroll
    for (int k = 0; k < Chunks; ++k) {
        const Index i = (Index{blockIdx.x} * Chunks + k) * threads + threadIdx.x;
        seen = seen ^ chunk(streams.first, streams.bytes, i) ^
               chunk(streams.second, streams.bytes, i) ^ chunk(streams.mask, streams.maskBytes, i);
        if (Chunks == 1 && i < streams.bytes / 16)
            reinterpret_cast<uint4*>(streams.target)[i] = seen;
    }
    if (Chunks > 1 && (seen.x ^ seen.y ^ seen.z ^ seen.w) == 0x12345678)
        atomicAdd(&sink, 1);
}

} // namespace

void streamOnDevice(kernels::Stream stream, const Streams& streams)
{
    const int chunks = streams.target ? 1 : 4;
    kernels::cuda::launch(streams.target ? moveBytes<1> : moveBytes<4>,
                          kernels::cuda::divideUp(streams.bytes / 16, threads * chunks), threads,
                          stream, streams);
}

} // namespace deltascope::bench
