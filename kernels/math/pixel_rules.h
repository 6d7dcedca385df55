#pragma once

#include "deltascope/kernels/classify.h"
#include "kernels/math/delta_e.h"
#include "kernels/math/perceptual.h"
#include "kernels/math/sample_error.h"

namespace deltascope::kernels::math {

/// Whether a rule looks at a pixel's colour as a whole.
constexpr bool judgesColour(const PixelRules& rules)
{
    return rules.ignoreHidden || rules.perceptual || rules.deltaE >= 0;
}

/// Whether a tolerance on values or colour can excuse a pixel.
constexpr bool excusesSomething(const PixelRules& rules)
{
    return std::ranges::max(rules.limits) > 0 || rules.relative > 0 || judgesColour(rules);
}

/// The state of a pixel by the tolerances on values alone. `nearest` is where errors start.
template <class T>
DELTASCOPE_HOST_DEVICE PixelState stateByValue(const PixelRules& rules, int channels,
                                               const T* reference, const T* nearest, const T* test)
{
    bool unequal = false;
    bool beyond = false;
    bool nonFinite = false;
    for (int c = 0; c < maxChannels; ++c) {
        if (c >= channels || !rules.compared[c])
            continue;
        const double error = sampleError(nearest[c], test[c]);
        unequal |= error > 0 || (nearest != reference && sampleError(reference[c], test[c]) > 0);
        beyond |= error > rules.limits[c] && error > rules.relative * finiteMagnitude(reference[c]);
        if constexpr (std::is_floating_point_v<T>)
            nonFinite |= error > 0 && !(std::isfinite(nearest[c]) && std::isfinite(test[c]));
    }
    if (nonFinite)
        return PixelState::NonFinite;
    if (beyond)
        return PixelState::Differs;
    return unequal ? PixelState::Excused : PixelState::Same;
}

/// Kept out of line, since its code is long.
template <class T>
DELTASCOPE_OUT_OF_LINE bool isWithinDeltaE(const PixelRules& rules, int channels,
                                           const T* reference, const T* nearest, const T* test)
{
    const int last = channels - 1;
    const double alphaError =
        channels % 2 == 0 && rules.compared[last] ? sampleError(nearest[last], test[last]) : 0;
    if (alphaError > rules.limits[last] &&
        alphaError > rules.relative * finiteMagnitude(reference[last]))
        return false;
    return ciede2000(labOf(nearest, channels, rules.white, rules.referenceTransfer),
                     labOf(test, channels, rules.white, rules.testTransfer)) <= rules.deltaE;
}

template <class T>
DELTASCOPE_HOST_DEVICE bool isExcusedByColour(const PixelRules& rules, int channels,
                                              const T* expected, const T* test)
{
    if (rules.ignoreHidden && channels % 2 == 0 && expected[channels - 1] == 0 &&
        test[channels - 1] == 0)
        return true;
    return rules.perceptual && looksAlike(overWhite(expected, channels, rules.white),
                                          overWhite(test, channels, rules.white), rules.threshold);
}

/// `overlap` bounds the neighbours that count.
template <class T, Memory M>
DELTASCOPE_HOST_DEVICE bool isAntialiasedInEither(View<const T, M> reference, View<const T, M> test,
                                                  Size overlap, Point at, double white)
{
    const Rect area{0, 0, overlap.width, overlap.height};
    return isAntialiased(reference.region(area), test.region(area), at, white) ||
           isAntialiased(test.region(area), reference.region(area), at, white);
}

/// The state that one layer gives a pixel, before the rule for anti-aliasing. Without `Colour` the
/// rules for colour are left out, and without `DeltaE` the costliest of them, which spares a GPU
/// most of its registers.
template <bool Colour, bool DeltaE = Colour, class T>
DELTASCOPE_HOST_DEVICE PixelState stateOfSamples(const PixelRules& rules, int channels,
                                                 const T* reference, const T* nearest,
                                                 const T* test)
{
    const PixelState state = stateByValue(rules, channels, reference, nearest, test);
    if constexpr (Colour) {
        if (state == PixelState::Differs && isExcusedByColour(rules, channels, nearest, test))
            return PixelState::Excused;
    }
    if constexpr (DeltaE) {
        if (state == PixelState::Differs && rules.deltaE >= 0 &&
            isWithinDeltaE(rules, channels, reference, nearest, test))
            return PixelState::Excused;
    }
    return state;
}

/// The same for a place in a layer.
template <bool Colour, bool DeltaE = Colour, class T, Memory M>
DELTASCOPE_HOST_DEVICE PixelState stateOf(const ComparedLayer<T, M>& layer, Point at)
{
    const T* reference = layer.reference.pixel(at.x, at.y);
    const T* nearest = layer.nearest.empty() ? reference : layer.nearest.pixel(at.x, at.y);
    return stateOfSamples<Colour, DeltaE>(layer.rules, layer.test.channels, reference, nearest,
                                          layer.test.pixel(at.x, at.y));
}

/// What the rule for anti-aliasing makes of a pixel that differs.
template <class T, Memory M>
DELTASCOPE_HOST_DEVICE PixelState stateByEdge(const ComparedLayer<T, M>& layer, Size overlap,
                                              Point at)
{
    return isAntialiasedInEither(layer.reference, layer.test, overlap, at, layer.rules.white)
               ? PixelState::Excused
               : PixelState::Differs;
}

/// Adds `step` to the count of a state.
DELTASCOPE_HOST_DEVICE void count(StateCounts& counts, PixelState state, Index step)
{
    counts.excused += state == PixelState::Excused ? step : 0;
    counts.differs += state == PixelState::Differs ? step : 0;
    counts.nonFinite += state == PixelState::NonFinite ? step : 0;
}

/// Sets a pixel's state, and records in `changes` how that changes the counts.
DELTASCOPE_HOST_DEVICE void change(PixelState& pixel, PixelState state, StateCounts& changes)
{
    count(changes, pixel, -1);
    count(changes, state, 1);
    pixel = state;
}

/// std::visit, which device code cannot use.
template <std::size_t I = 0, Memory M, class Visitor>
DELTASCOPE_HOST_DEVICE auto visitLayer(const AnyComparedLayer<M>& layer, const Visitor& visitor)
{
    if constexpr (I + 1 < std::variant_size_v<AnyComparedLayer<M>>) {
        if (layer.index() != I)
            return visitLayer<I + 1, M>(layer, visitor);
    }
    return visitor(*std::get_if<I>(&layer));
}

/// Whether two pixels at different places are within tolerance of each other.
template <class T, Memory M>
DELTASCOPE_HOST_DEVICE bool matchesIn(const ComparedLayer<T, M>& layer, Point inReference,
                                      Point inTest)
{
    const int channels = layer.test.channels;
    const T* reference = layer.reference.pixel(inReference.x, inReference.y);
    const T* test = layer.test.pixel(inTest.x, inTest.y);
    const PixelState state = stateByValue(layer.rules, channels, reference, reference, test);
    return state == PixelState::Differs
               ? isExcusedByColour(layer.rules, channels, reference, test) ||
                     (layer.rules.deltaE >= 0 &&
                      isWithinDeltaE(layer.rules, channels, reference, reference, test))
               : state != PixelState::NonFinite;
}

/// The same in every layer.
template <Memory M>
DELTASCOPE_HOST_DEVICE bool matches(std::span<const AnyComparedLayer<M>> layers, Point inReference,
                                    Point inTest)
{
    const auto holdsIn = [&](const auto& layer) { return matchesIn(layer, inReference, inTest); };
    for (const AnyComparedLayer<M>& layer : layers) {
        if (!visitLayer<0, M>(layer, holdsIn))
            return false;
    }
    return true;
}

/// Whether each image has, within `shift`, a match for the other's pixel, as
/// `match(inReference, inTest)` judges it.
template <class Match>
DELTASCOPE_HOST_DEVICE bool isShiftedBy(const Match& match, Size reference, Size test, Point at,
                                        int shift)
{
    for (int side = 0; side < 2; ++side) {
        const bool inTest = side == 0;
        const Neighbourhood around(at, inTest ? test : reference, shift);
        bool found = false;
        for (Index y = around.first.y; y <= around.last.y && !found; ++y) {
            for (Index x = around.first.x; x <= around.last.x && !found; ++x)
                found = match(inTest ? at : Point{x, y}, inTest ? Point{x, y} : at);
        }
        if (!found)
            return false;
    }
    return true;
}

/// The same under the rules of all layers.
template <Memory M>
DELTASCOPE_HOST_DEVICE bool isShifted(std::span<const AnyComparedLayer<M>> layers, Point at,
                                      int shift)
{
    return isShiftedBy(
        [&](Point inReference, Point inTest) { return matches<M>(layers, inReference, inTest); },
        visitLayer<0, M>(layers.front(), [](const auto& layer) { return layer.reference.size(); }),
        visitLayer<0, M>(layers.front(), [](const auto& layer) { return layer.test.size(); }), at,
        shift);
}

} // namespace deltascope::kernels::math
