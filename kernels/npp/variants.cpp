#include "deltascope/kernels/npp.h"
#include "kernels/cuda/enqueue.h"
#include "kernels/npp/layout.h"

namespace deltascope::npp {
namespace {

using namespace kernels;
using namespace kernels::cuda;

/// Checks the arguments of one call as they are named, and keeps the first fault.
class Call {
public:
    Call(NppiSize region, kernels::Stream stream)
        : m_size{region.width, region.height}, m_queue{stream}
    {
        require(region.width >= 0 && region.height >= 0, NPP_SIZE_ERROR);
    }

    Call(Length length, kernels::Stream stream) : m_size{length, 1}, m_queue{stream}
    {
        require(length >= 0, NPP_SIZE_ERROR);
    }

    void require(bool holds, NppStatus otherwise)
    {
        if (!holds && m_status == NPP_SUCCESS)
            m_status = otherwise;
    }

    template <class T>
    T* pointer(T* address)
    {
        require(address != nullptr, NPP_NULL_POINTER_ERROR);
        require(reinterpret_cast<std::uintptr_t>(address) % alignof(T) == 0, NPP_ALIGNMENT_ERROR);
        return address;
    }

    template <class T>
    kernels::DeviceView<T> image(T* data, int step, int channels)
    {
        const kernels::DeviceView<T> view{pointer(data), m_size.width, m_size.height, channels,
                                          step};
        require(view.empty() || step >= view.rowBytes(), NPP_STEP_ERROR);
        require(view.empty() || step % sizeof(T) == 0, NPP_NOT_EVEN_STEP_ERROR);
        return view;
    }

    template <class T>
    kernels::DeviceView<T> signal(T* data)
    {
        return {pointer(data), m_size.width, 1, 1, 0};
    }

    void scratch(Npp8u* buffer) { m_queue.scratch = reinterpret_cast<std::byte*>(pointer(buffer)); }

    /// Calls enqueue(queue) if the arguments are sound and the region is not empty.
    template <class Enqueue>
    NppStatus run(Enqueue enqueue) const
    {
        try {
            if (m_status == NPP_SUCCESS && m_size.area() > 0)
                enqueue(m_queue);
            return m_status;
        } catch (const kernels::CudaError&) {
            return NPP_CUDA_KERNEL_EXECUTION_ERROR;
        }
    }

private:
    kernels::Size m_size;
    kernels::cuda::Queue m_queue;
    NppStatus m_status = NPP_SUCCESS;
};

// One function for each kind of the table. NPP's first source is the test and its second the
// reference; its first is the divisor and its second the dividend.

template <class T>
NppStatus norms(Call& call, DevicePair<T> pair, NormTargets targets, Npp8u* buffer)
{
    call.pointer(targets.norms);
    call.scratch(buffer);
    return call.run([&](Queue queue) {
        joinRows(pair.reference, pair.test, pair.mask);
        enqueueNorms(queue, pair, targets);
    });
}

template <class T>
NppStatus callNorm(Layout layout, Stream stream, DELTASCOPE_NPP_PARAMETERS_Norm(T))
{
    Call call(oSizeROI, stream);
    return norms<T>(call,
                    {call.image(pSrc2, nSrc2Step, layout.channels),
                     call.image(pSrc1, nSrc1Step, layout.channels),
                     {}},
                    {.count = layout.computed(), .norms = pNormRel}, pDeviceBuffer);
}

template <class T>
NppStatus callChannelNorm(Layout layout, Stream stream, DELTASCOPE_NPP_PARAMETERS_ChannelNorm(T))
{
    Call call(oSizeROI, stream);
    call.require(nCOI >= 1 && nCOI <= layout.channels, NPP_COI_ERROR);
    return norms<T>(call,
                    {call.image(pSrc2, nSrc2Step, layout.channels),
                     call.image(pSrc1, nSrc1Step, layout.channels),
                     call.image(pMask, nMaskStep, 1)},
                    {.first = std::max(nCOI, 1) - 1, .count = 1, .norms = pNormRel}, pDeviceBuffer);
}

template <class T>
NppStatus callMaskedNorm(Layout layout, Stream stream, DELTASCOPE_NPP_PARAMETERS_MaskedNorm(T))
{
    return callChannelNorm(layout, stream, pSrc1, nSrc1Step, pSrc2, nSrc2Step, pMask, nMaskStep,
                           oSizeROI, 1, pNormRel, pDeviceBuffer);
}

template <class T>
NppStatus callDiv(Layout layout, Stream stream, DELTASCOPE_NPP_PARAMETERS_Div(T))
{
    static constexpr std::array roundings{Rounding::NearestEven, Rounding::NearestAway,
                                          Rounding::TowardZero};
    Call call(oSizeROI, stream);
    DeviceOperands<T> images{call.image(pSrc2, nSrc2Step, layout.channels),
                             call.image(pSrc1, nSrc1Step, layout.channels),
                             call.image(pDst, nDstStep, layout.channels), layout.alpha};
    call.require(rndMode >= NPP_RND_NEAR && rndMode <= NPP_RND_ZERO,
                 NPP_ROUND_MODE_NOT_SUPPORTED_ERROR);
    call.require(nScaleFactor >= -maxScale && nScaleFactor <= maxScale, NPP_SCALE_RANGE_ERROR);
    return call.run([&](Queue queue) {
        joinRows(images.first, images.second, images.target);
        enqueueDivide(queue.stream, images, {roundings[rndMode], nScaleFactor});
    });
}

template <class T>
NppStatus callDivInPlace(Layout layout, Stream stream, DELTASCOPE_NPP_PARAMETERS_DivInPlace(T))
{
    return callDiv(layout, stream, pSrc, nSrcStep, pSrcDst, nSrcDstStep, pSrcDst, nSrcDstStep,
                   oSizeROI, rndMode, nScaleFactor);
}

template <class T>
NppStatus callMinEvery(Layout layout, Stream stream, DELTASCOPE_NPP_PARAMETERS_MinEvery(T),
                       math::Extreme extreme = math::Extreme::Min)
{
    Call call(oSizeROI, stream);
    DeviceView<const T> source = call.image(pSrc, nSrcStep, layout.channels);
    DeviceView<T> target = call.image(pSrcDst, nSrcDstStep, layout.channels);
    return call.run([&](Queue queue) {
        joinRows(source, target);
        enqueueEvery<T>(queue.stream, {source, target, target, layout.alpha}, extreme);
    });
}

template <class T>
NppStatus callMaxEvery(Layout layout, Stream stream, DELTASCOPE_NPP_PARAMETERS_MaxEvery(T))
{
    return callMinEvery(layout, stream, pSrc, nSrcStep, pSrcDst, nSrcDstStep, oSizeROI,
                        math::Extreme::Max);
}

template <class T>
NppStatus callMaximumError(Layout /*layout*/, Stream stream,
                           DELTASCOPE_NPP_PARAMETERS_MaximumError(T))
{
    Call call(nLength, stream);
    const auto test = call.signal(pSrc1);
    const auto reference = call.signal(pSrc2);
    call.pointer(pDst);
    call.scratch(pDeviceBuffer);
    return call.run([&](Queue queue) { enqueueMaximumError(queue, reference, test, pDst); });
}

template <class T>
NppStatus extremes(Call& call, const T* samples, ExtremeTargets<T> targets, Npp8u* buffer)
{
    const auto source = call.signal(samples);
    call.pointer(targets.min);
    call.pointer(targets.max);
    call.scratch(buffer);
    return call.run([&](Queue queue) { enqueueExtremes(queue, source, targets); });
}

template <class T>
NppStatus callMinMax(Layout /*layout*/, Stream stream, DELTASCOPE_NPP_PARAMETERS_MinMax(T))
{
    Call call(nLength, stream);
    return extremes(call, pSrc, {.min = pMin, .max = pMax}, pDeviceBuffer);
}

template <class T>
NppStatus callMinMaxIndx(Layout /*layout*/, Stream stream, DELTASCOPE_NPP_PARAMETERS_MinMaxIndx(T))
{
    Call call(nLength, stream);
    call.require(nLength <= Length{std::numeric_limits<int>::max()} + 1, NPP_SIZE_ERROR);
    return extremes(call, pSrc,
                    {nullptr, pMin, pMax, call.pointer(pMinIndx), call.pointer(pMaxIndx)},
                    pDeviceBuffer);
}

/// One size serves every variant and every extent.
template <class Extent, class Bytes>
NppStatus bufferSize(Extent extent, Bytes* bytes)
{
    Call call(extent, nullptr);
    if (call.pointer(bytes))
        *bytes = scratchBytes;
    return call.run([](Queue /*queue*/) {});
}

} // namespace

// clang-format off
#define ARGUMENTS_Norm         pSrc1, nSrc1Step, pSrc2, nSrc2Step, oSizeROI, pNormRel, pDeviceBuffer
#define ARGUMENTS_MaskedNorm   pSrc1, nSrc1Step, pSrc2, nSrc2Step, pMask, nMaskStep, oSizeROI, pNormRel, pDeviceBuffer
#define ARGUMENTS_ChannelNorm  pSrc1, nSrc1Step, pSrc2, nSrc2Step, pMask, nMaskStep, oSizeROI, nCOI, pNormRel, pDeviceBuffer
#define ARGUMENTS_Div          pSrc1, nSrc1Step, pSrc2, nSrc2Step, pDst, nDstStep, oSizeROI, rndMode, nScaleFactor
#define ARGUMENTS_DivInPlace   pSrc, nSrcStep, pSrcDst, nSrcDstStep, oSizeROI, rndMode, nScaleFactor
#define ARGUMENTS_MinEvery     pSrc, nSrcStep, pSrcDst, nSrcDstStep, oSizeROI
#define ARGUMENTS_MaxEvery     ARGUMENTS_MinEvery
#define ARGUMENTS_MaximumError pSrc1, pSrc2, nLength, pDst, pDeviceBuffer
#define ARGUMENTS_MinMax       pSrc, nLength, pMin, pMax, pDeviceBuffer
#define ARGUMENTS_MinMaxIndx   pSrc, nLength, pMin, pMinIndx, pMax, pMaxIndx, pDeviceBuffer
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define DEFINE_BUFFER_IN(name, Extent, Bytes)                                                      \
    NppStatus name(Extent extent, Bytes* hpBufferSize)                                             \
    {                                                                                              \
        return bufferSize(extent, hpBufferSize);                                                   \
    }                                                                                              \
    NppStatus name##_Ctx(Extent extent, Bytes* hpBufferSize, NppStreamContext /*nppStreamCtx*/)    \
    {                                                                                              \
        return bufferSize(extent, hpBufferSize);                                                   \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define DEFINE_BUFFER(name, Extent)                                                                \
    DEFINE_BUFFER_IN(name, Extent, int) DEFINE_BUFFER_IN(name, Extent, std::size_t)

#define DEFINE(Kind, t, l)                                                                         \
    NppStatus DELTASCOPE_NPP_NAME_##Kind(t, l, )(DELTASCOPE_NPP_PARAMETERS_##Kind(Npp##t))         \
    {                                                                                              \
        return call##Kind(layout##l, nppGetStream(), ARGUMENTS_##Kind);                            \
    }                                                                                              \
    NppStatus DELTASCOPE_NPP_NAME_##Kind(t, l, _Ctx)(DELTASCOPE_NPP_PARAMETERS_##Kind(Npp##t),     \
                                                     NppStreamContext nppStreamCtx)                \
    {                                                                                              \
        return call##Kind(layout##l, nppStreamCtx.hStream, ARGUMENTS_##Kind);                      \
    }                                                                                              \
    DELTASCOPE_NPP_BUFFER_##Kind(DEFINE_BUFFER, t, l)

DELTASCOPE_NPP_VARIANTS(DEFINE)

} // namespace deltascope::npp
