#include "core/explain/suggestion.h"

#include "core/compare/verdict.h"

#include <fmt/core.h>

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

/// Whether allowing `error` everywhere gives away less than allowing the differing pixels any
/// error.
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

} // namespace

double roundedUp(double value)
{
    if (value == std::trunc(value))
        return value;
    const auto rounded = [](double exact) {
        return parseAmount(fmt::format("{:.3g}", exact), "--abs").value;
    };
    const double nearest = rounded(value);
    return nearest >= value ? nearest
                            : rounded(nearest + std::pow(10.0, std::floor(std::log10(value)) - 2));
}

std::optional<Options> suggest(const AlignedPair& pair, const PairResult& result,
                               std::span<const Region> regions,
                               const std::optional<Diagnosis>& diagnosis,
                               const std::function<bool(const Options&)>& passes)
{
    Options options = result.options;
    if (result.nonFinite > 0 || !structuralFaults(pair, options).empty())
        return std::nullopt;
    options.sizeSlack = std::max(options.sizeSlack, sizeDifference(pair));
    if (pixelsPass(result))
        return options;

    if (options.minSsim) {
        constexpr double steps = 1e4;
        const double below = std::floor(*result.ssim * steps) / steps;
        options.minSsim = std::min(below, *result.ssim);
        return *result.ssim >= 0 ? std::optional(options) : std::nullopt;
    }
    if (diagnosis) {
        for (const Options& candidate : narrowCandidates(options, diagnosis->kind)) {
            if (passes(candidate))
                return candidate;
        }
    }
    if (const double error = regions.front().maxError;
        isErrorTheSmallerGrant(pair, result, error)) {
        Options candidate = options;
        candidate.abs = {roundedUp(error), false};
        // A percentage may have been wider in another layer, and an envelope's units may round.
        if ((!options.abs.percent && options.alsoAccept.empty()) || passes(candidate))
            return candidate;
    }
    options.maxDiffering = {static_cast<double>(result.differing), false};
    return options;
}

} // namespace deltascope::core
