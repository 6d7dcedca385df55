#pragma once

#include "deltascope/kernels/compare.h"
#include "deltascope/kernels/extremes.h"
#include "deltascope/kernels/norms.h"
#include "kernels/math/order.h"
#include "kernels/shapes.h"

// The kernels, for the typed calls and the NPP-style ones alike. Each function takes checked
// arguments and device pointers, queues its work and returns: it neither waits nor allocates.
// A launch that fails throws CudaError.

namespace deltascope::kernels::cuda {

/// A reduction runs at most this many blocks, and each leaves one record in scratch memory.
inline constexpr int maxBlocks = 512;
inline constexpr std::size_t recordBytes = 128;
inline constexpr std::size_t scratchBytes = (maxBlocks + 1) * recordBytes;

struct Queue {
    Stream stream = nullptr;
    std::byte* scratch = nullptr; ///< scratchBytes with any content and alignment.
};

template <class T>
using DevicePair = Pair<T, Memory::Device>;
template <class T>
using DeviceOperands = Operands<T, Memory::Device>;

/// Where the results for `count` channels from `first` on go. Either pointer may be null.
struct NormTargets {
    int first = 0;
    int count = 0;
    RelativeError* errors = nullptr;
    double* norms = nullptr;
};

/// Arrays with an entry for each channel. Any may be null.
template <class T>
struct ExtremeTargets {
    Extremes<T>* extremes = nullptr;
    T* min = nullptr;
    T* max = nullptr;
    int* minIndex = nullptr;
    int* maxIndex = nullptr;
};

/// The images must not be empty.
template <class T>
void enqueueCompare(Stream stream, const DevicePair<T>& pair, ChannelSet interest,
                    DeviceView<Figures> tiles, Figures* total);

template <class T>
void enqueueNorms(Queue queue, const DevicePair<T>& pair, NormTargets targets);

/// The views have one channel.
template <class T>
void enqueueMaximumError(Queue queue, DeviceView<const T> reference, DeviceView<const T> test,
                         double* error);

/// The view must not be empty.
template <class T>
void enqueueExtremes(Queue queue, DeviceView<const T> source, ExtremeTargets<T> targets);

template <class T>
void enqueueEvery(Stream stream, const DeviceOperands<T>& images, math::Extreme extreme);

template <class T>
void enqueueDivide(Stream stream, const DeviceOperands<T>& images, Scaling scaling);

} // namespace deltascope::kernels::cuda
