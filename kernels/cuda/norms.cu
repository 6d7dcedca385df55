#include "kernels/cuda/maxima.cuh"
#include "kernels/cuda/sweep.cuh"
#include "kernels/sample_lists.h"

namespace deltascope::kernels::cuda {
namespace {

/// A block's record: each channel's largest error and then its largest reference.
constexpr int slotCount = 2 * maxChannels;
using Record = std::array<double, slotCount>;

/// Writes the largest valueOf(slot) of the block's threads to each of the first Slots of its
/// record.
template <int Slots, class ValueOf>
__device__ void recordMaxima(Record* records, ValueOf valueOf)
{
    __shared__ double ofWarps[Slots][sweepWarps];
    const int warp = threadIdx.x / warpLanes;
    const int lane = threadIdx.x % warpLanes;
#pragma unroll
    for (int slot = 0; slot < Slots; ++slot) {
        const auto value = valueOf(slot);
        if (lane == 0)
            ofWarps[slot][warp] = value;
    }
    __syncthreads();
    if (warp >= Slots)
        return;
    const double largest = warpMax(ofWarps[warp][lane % sweepWarps]);
    if (lane == 0)
        records[blockIdx.x][warp] = largest;
}

/// One warp's work: the largest of a slot over all records.
__device__ double largestOfSlot(const Record* records, int count, int slot)
{
    double largest = 0;
#pragma unroll
    for (int i = 0; i < maxBlocks; i += warpLanes) {
        const int block = i + threadIdx.x % warpLanes;
        largest = max(largest, block < count ? records[block][slot] : 0.0);
    }
    return warpMax(largest);
}

template <class T, int Channels>
__global__ __launch_bounds__(sweepThreads, sweepBlocksPerMultiprocessor) void findNorms(
    Sweep<T, Channels, Inputs::MaskedPair> sweep, Record* records)
{
    Maxima<math::Error<T>, Channels> errors;
    Maxima<math::Magnitude<T>, Channels> references;
    sweep.run([&](const Piece<T, Channels>& piece) {
        raiseByErrors(errors, piece.reference, piece.test);
        raiseByMagnitudes(references, piece.reference);
    });
    recordMaxima<2 * Channels>(records, [&](int slot) {
        return slot % 2 == 0 ? warpMax(errors.ofChannel(slot / 2))
                             : warpMax(references.ofChannel(slot / 2));
    });
}

/// Two warps a channel.
__global__ void finishNorms(const Record* records, int count, NormTargets targets)
{
    __shared__ Record largest;
    awaitFirstKernel();
    const int warp = threadIdx.x / warpLanes;
    const double value = largestOfSlot(records, count, 2 * targets.first + warp);
    if (threadIdx.x % warpLanes == 0)
        largest[warp] = value;
    __syncthreads();
    if (threadIdx.x >= targets.count)
        return;
    const RelativeError error{largest[2 * threadIdx.x], largest[2 * threadIdx.x + 1]};
    if (targets.errors)
        targets.errors[threadIdx.x] = error;
    if (targets.norms)
        targets.norms[threadIdx.x] = error.norm();
}

/// A complex sample is read as a pixel of two channels.
template <class T, int Channels>
__global__ __launch_bounds__(sweepThreads, sweepBlocksPerMultiprocessor) void findLargestRank(
    Sweep<T, Channels, Inputs::Pair> sweep, Record* records)
{
    Maxima<std::conditional_t<Channels == 1, math::Error<T>, double>, 1> ranks;
    sweep.run([&](const Piece<T, Channels>& piece) {
        if constexpr (Channels == 1) {
            raiseByErrors(ranks, piece.reference, piece.test);
        } else {
#pragma unroll
            for (int i = 0; i < 2 * piece.reference.pixels; i += 2) {
                const Complex<T> reference{piece.reference.sample(i),
                                           piece.reference.sample(i + 1)};
                const Complex<T> test{piece.test.sample(i), piece.test.sample(i + 1)};
                ranks.raise(0, math::errorRank(reference, test));
            }
        }
    });
    recordMaxima<1>(records, [&](int /*slot*/) { return warpMax(ranks.ofChannel(0)); });
}

/// One warp.
template <class T>
__global__ void finishMaximumError(const Record* records, int count, double* error)
{
    awaitFirstKernel();
    const double rank = largestOfSlot(records, count, 0);
    if (threadIdx.x == 0)
        *error = math::errorOfRank<T>(rank);
}

template <class T>
auto partsOf(DeviceView<const T> view)
{
    if constexpr (ComplexSample<T>)
        return DeviceView<const decltype(T::re)>{
            reinterpret_cast<const decltype(T::re)*>(view.data), view.width, view.height, 2,
            view.step};
    else
        return view;
}

} // namespace

template <class T>
void enqueueNorms(Queue queue, const DevicePair<T>& pair, NormTargets targets)
{
    Record* records = recordsIn<Record>(queue);
    const int blocks = withChannels(pair.reference.channels, [&]<int N>(ChannelCount<N>) {
        const Sweep<T, N, Inputs::MaskedPair> sweep(pair);
        launch(findNorms<T, N>, sweep.blocks(), sweepThreads, queue.stream, sweep, records);
        return sweep.blocks();
    });
    launchFinisher(finishNorms, 1, 2 * targets.count * warpLanes, queue.stream, records, blocks,
                   targets);
}

template <class T>
void enqueueMaximumError(Queue queue, DeviceView<const T> reference, DeviceView<const T> test,
                         double* error)
{
    using Part = typename decltype(partsOf(reference))::Value;
    constexpr int parts = sizeof(T) / sizeof(Part);
    const Sweep<Part, parts, Inputs::Pair> sweep({partsOf(reference), partsOf(test), {}});
    Record* records = recordsIn<Record>(queue);
    launch(findLargestRank<Part, parts>, sweep.blocks(), sweepThreads, queue.stream, sweep,
           records);
    launchFinisher(finishMaximumError<T>, 1, warpLanes, queue.stream, records, sweep.blocks(),
                   error);
}

#define INSTANTIATE_NORMS(T, M) template void enqueueNorms(Queue, const Pair<T, M>&, NormTargets);
DELTASCOPE_EACH_NORM_SAMPLE(INSTANTIATE_NORMS, Memory::Device)

#define INSTANTIATE_ERROR(T, M)                                                                    \
    template void enqueueMaximumError(Queue, View<const T, M>, View<const T, M>, double*);
DELTASCOPE_EACH_SIGNAL_SAMPLE(INSTANTIATE_ERROR, Memory::Device)

} // namespace deltascope::kernels::cuda
