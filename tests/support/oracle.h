#pragma once

#include "deltascope/kernels/arithmetic.h"
#include "deltascope/kernels/compare.h"
#include "deltascope/kernels/extremes.h"

#include <algorithm>
#include <cmath>
#include <limits>

/// The rules as plain loops, written for clarity. They share no arithmetic with the kernels.
namespace deltascope::testing::oracle {

using kernels::HostView;
using kernels::Index;

__extension__ using Int128 = __int128;

template <kernels::RealSample T>
double error(T reference, T test)
{
    if constexpr (std::is_integral_v<T>) {
        const Int128 difference = Int128{test} - Int128{reference};
        return static_cast<double>(difference < 0 ? -difference : difference);
    } else {
        if (reference == test || (std::isnan(reference) && std::isnan(test)))
            return 0;
        if (!std::isfinite(reference) || !std::isfinite(test))
            return std::numeric_limits<double>::infinity();
        return std::abs(double{test} - double{reference});
    }
}

template <kernels::ComplexSample T>
double error(T reference, T test)
{
    return std::hypot(error(reference.re, test.re), error(reference.im, test.im));
}

template <class T>
double maximumError(HostView<const T> reference, HostView<const T> test)
{
    double largest = 0;
    for (Index y = 0; y < reference.height; ++y) {
        for (Index i = 0; i < reference.rowSamples(); ++i)
            largest = std::max(largest, error(reference.row(y)[i], test.row(y)[i]));
    }
    return largest;
}

template <class T>
void addSample(kernels::ChannelFigures& figures, T reference, T test, kernels::Point at)
{
    const double e = error(reference, test);
    if (e > figures.maxError) {
        figures.maxError = e;
        figures.at = at;
    }
    if (const double magnitude = std::abs(static_cast<double>(reference)); std::isfinite(magnitude))
        figures.maxReference = std::max(figures.maxReference, magnitude);
    figures.sumErrors += e;
    figures.sumSquaredErrors += e * e;
}

/// The figures of the pixels in `area`.
template <class T>
kernels::Figures compare(HostView<const T> reference, HostView<const T> test,
                         HostView<const std::uint8_t> mask, kernels::ChannelSet interest,
                         kernels::Rect area)
{
    kernels::Figures figures;
    for (Index y = area.y; y < area.y + area.height; ++y) {
        for (Index x = area.x; x < area.x + area.width; ++x) {
            if (!mask.empty() && *mask.pixel(x, y) == 0)
                continue;
            bool differs = false;
            for (int c = 0; c < reference.channels; ++c) {
                if (!interest[c])
                    continue;
                addSample(figures.channels[c], reference.pixel(x, y)[c], test.pixel(x, y)[c],
                          {x, y});
                differs = differs || error(reference.pixel(x, y)[c], test.pixel(x, y)[c]) > 0;
            }
            ++figures.compared;
            figures.differing += differs ? 1 : 0;
        }
    }
    return figures;
}

template <class T>
kernels::Extremes<T> extremes(HostView<const T> source, int channel)
{
    kernels::Extremes<T> found{source.data[channel], 0, source.data[channel], 0};
    for (Index i = 0; i < source.size().area(); ++i) {
        const T value = source.pixel(i % source.width, i / source.width)[channel];
        if (std::isnan(value))
            continue;
        if (std::isnan(found.min) || value < found.min)
            found = {value, i, found.max, found.maxIndex};
        if (std::isnan(found.max) || value > found.max)
            found = {found.min, found.minIndex, value, i};
    }
    return found;
}

template <class T>
T every(bool lowest, T source, T target)
{
    if (std::isnan(source) || std::isnan(target))
        return std::isnan(source) ? target : source;
    return lowest ? std::min(source, target) : std::max(source, target);
}

template <class T>
T quotient(T dividend, T divisor, kernels::Scaling scaling)
{
    using kernels::Rounding;
    using Limits = std::numeric_limits<T>;
    if constexpr (!Limits::is_integer) {
        return std::ldexp(dividend / divisor, -scaling.scale);
    } else {
        if (divisor == 0)
            return dividend == 0 ? 0 : dividend > 0 ? Limits::max() : Limits::min();
        const std::int64_t n = std::abs(std::int64_t{dividend}) << std::max(-scaling.scale, 0);
        const std::int64_t d = std::abs(std::int64_t{divisor}) << std::max(scaling.scale, 0);
        std::int64_t q = n / d;
        const std::int64_t twiceRest = n % d * 2;
        const bool tieGoesUp = scaling.rounding == Rounding::NearestAway || q % 2 == 1;
        if (scaling.rounding != Rounding::TowardZero &&
            (twiceRest > d || (twiceRest == d && tieGoesUp)))
            ++q;
        const bool negative = std::int64_t{dividend} * divisor < 0;
        return static_cast<T>(
            std::clamp<std::int64_t>(negative ? -q : q, Limits::min(), Limits::max()));
    }
}

} // namespace deltascope::testing::oracle
