#include "kernels/cpu/dispatch.h"
#include "kernels/cpu/parallel.h"
#include "kernels/entry_points.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/norms.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/segment-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deltascope::kernels::cpu::HWY_NAMESPACE {
namespace {

template <class T>
PerChannel<RelativeError> normsOfPart(const Pair<T>& pair, const Parts& parts, Index part)
{
    const int channels = pair.reference.channels;
    const Index samples = segmentPixels * channels;
    LaneMaxima<math::Magnitude<T>> references;
    LaneMaxima<math::Error<T>> errors;
    SegmentStage stage;
    for (PixelRun run = parts.first(part); run.pixels > 0; run = parts.next(part, run)) {
        for (Index x = run.x, end = run.x + run.pixels; x < end; x += segmentPixels) {
            const Segment<T> segment = stage.prepare(pair, {x, run.y}, end);
            if (segment.compared == 0 ||
                !scanPair(segment.reference, segment.test, samples, channels, references))
                continue;
            errors.raise(channels, samples, [&](Index i) HWY_ATTR {
                return loadErrors(segment.reference + i, segment.test + i);
            });
        }
    }
    PerChannel<RelativeError> norms;
    withChannels(channels, [&]<int Channels>(ChannelCount<Channels>) HWY_ATTR {
        const auto error = errors.template byChannel<Channels>();
        const auto reference = references.template byChannel<Channels>();
        for (int c = 0; c < Channels; ++c)
            norms[c] = {static_cast<double>(error[c]), static_cast<double>(reference[c])};
    });
    return norms;
}

/// math::errorRank() of complex samples, in both lanes of each.
template <ComplexSample T, class Part>
HWY_INLINE Vector<double> loadComplexRanks(const Part* reference, const Part* test)
{
    const Tag<double> d;
    const auto squaredModulus = [d](Vector<double> parts) HWY_ATTR {
        const auto squares = hn::Mul(parts, parts);
        return hn::Add(squares, hn::Reverse2(d, squares));
    };
    const auto errors = loadErrorsAsDoubles(reference, test);
    if constexpr (math::ranksBySquare<T>) {
        return squaredModulus(errors);
    } else {
        const auto larger = hn::Max(errors, hn::Reverse2(d, errors));
        const auto scale = [d, larger](double ifHuge) HWY_ATTR {
            return hn::IfThenElse(hn::Gt(larger, hn::Set(d, math::hugePart)), hn::Set(d, ifHuge),
                                  hn::IfThenElse(hn::Lt(larger, hn::Set(d, math::tinyPart)),
                                                 hn::Set(d, 1 / ifHuge), hn::Set(d, 1)));
        };
        return hn::Mul(hn::Sqrt(squaredModulus(hn::Mul(errors, scale(1 / math::partScale)))),
                       scale(math::partScale));
    }
}

template <class T>
double largestRankOfPart(HostView<const T> reference, HostView<const T> test, const Parts& parts,
                         Index part)
{
    constexpr int width = ComplexSample<T> ? 2 : 1;
    const auto numbers = [](const T* samples) {
        if constexpr (ComplexSample<T>)
            return &samples->re;
        else
            return samples;
    };
    LaneMaxima<decltype(math::errorRank(T{}, T{}))> ranks;
    SegmentStage stage;
    for (PixelRun run = parts.first(part); run.pixels > 0; run = parts.next(part, run)) {
        for (Index x = run.x, end = run.x + run.pixels; x < end; x += segmentPixels) {
            const auto segment =
                stage.prepare(numbers(reference.pixel(x, run.y)), numbers(test.pixel(x, run.y)),
                              nullptr, std::min(segmentPixels, end - x), width);
            ranks.raise(width, segmentPixels * width, [&](Index i) HWY_ATTR {
                prefetchAhead(segment.reference + i);
                prefetchAhead(segment.test + i);
                if constexpr (ComplexSample<T>)
                    return loadComplexRanks<T>(segment.reference + i, segment.test + i);
                else
                    return loadErrors(segment.reference + i, segment.test + i);
            });
        }
    }
    return static_cast<double>(ranks.template byChannel<1>().front());
}

} // namespace
} // namespace deltascope::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace deltascope::kernels {

using namespace cpu;

template <class T>
PerChannel<RelativeError> runNorms(CpuContext& /*context*/, const Pair<T>& pair)
{
    const auto normsOfPart = DELTASCOPE_DISPATCH(normsOfPart<T>);
    const Parts parts(pair.reference);
    std::array<PerChannel<RelativeError>, Parts::maxCount> found;
    parts.inParallel([&](Index part) { found[part] = normsOfPart(pair, parts, part); });

    PerChannel<RelativeError> total;
    for (const auto& part : std::span(found.data(), parts.count())) {
        for (int channel = 0; channel < maxChannels; ++channel)
            total[channel] = {std::max(total[channel].maxError, part[channel].maxError),
                              std::max(total[channel].maxReference, part[channel].maxReference)};
    }
    return total;
}

template <class T>
double runMaximumError(CpuContext& /*context*/, HostView<const T> reference, HostView<const T> test)
{
    const auto largestRankOfPart = DELTASCOPE_DISPATCH(largestRankOfPart<T>);
    const Parts parts(reference);
    std::array<double, Parts::maxCount> found{};
    parts.inParallel(
        [&](Index part) { found[part] = largestRankOfPart(reference, test, parts, part); });
    return math::errorOfRank<T>(std::ranges::max(found));
}

DELTASCOPE_EACH_NORM_SAMPLE(DELTASCOPE_INSTANTIATE_NORMS, Memory::Host)
DELTASCOPE_EACH_SIGNAL_SAMPLE(DELTASCOPE_INSTANTIATE_MAXIMUM_ERROR, Memory::Host)

} // namespace deltascope::kernels
#endif
