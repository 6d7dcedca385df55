#pragma once

#include "deltascope/kernels/samples.h"

// X(T, M) for each type T of a concept in samples.h, for explicit instantiation.

// clang-format off
#define DELTASCOPE_EACH_IMAGE_SAMPLE(X, M)                                                         \
    X(std::uint8_t, M) X(std::uint16_t, M) X(std::int16_t, M) X(float, M) X(double, M)
#define DELTASCOPE_EACH_NORM_SAMPLE(X, M)                                                          \
    DELTASCOPE_EACH_IMAGE_SAMPLE(X, M) X(std::int8_t, M)
#define DELTASCOPE_EACH_REAL_SAMPLE(X, M)                                                          \
    DELTASCOPE_EACH_NORM_SAMPLE(X, M)                                                              \
    X(std::uint32_t, M) X(std::int32_t, M) X(std::uint64_t, M) X(std::int64_t, M)
#define DELTASCOPE_EACH_SIGNAL_SAMPLE(X, M)                                                        \
    DELTASCOPE_EACH_REAL_SAMPLE(X, M)                                                              \
    X(Complex<std::int16_t>, M) X(Complex<std::int32_t>, M) X(Complex<std::int64_t>, M)            \
    X(Complex<float>, M) X(Complex<double>, M)
// clang-format on
