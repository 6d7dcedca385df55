#pragma once

#include "deltascope/kernels/context.h"
#include "deltascope/kernels/npp_variants.h"
#include "deltascope/kernels/samples.h"

/// The primitives under NPP's names and argument order, for porting. Images, signals, results and
/// the scratch buffer are device pointers. A call queues its work on the stream and returns: it
/// neither synchronises nor allocates. The functions exist only in a build with CUDA.
/// npp_variants.h lists them, and docs/primitives.md says where the results differ from NPP's.
namespace deltascope::npp {

using Npp8u = std::uint8_t;
using Npp8s = std::int8_t;
using Npp16u = std::uint16_t;
using Npp16s = std::int16_t;
using Npp32u = std::uint32_t;
using Npp32s = std::int32_t;
using Npp64s = std::int64_t;
using Npp32f = float;
using Npp64f = double;
using Npp16sc = kernels::Complex<Npp16s>;
using Npp32sc = kernels::Complex<Npp32s>;
using Npp64sc = kernels::Complex<Npp64s>;
using Npp32fc = kernels::Complex<Npp32f>;
using Npp64fc = kernels::Complex<Npp64f>;

/// Takes the int of older NPP releases and the size_t of newer ones.
using Length = kernels::Index;

struct NppiSize {
    int width;
    int height;
};

enum NppStatus : int {
    NPP_SUCCESS = 0, ///< Also for an empty region.
    NPP_NO_ERROR = NPP_SUCCESS,
    NPP_SIZE_ERROR = -6, ///< Negative, or too long for the int indices of MinMaxIndx.
    NPP_NULL_POINTER_ERROR = -8,
    NPP_SCALE_RANGE_ERROR = -13,
    NPP_STEP_ERROR = -14, ///< Shorter than a row.
    NPP_COI_ERROR = -52,
    NPP_NOT_EVEN_STEP_ERROR = -108, ///< Not a whole number of samples.
    NPP_ROUND_MODE_NOT_SUPPORTED_ERROR = -213,
    NPP_CUDA_KERNEL_EXECUTION_ERROR = -1000,
    NPP_ALIGNMENT_ERROR = -1002, ///< A pointer is not aligned to its type.
};

enum NppRoundMode : int {
    NPP_RND_NEAR = 0,
    NPP_ROUND_NEAREST_TIES_TO_EVEN = NPP_RND_NEAR,
    NPP_RND_FINANCIAL = 1,
    NPP_ROUND_NEAREST_TIES_AWAY_FROM_ZERO = NPP_RND_FINANCIAL,
    NPP_RND_ZERO = 2,
    NPP_ROUND_TOWARD_ZERO = NPP_RND_ZERO,
};

/// Laid out as NPP's. Only hStream is read; it must belong to the current device.
struct NppStreamContext {
    kernels::Stream hStream;
    int nCudaDeviceId;
    int nMultiProcessorCount;
    int nMaxThreadsPerMultiProcessor;
    int nMaxThreadsPerBlock;
    std::size_t nSharedMemPerBlock;
    int nCudaDevAttrComputeCapabilityMajor;
    int nCudaDevAttrComputeCapabilityMinor;
    unsigned int nStreamFlags;
    int nReserved0;
};

/// The stream of the functions without _Ctx, for all threads. At first it is the default stream.
[[nodiscard]] kernels::Stream nppGetStream();
NppStatus nppSetStream(kernels::Stream hStream);

/// Describes the current device and nppGetStream().
NppStatus nppGetStreamContext(NppStreamContext* pNppStreamContext);

#define DELTASCOPE_NPP_DECLARE_BUFFER(name, Extent)                                                \
    NppStatus name(Extent extent, int* hpBufferSize);                                              \
    NppStatus name(Extent extent, std::size_t* hpBufferSize);                                      \
    NppStatus name##_Ctx(Extent extent, int* hpBufferSize, NppStreamContext nppStreamCtx);         \
    NppStatus name##_Ctx(Extent extent, std::size_t* hpBufferSize, NppStreamContext nppStreamCtx);

#define DELTASCOPE_NPP_DECLARE(Kind, t, l)                                                         \
    NppStatus DELTASCOPE_NPP_NAME_##Kind(t, l, )(DELTASCOPE_NPP_PARAMETERS_##Kind(Npp##t));        \
    NppStatus DELTASCOPE_NPP_NAME_##Kind(t, l, _Ctx)(DELTASCOPE_NPP_PARAMETERS_##Kind(Npp##t),     \
                                                     NppStreamContext nppStreamCtx);               \
    DELTASCOPE_NPP_BUFFER_##Kind(DELTASCOPE_NPP_DECLARE_BUFFER, t, l)

DELTASCOPE_NPP_VARIANTS(DELTASCOPE_NPP_DECLARE)

#undef DELTASCOPE_NPP_DECLARE
#undef DELTASCOPE_NPP_DECLARE_BUFFER

} // namespace deltascope::npp
