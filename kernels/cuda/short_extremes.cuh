#pragma once

#include "kernels/cuda/sweep.cuh"

// A short signal is read in about as long as a kernel takes to start, so every step that waits for
// another counts. These kernels have no loop, rank by unsigned keys, which a warp reduces in one
// instruction, and carry the exact index along, so that the finisher needs no second look.

namespace deltascope::kernels::cuda {

/// Writes a channel's minimum if `low`, and else its maximum.
template <class T>
__device__ void store(const ExtremeTargets<T>& targets, int channel, bool low, T value, Index index)
{
    if (Extremes<T>* extremes = targets.extremes) {
        (low ? extremes[channel].min : extremes[channel].max) = value;
        (low ? extremes[channel].minIndex : extremes[channel].maxIndex) = index;
    }
    if (T* values = low ? targets.min : targets.max)
        values[channel] = value;
    if (int* indices = low ? targets.minIndex : targets.maxIndex)
        indices[channel] = static_cast<int>(index);
}

namespace short_signal {

inline constexpr int blockThreads = 256;
inline constexpr int threadSamples = 16;
inline constexpr int blockSamples = blockThreads * threadSamples;

/// Orders samples as unsigned numbers. 0 and -0 share a key.
template <class T>
struct Keys {
    using Key = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
    static constexpr Key sign = std::is_signed_v<T> ? Key{1} << (8 * sizeof(Key) - 1) : 0;

    static __device__ Key of(T sample)
    {
        if constexpr (std::is_integral_v<T>) {
            return static_cast<Key>(sample) ^ sign;
        } else {
            const auto bits = std::bit_cast<Key>(sample);
            return sample < 0 ? ~bits : bits | sign;
        }
    }

    static __device__ T sampleOf(Key key)
    {
        if constexpr (std::is_integral_v<T>)
            return static_cast<T>(key ^ sign);
        else
            return std::bit_cast<T>(key & sign ? key ^ sign : ~key);
    }
};

/// The largest key and its first index. For the minimum, keys are inverted. NaN has the key 0.
template <class T>
struct alignas(8) Best {
    Keys<T>::Key key;
    std::uint32_t index;

    __device__ void meetLater(Best rival) { *this = rival.key > key ? rival : *this; }

    [[nodiscard]] __device__ Best ofWarp() const
    {
        const auto largest = warpMax(key);
        return {largest, warpFirst(key == largest, index)};
    }
};

template <class T>
struct alignas(16) Both {
    Best<T> min;
    Best<T> max;

    /// Every thread gets it.
    template <int Threads>
    [[nodiscard]] __device__ Both ofBlock() const
    {
        __shared__ Both ofWarps[Threads / warpLanes];
        const Both own{min.ofWarp(), max.ofWarp()};
        if (threadIdx.x % warpLanes == 0)
            ofWarps[threadIdx.x / warpLanes] = own;
        __syncthreads();
        const Both other = ofWarps[threadIdx.x % (Threads / warpLanes)];
        return {other.min.ofWarp(), other.max.ofWarp()};
    }
};

/// Threads beyond the end read the last unit again.
template <class T>
__global__ __launch_bounds__(blockThreads) void search(const T* samples, std::uint32_t lastUnit,
                                                       Both<T>* records)
{
    releaseFinisher();
    constexpr int count = threadSamples / Unit<T>::pixels;
    Unit<T> units[count];
    std::uint32_t firsts[count];
#pragma unroll
    for (int k = 0; k < count; ++k) {
        firsts[k] =
            min((blockIdx.x * count + k) * blockThreads + threadIdx.x, lastUnit) * Unit<T>::pixels;
        units[k].load(samples + firsts[k]);
    }
    Both<T> own{{0, firsts[0]}, {0, firsts[0]}};
#pragma unroll
    for (int i = 0; i < threadSamples; ++i) {
        const T sample = units[i / Unit<T>::pixels].sample(i % Unit<T>::pixels);
        const std::uint32_t index = firsts[i / Unit<T>::pixels] + i % Unit<T>::pixels;
        const bool counts = sample == sample;
        own.min.meetLater({counts ? ~Keys<T>::of(sample) : 0, index});
        own.max.meetLater({counts ? Keys<T>::of(sample) : 0, index});
    }
    own = own.template ofBlock<blockThreads>();
    if (threadIdx.x == 0)
        records[blockIdx.x] = own;
}

template <class T>
__global__ __launch_bounds__(maxBlocks) void finish(const T* samples, const Both<T>* records,
                                                    std::uint32_t lastRecord,
                                                    ExtremeTargets<T> targets)
{
    awaitFirstKernel();
    const Both<T> own = records[min(threadIdx.x, lastRecord)];
    const Both<T> all = own.template ofBlock<maxBlocks>();
    if (threadIdx.x > 1)
        return;
    const bool low = threadIdx.x == 0;
    const Best<T> best = low ? all.min : all.max;
    T value = Keys<T>::sampleOf(low ? ~best.key : best.key);
    // A key tells neither the sign of a zero nor the bits of a NaN.
    if (std::is_floating_point_v<T> && (value == 0 || best.key == 0))
        value = samples[best.index];
    store(targets, 0, low, value, best.index);
}

/// Queues the search and returns true, if `source` is one short row of whole, aligned units.
template <class T>
bool tryEnqueue(Queue queue, DeviceView<const T> source, ExtremeTargets<T> targets)
{
    const Index blocks = divideUp(source.width, blockSamples);
    if (source.height > 1 || source.channels > 1 || blocks > maxBlocks || !rowsAligned(source) ||
        source.width % Unit<T>::pixels != 0)
        return false;
    Both<T>* records = recordsIn<Both<T>>(queue);
    launch(search<T>, blocks, blockThreads, queue.stream, source.data,
           static_cast<std::uint32_t>(source.width / Unit<T>::pixels - 1), records);
    launchFinisher(finish<T>, 1, maxBlocks, queue.stream, source.data, records,
                   static_cast<std::uint32_t>(blocks - 1), targets);
    return true;
}

} // namespace short_signal
} // namespace deltascope::kernels::cuda
