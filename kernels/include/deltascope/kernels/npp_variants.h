#pragma once

// The table of NPP's 108 variants, and how each row becomes a name and a parameter list.

// clang-format off

/// Expands to X(Kind, type, layout) for every variant.
#define DELTASCOPE_NPP_VARIANTS(X)                                                                 \
    DELTASCOPE_NPP_LAYOUTS(X, Norm, 8u)        DELTASCOPE_NPP_LAYOUTS(X, Norm, 16u)                \
    DELTASCOPE_NPP_LAYOUTS(X, Norm, 16s)       DELTASCOPE_NPP_LAYOUTS(X, Norm, 32f)                \
    X(MaskedNorm, 8u, C1)   X(MaskedNorm, 8s, C1)   X(MaskedNorm, 16u, C1)  X(MaskedNorm, 32f, C1) \
    X(ChannelNorm, 8u, C3)  X(ChannelNorm, 8s, C3)  X(ChannelNorm, 16u, C3) X(ChannelNorm, 32f, C3)\
    DELTASCOPE_NPP_LAYOUTS(X, Div, 8u)         DELTASCOPE_NPP_LAYOUTS(X, DivInPlace, 8u)           \
    DELTASCOPE_NPP_LAYOUTS(X, Div, 16u)        DELTASCOPE_NPP_LAYOUTS(X, DivInPlace, 16u)          \
    DELTASCOPE_NPP_LAYOUTS(X, Div, 16s)        DELTASCOPE_NPP_LAYOUTS(X, DivInPlace, 16s)          \
    DELTASCOPE_NPP_LAYOUTS(X, MinEvery, 8u)    DELTASCOPE_NPP_LAYOUTS(X, MaxEvery, 8u)             \
    DELTASCOPE_NPP_LAYOUTS(X, MinEvery, 16u)   DELTASCOPE_NPP_LAYOUTS(X, MaxEvery, 16u)            \
    DELTASCOPE_NPP_LAYOUTS(X, MinEvery, 16s)   DELTASCOPE_NPP_LAYOUTS(X, MaxEvery, 16s)            \
    DELTASCOPE_NPP_LAYOUTS(X, MinEvery, 32f)   DELTASCOPE_NPP_LAYOUTS(X, MaxEvery, 32f)            \
    X(MaximumError, 8u, C1)   X(MaximumError, 8s, C1)   X(MaximumError, 16u, C1)                   \
    X(MaximumError, 16s, C1)  X(MaximumError, 16sc, C1) X(MaximumError, 32u, C1)                   \
    X(MaximumError, 32s, C1)  X(MaximumError, 32sc, C1) X(MaximumError, 64s, C1)                   \
    X(MaximumError, 64sc, C1) X(MaximumError, 32f, C1)  X(MaximumError, 32fc, C1)                  \
    X(MaximumError, 64f, C1)  X(MaximumError, 64fc, C1)                                            \
    X(MinMax, 8u, C1)   X(MinMaxIndx, 8u, C1)   X(MinMax, 16s, C1)  X(MinMaxIndx, 16s, C1)         \
    X(MinMax, 16u, C1)  X(MinMaxIndx, 16u, C1)  X(MinMax, 32s, C1)  X(MinMaxIndx, 32s, C1)         \
    X(MinMax, 32u, C1)  X(MinMaxIndx, 32u, C1)  X(MinMax, 32f, C1)  X(MinMaxIndx, 32f, C1)         \
    X(MinMax, 64f, C1)  X(MinMaxIndx, 64f, C1)

#define DELTASCOPE_NPP_LAYOUTS(X, Kind, t)                                                         \
    X(Kind, t, C1) X(Kind, t, C3) X(Kind, t, C4) X(Kind, t, AC4)

// The function's name. The suffix is _Ctx or nothing.
#define DELTASCOPE_NPP_NAME_Norm(t, l, suffix)         nppiNormRel_Inf_##t##_##l##R##suffix
#define DELTASCOPE_NPP_NAME_MaskedNorm(t, l, suffix)   nppiNormRel_Inf_##t##_##l##MR##suffix
#define DELTASCOPE_NPP_NAME_ChannelNorm(t, l, suffix)  nppiNormRel_Inf_##t##_##l##CMR##suffix
#define DELTASCOPE_NPP_NAME_Div(t, l, suffix)          nppiDiv_Round_##t##_##l##RSfs##suffix
#define DELTASCOPE_NPP_NAME_DivInPlace(t, l, suffix)   nppiDiv_Round_##t##_##l##IRSfs##suffix
#define DELTASCOPE_NPP_NAME_MinEvery(t, l, suffix)     nppiMinEvery_##t##_##l##IR##suffix
#define DELTASCOPE_NPP_NAME_MaxEvery(t, l, suffix)     nppiMaxEvery_##t##_##l##IR##suffix
#define DELTASCOPE_NPP_NAME_MaximumError(t, l, suffix) nppsMaximumError_##t##suffix
#define DELTASCOPE_NPP_NAME_MinMax(t, l, suffix)       nppsMinMax_##t##suffix
#define DELTASCOPE_NPP_NAME_MinMaxIndx(t, l, suffix)   nppsMinMaxIndx_##t##suffix

// Y(name, type of the first parameter) for the buffer-size function, if the kind has one.
#define DELTASCOPE_NPP_BUFFER_Norm(Y, t, l)         Y(nppiNormRelInfGetBufferHostSize_##t##_##l##R, NppiSize)
#define DELTASCOPE_NPP_BUFFER_MaskedNorm(Y, t, l)   Y(nppiNormRelInfGetBufferHostSize_##t##_##l##MR, NppiSize)
#define DELTASCOPE_NPP_BUFFER_ChannelNorm(Y, t, l)  Y(nppiNormRelInfGetBufferHostSize_##t##_##l##CMR, NppiSize)
#define DELTASCOPE_NPP_BUFFER_Div(Y, t, l)
#define DELTASCOPE_NPP_BUFFER_DivInPlace(Y, t, l)
#define DELTASCOPE_NPP_BUFFER_MinEvery(Y, t, l)
#define DELTASCOPE_NPP_BUFFER_MaxEvery(Y, t, l)
#define DELTASCOPE_NPP_BUFFER_MaximumError(Y, t, l) Y(nppsMaximumErrorGetBufferSize_##t, Length)
#define DELTASCOPE_NPP_BUFFER_MinMax(Y, t, l)       Y(nppsMinMaxGetBufferSize_##t, Length)
#define DELTASCOPE_NPP_BUFFER_MinMaxIndx(Y, t, l)   Y(nppsMinMaxIndxGetBufferSize_##t, Length)

// The parameters, for the sample type T.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define DELTASCOPE_NPP_PARAMETERS_Norm(T)                                                          \
    const T* pSrc1, int nSrc1Step, const T* pSrc2, int nSrc2Step, NppiSize oSizeROI,               \
    Npp64f* pNormRel, Npp8u* pDeviceBuffer
#define DELTASCOPE_NPP_PARAMETERS_MaskedNorm(T)                                                    \
    const T* pSrc1, int nSrc1Step, const T* pSrc2, int nSrc2Step, const Npp8u* pMask,              \
    int nMaskStep, NppiSize oSizeROI, Npp64f* pNormRel, Npp8u* pDeviceBuffer
#define DELTASCOPE_NPP_PARAMETERS_ChannelNorm(T)                                                   \
    const T* pSrc1, int nSrc1Step, const T* pSrc2, int nSrc2Step, const Npp8u* pMask,              \
    int nMaskStep, NppiSize oSizeROI, int nCOI, Npp64f* pNormRel, Npp8u* pDeviceBuffer
#define DELTASCOPE_NPP_PARAMETERS_Div(T)                                                           \
    const T* pSrc1, int nSrc1Step, const T* pSrc2, int nSrc2Step, T* pDst, int nDstStep,           \
    NppiSize oSizeROI, NppRoundMode rndMode, int nScaleFactor
#define DELTASCOPE_NPP_PARAMETERS_DivInPlace(T)                                                    \
    const T* pSrc, int nSrcStep, T* pSrcDst, int nSrcDstStep, NppiSize oSizeROI,                   \
    NppRoundMode rndMode, int nScaleFactor
#define DELTASCOPE_NPP_PARAMETERS_MinEvery(T)                                                      \
    const T* pSrc, int nSrcStep, T* pSrcDst, int nSrcDstStep, NppiSize oSizeROI
#define DELTASCOPE_NPP_PARAMETERS_MaxEvery(T) DELTASCOPE_NPP_PARAMETERS_MinEvery(T)
#define DELTASCOPE_NPP_PARAMETERS_MaximumError(T)                                                  \
    const T* pSrc1, const T* pSrc2, Length nLength, Npp64f* pDst, Npp8u* pDeviceBuffer
#define DELTASCOPE_NPP_PARAMETERS_MinMax(T)                                                        \
    const T* pSrc, Length nLength, T* pMin, T* pMax, Npp8u* pDeviceBuffer
#define DELTASCOPE_NPP_PARAMETERS_MinMaxIndx(T)                                                    \
    const T* pSrc, Length nLength, T* pMin, int* pMinIndx, T* pMax, int* pMaxIndx,                 \
    Npp8u* pDeviceBuffer
// NOLINTEND(bugprone-macro-parentheses)

// clang-format on
