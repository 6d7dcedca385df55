#include "core/image/explain/explain.h"

#include "core/image/compare/verdict.h"
#include "core/model/verdict.h"

#include <utility>

namespace deltascope::core {

namespace {

/// A size that is off by more than this was not rounded otherwise: the page has changed.
constexpr Index mostSizeSlack = 4;

/// The rules that excuse a last digit: one level of integers, or one step of floats.
Options withRounding(const AlignedPair& pair, const PairResult& result, Options options)
{
    for (const ChannelResult& channel : result.channels) {
        const Layer& layer = pair.pages[channel.page].layers[channel.layer];
        const SampleType coarser = std::min(layer.referenceType, layer.testType);
        if (channel.maxError == 0)
            continue;
        if (!isInteger(coarser))
            options.rel = std::max(options.rel, coarser == SampleType::Half    ? 1e-3
                                                : coarser == SampleType::Float ? 2e-7
                                                                               : 3e-16);
        else if (options.abs.value == 0)
            options.abs = {coarser == layer.referenceType ? 1 : roundedUp(1 / fullScale(coarser)),
                           false};
    }
    return options;
}

/// Nothing if the offset is so large that a limit for it would hide other changes.
std::vector<Options> withSlightOffset(const AlignedPair& pair, const PairResult& result,
                                      Options options)
{
    constexpr double largestShare = 0.03;
    const ChannelResult& worst =
        *std::ranges::max_element(result.channels, {}, &ChannelResult::maxError);
    const Layer& layer = pair.pages[worst.page].layers[worst.layer];
    if (worst.maxError > largestShare * layer.errorWhite)
        return {};
    // From 1 on, --abs counts the reference's levels.
    options.abs = {
        roundedUp(worst.maxError * (roundedUp(worst.maxError) < 1 ? 1 : layer.levelsPerError())),
        false};
    return {options};
}

/// Rules that excuse only the diagnosed kind of change, narrowest first.
std::vector<Options> rulesForCause(const AlignedPair& pair, const PairResult& result,
                                   Options options, const Diagnosis& diagnosis)
{
    constexpr int mostShift = 2;
    std::vector<Options> candidates;
    switch (diagnosis.kind) {
    case Diagnosis::Kind::HiddenColour:
        options.ignoreHidden = true;
        return {options};
    case Diagnosis::Kind::Antialiasing:
        options.ignoreAntialiasing = true;
        return {options};
    case Diagnosis::Kind::Rounding:
        return {withRounding(pair, result, options)};
    case Diagnosis::Kind::Offset:
        return withSlightOffset(pair, result, options);
    case Diagnosis::Kind::Gain:
        // Integers were rounded after the gain, which is a large share of a dark sample.
        for (const double share : sharesForGain(diagnosis.share)) {
            options.rel = share;
            candidates.insert(candidates.end(), {options, withRounding(pair, result, options)});
        }
        return candidates;
    case Diagnosis::Kind::Moved:
        while (++options.shift <= mostShift)
            candidates.push_back(options);
        return candidates;
    default:
        return {};
    }
}

} // namespace

std::optional<Options> suggest(const AlignedPair& pair, const PairResult& result,
                               std::span<const Change> changes,
                               const std::optional<Diagnosis>& diagnosis,
                               const std::function<bool(const Options&)>& passes)
{
    Options options = result.options;
    if (result.nonFinite > 0 || beyondMaxError(result) || !structuralFaults(pair, options).empty())
        return std::nullopt;
    const bool onlyMoved = hasMoves(changes) && std::ranges::none_of(changes, &Change::isEdit);
    std::vector<Options> candidates;
    if (sizeDifference(pair) > options.sizeSlack) {
        if (sizeDifference(pair) > mostSizeSlack)
            return std::nullopt;
        options.sizeSlack = sizeDifference(pair);
        if (countPasses(result))
            candidates.push_back(options);
    }
    if (diagnosis)
        std::ranges::move(rulesForCause(pair, result, options, *diagnosis),
                          std::back_inserter(candidates));
    if (onlyMoved && !std::exchange(options.allowMoves, true))
        candidates.push_back(options);
    const auto found = std::ranges::find_if(candidates, passes);
    return found == candidates.end() ? std::nullopt : std::optional(*found);
}

} // namespace deltascope::core
