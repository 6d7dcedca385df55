#include "core/image/explain/explain.h"

#include "core/image/compare/verdict.h"
#include "core/model/verdict.h"

#include <cmath>

namespace deltascope::core {

namespace {

/// Rules that excuse only the diagnosed kind of change, narrowest first.
std::vector<Options> narrowCandidates(Options options, Diagnosis::Kind kind)
{
    switch (kind) {
    case Diagnosis::Kind::HiddenColour:
        options.ignoreHidden = true;
        return {options};
    case Diagnosis::Kind::Antialiasing:
        options.ignoreAntialiasing = true;
        return {options};
    case Diagnosis::Kind::Moved: {
        std::vector<Options> candidates;
        while (++options.shift <= 2)
            candidates.push_back(options);
        return candidates;
    }
    default:
        return {};
    }
}

/// Whether `--abs error` loosens the comparison less than a `--max-differing` that passes.
bool isErrorTheSmallerGrant(const AlignedPair& pair, const PairResult& result, double error)
{
    constexpr double slightError = 0.01;
    double white = std::numeric_limits<double>::max();
    for (const ChannelResult& channel : result.channels)
        white = std::min(white, pair.pages[channel.page].layers[channel.layer].errorWhite);
    const double differingShare = static_cast<double>(result.differing) / result.compared;
    return std::isfinite(error) &&
           (error / white <= std::max(slightError, differingShare) || differingShare == 1);
}

/// From 1 on, --abs counts the reference's levels. This is the largest factor that turns an error
/// into those.
double mostLevelsPerError(const AlignedPair& pair, const PairResult& result)
{
    double most = 1;
    for (const ChannelResult& channel : result.channels)
        most = std::max(most, pair.pages[channel.page].layers[channel.layer].levelsPerError());
    return most;
}

} // namespace

std::optional<Options> suggest(const AlignedPair& pair, const PairResult& result,
                               std::span<const Region> regions,
                               const std::optional<Diagnosis>& diagnosis,
                               const std::function<bool(const Options&)>& passes)
{
    Options options = result.options;
    if (result.nonFinite > 0 || beyondMaxError(result) || !structuralFaults(pair, options).empty())
        return std::nullopt;
    options.sizeSlack = std::max(options.sizeSlack, sizeDifference(pair));
    if (countPasses(result) && missedLimits(result).empty())
        return passes(options) ? std::optional(options) : std::nullopt;

    for (const auto& [metric, limit] : missedLimits(result)) {
        const std::string name(metric->name);
        const double figure = result.metrics.at(name);
        const double rounded = metric->rounded(figure, 4);
        const double wider = options.limits[name] =
            metric->isWorse(figure, rounded) ? figure : rounded;
        if (std::isnan(wider) || wider < 0 || wider > metric->highest)
            return std::nullopt;
    }
    if (countPasses(result))
        return options;
    if (diagnosis) {
        for (const Options& candidate : narrowCandidates(options, diagnosis->kind)) {
            if (passes(candidate))
                return candidate;
        }
    }
    if (const double error = regions.front().maxError;
        isErrorTheSmallerGrant(pair, result, error)) {
        Options candidate = options;
        const double levels = mostLevelsPerError(pair, result);
        candidate.abs = {roundedUp(roundedUp(error) < 1 ? error : error * levels), false};
        // A percentage or a number of levels may have been wider in another layer, and an
        // envelope's units may round.
        if ((!options.abs.percent && levels == 1 && options.alsoAccept.empty()) ||
            passes(candidate))
            return candidate;
    }
    options.maxDiffering = Amount{static_cast<double>(result.differing), false};
    return options;
}

} // namespace deltascope::core
