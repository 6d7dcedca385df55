#include "kernels/cuda/enqueue.h"
#include "kernels/entry_points.h"

namespace deltascope::kernels {

using namespace cuda;

namespace {

/// Calls enqueue(queue, results) with room on the device for `count` results, and fetches them.
template <class Result, class Enqueue>
PerChannel<Result> fetch(CudaContext& context, int count, Enqueue enqueue)
{
    std::byte* scratch = context.scratch(scratchBytes + sizeof(PerChannel<Result>)).data();
    auto* onDevice = reinterpret_cast<Result*>(scratch + scratchBytes);
    enqueue(Queue{context.stream(), scratch}, onDevice);
    PerChannel<Result> results{};
    copy(context, signalView<Memory::Device>(onDevice, count),
         signalView<Memory::Host>(results.data(), count));
    return results;
}

} // namespace

template <class T>
Figures runCompare(CudaContext& context, const DevicePair<T>& pair, ChannelSet interest,
                   DeviceView<Figures> tiles)
{
    return fetch<Figures>(context, 1, [&](Queue queue, Figures* total) {
        enqueueCompare(queue.stream, pair, interest, tiles, total);
    })[0];
}

template <class T>
PerChannel<RelativeError> runNorms(CudaContext& context, const DevicePair<T>& pair)
{
    const int channels = pair.reference.channels;
    return fetch<RelativeError>(context, channels, [&](Queue queue, RelativeError* errors) {
        enqueueNorms(queue, pair, {.count = channels, .errors = errors});
    });
}

template <class T>
double runMaximumError(CudaContext& context, DeviceView<const T> reference,
                       DeviceView<const T> test)
{
    return fetch<double>(context, 1, [&](Queue queue, double* error) {
        enqueueMaximumError(queue, reference, test, error);
    })[0];
}

template <class T>
PerChannel<Extremes<T>> runExtremes(CudaContext& context, DeviceView<const T> source)
{
    return fetch<Extremes<T>>(context, source.channels, [&](Queue queue, Extremes<T>* extremes) {
        enqueueExtremes(queue, source, {.extremes = extremes});
    });
}

template <class T>
void runEvery(CudaContext& context, const DeviceOperands<T>& images, math::Extreme extreme)
{
    enqueueEvery(context.stream(), images, extreme);
}

template <class T>
void runDivide(CudaContext& context, const DeviceOperands<T>& images, Scaling scaling)
{
    enqueueDivide(context.stream(), images, scaling);
}

DELTASCOPE_EACH_IMAGE_SAMPLE(DELTASCOPE_INSTANTIATE_COMPARE, Memory::Device)
DELTASCOPE_EACH_NORM_SAMPLE(DELTASCOPE_INSTANTIATE_NORMS, Memory::Device)
DELTASCOPE_EACH_SIGNAL_SAMPLE(DELTASCOPE_INSTANTIATE_MAXIMUM_ERROR, Memory::Device)
DELTASCOPE_EACH_REAL_SAMPLE(DELTASCOPE_INSTANTIATE_EXTREMES, Memory::Device)
DELTASCOPE_EACH_IMAGE_SAMPLE(DELTASCOPE_INSTANTIATE_ARITHMETIC, Memory::Device)

} // namespace deltascope::kernels
