#include "kernels/cuda/maxima.cuh"
#include "kernels/cuda/short_extremes.cuh"
#include "kernels/cuda/sweep.cuh"
#include "kernels/sample_lists.h"

// The sweep remembers only which unit holds each extreme; the finisher looks inside that one.

namespace deltascope::kernels::cuda {
namespace {

using math::Extreme;
using math::Leader;

/// Narrow samples take a whole register anyway.
template <class T>
using Wide = std::conditional_t<packed<T>, int, T>;

template <class T>
struct Leaders {
    Leader<Extreme::Min, Wide<T>> min;
    Leader<Extreme::Max, Wide<T>> max;
};

template <class T>
using Record = PerChannel<Leaders<T>>;

/// As math::every(), but free to choose between 0 and -0, which makes it one instruction.
template <Extreme E, class T>
__device__ T better(T a, T b)
{
    return E == Extreme::Min ? min(a, b) : max(a, b);
}

template <Extreme E, class T>
__device__ std::uint32_t betterHalves(std::uint32_t a, std::uint32_t b)
{
    if constexpr (std::is_signed_v<T>)
        return E == Extreme::Min ? __vmins2(a, b) : __vmaxs2(a, b);
    else
        return E == Extreme::Min ? __vminu2(a, b) : __vmaxu2(a, b);
}

/// Bytes take part as the high bytes of half words, as in Maxima.
template <Extreme E, class T>
__device__ int bestOfPacked(const Unit<T>& unit)
{
    std::uint32_t best = unit.words[0];
#pragma unroll
    for (int i = 0; i < unit.wordCount; ++i) {
        if (i > 0)
            best = betterHalves<E, T>(best, unit.words[i]);
        if constexpr (sizeof(T) == 1)
            best = betterHalves<E, T>(best, unit.words[i] << 8);
    }
    best = betterHalves<E, T>(best, best << 16);
    return static_cast<T>(best >> (32 - 8 * sizeof(T)));
}

/// NaN only if the channel holds nothing else.
template <Extreme E, class T, int Channels>
__device__ Wide<T> bestOf(const Unit<T, Channels>& unit, int channel)
{
    if constexpr (packed<T> && Channels == 1) {
        return bestOfPacked<E>(unit);
    } else {
        Wide<T> best = unit.sample(channel);
#pragma unroll
        for (int i = 1; i < unit.pixels; ++i)
            best = better<E, Wide<T>>(best, unit.sample(i * Channels + channel));
        return best;
    }
}

/// Leader::meet() for a rival from a later place, which loses ties unless there is no leader yet.
template <Extreme E, class T>
__device__ void meetLater(Leader<E, Wide<T>>& leader, Wide<T> value, Index place)
{
    // An 8- or 16-bit sample always beats the int that a leader starts with.
    const bool first = !packed<T> && leader.place == leader.nowhere && value == leader.value;
    if (first || math::beats<E>(value, leader.value))
        leader = {value, place};
}

template <Extreme E, class T>
__device__ Leader<E, T> warpLeader(Leader<E, T> leader)
{
    T best = leader.value;
    if constexpr (std::is_integral_v<T>) {
        // Flipping these bits makes the best value the largest unsigned one.
        using Bits = std::make_unsigned_t<T>;
        constexpr auto flip = static_cast<Bits>(math::weakest<E, T>);
        best = static_cast<T>(warpMax(static_cast<Bits>(best) ^ flip) ^ flip);
    } else {
        for (int distance = warpLanes / 2; distance > 0; distance /= 2)
            best = better<E>(best, __shfl_xor_sync(wholeWarp, best, distance));
    }
    return {best, warpFirst(leader.value == best, leader.place)};
}

/// The leaders of a block of sweepThreads, in the lanes of its first warp.
template <class T>
__device__ Leaders<T> blockLeaders(Leaders<T> leaders)
{
    __shared__ alignas(Leaders<T>) std::byte storage[sweepWarps * sizeof(Leaders<T>)];
    auto* ofWarps = reinterpret_cast<Leaders<T>*>(storage);
    leaders = {warpLeader(leaders.min), warpLeader(leaders.max)};
    if (threadIdx.x % warpLanes == 0)
        ofWarps[threadIdx.x / warpLanes] = leaders;
    __syncthreads();
    if (threadIdx.x >= warpLanes)
        return leaders;
    leaders = ofWarps[threadIdx.x % sweepWarps];
    return {warpLeader(leaders.min), warpLeader(leaders.max)};
}

template <class T, int Channels>
__global__ __launch_bounds__(sweepThreads, sweepBlocksPerMultiprocessor) void findExtremes(
    Sweep<T, Channels, Inputs::Reference> sweep, Record<T>* records)
{
    Leaders<T> leaders[Channels];
    sweep.run([&](const Piece<T, Channels>& piece) {
        const Index place = piece.at.y * sweep.size().width + piece.at.x;
#pragma unroll
        for (int channel = 0; channel < Channels; ++channel) {
            meetLater<Extreme::Min, T>(leaders[channel].min,
                                       bestOf<Extreme::Min>(piece.reference, channel), place);
            meetLater<Extreme::Max, T>(leaders[channel].max,
                                       bestOf<Extreme::Max>(piece.reference, channel), place);
        }
    });
#pragma unroll
    for (int channel = 0; channel < Channels; ++channel) {
        if (channel > 0)
            __syncthreads();
        const Leaders<T> ofBlock = blockLeaders(leaders[channel]);
        if (threadIdx.x == 0)
            records[blockIdx.x][channel] = ofBlock;
    }
}

/// One block a channel. Half of its first warp searches the unit of the minimum, a lane to a pixel,
/// and the other half that of the maximum.
template <class T>
__global__ void finishExtremes(DeviceView<const T> source, const Record<T>* records, int count,
                               ExtremeTargets<T> targets)
{
    static_assert(maxBlocks <= sweepThreads && Unit<T>::pixels <= warpLanes / 2);
    awaitFirstKernel();
    const int channel = blockIdx.x;
    const Leaders<T> leaders =
        blockLeaders(threadIdx.x < count ? records[threadIdx.x][channel] : Leaders<T>{});
    if (threadIdx.x >= warpLanes)
        return;

    const bool low = threadIdx.x < warpLanes / 2;
    const int lane = threadIdx.x % (warpLanes / 2);
    const bool allNan = leaders.min.place == leaders.min.nowhere;
    const Index unit = allNan ? 0 : low ? leaders.min.place : leaders.max.place;
    const Index index = min(unit + lane, source.size().area() - 1);
    const Index y = source.height == 1 ? 0 : index / source.width;
    const T value = source.pixel(index - y * source.width, y)[channel];
    const unsigned matches =
        __ballot_sync(wholeWarp, allNan || value == (low ? leaders.min.value : leaders.max.value));
    if (lane == __ffs(low ? matches : matches >> warpLanes / 2) - 1)
        store(targets, channel, low, value, index);
}

} // namespace

template <class T>
void enqueueExtremes(Queue queue, DeviceView<const T> source, ExtremeTargets<T> targets)
{
    if (short_signal::tryEnqueue(queue, source, targets))
        return;
    Record<T>* records = recordsIn<Record<T>>(queue);
    const auto find = [&]<int N>(ChannelCount<N>) {
        const Sweep<T, N, Inputs::Reference> sweep({source, {}, {}});
        launch(findExtremes<T, N>, sweep.blocks(), sweepThreads, queue.stream, sweep, records);
        launchFinisher(finishExtremes<T>, N, sweepThreads, queue.stream, source, records,
                       sweep.blocks(), targets);
    };
    if constexpr (ImageSample<T>)
        withChannels(source.channels, find);
    else
        find(ChannelCount<1>{});
}

#define INSTANTIATE(T, M) template void enqueueExtremes(Queue, View<const T, M>, ExtremeTargets<T>);
DELTASCOPE_EACH_REAL_SAMPLE(INSTANTIATE, Memory::Device)

} // namespace deltascope::kernels::cuda
