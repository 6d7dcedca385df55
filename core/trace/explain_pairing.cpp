#include "core/trace/trace_comparer.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

namespace {

/// The courses of up to a few hundred lone signals, each as a few hundred means.
std::vector<Values> outlinesOf(const AlignedTraces& lone, Samples AlignedSignal::* side,
                               AxisRange extent)
{
    constexpr std::size_t mostSignals = 300;
    constexpr Index points = 256;
    std::vector<Values> outlines;
    for (const AlignedSignal& signal :
         std::span(lone.channels).first(std::min(mostSignals, lone.channels.size())))
        outlines.push_back(evenSamples(lone.grid, signal.*side, extent.from,
                                       extent.length() / (points - 1), points, true));
    return outlines;
}

/// The largest gap between two outlines, as a share of the first one's range or else of its level.
double gapBetween(const Values& first, const Values& second)
{
    Bounds bounds;
    double gap = 0;
    for (std::size_t i = 0; i < first.size(); ++i) {
        if (std::isfinite(first[i]) != std::isfinite(second[i]))
            return HUGE_VAL;
        if (std::isfinite(first[i])) {
            bounds.include({first[i], first[i]});
            gap = std::max(gap, std::abs(first[i] - second[i]));
        }
    }
    return gap == 0 ? 0 : gap / std::max(bounds.max - bounds.min, std::abs(bounds.max) / 10);
}

/// Pairs the lone signals whose data are closest, the best first.
std::vector<NameMap> likelyRenamings(const AlignedTraces& traces)
{
    constexpr double widestGap = 0.05;
    const AxisRange extent = traces.ownGrids[0].extent();
    const std::vector<Values> first = outlinesOf(traces.lone[0], &AlignedSignal::reference, extent);
    const std::vector<Values> second = outlinesOf(traces.lone[1], &AlignedSignal::test, extent);
    std::vector<std::tuple<double, std::size_t, std::size_t>> gaps;
    for (std::size_t i = 0; i < first.size(); ++i) {
        for (std::size_t j = 0; j < second.size(); ++j) {
            if (const double gap = gapBetween(first[i], second[j]); gap <= widestGap)
                gaps.emplace_back(gap, i, j);
        }
    }
    std::ranges::sort(gaps);
    std::vector<NameMap> maps;
    for (const auto& [gap, i, j] : gaps) {
        const NameMap map{traces.lone[0].channels[i].name, traces.lone[1].channels[j].name};
        if (std::ranges::none_of(maps, [&](const NameMap& made) {
                return made.reference == map.reference || made.test == map.test;
            }))
            maps.push_back(map);
    }
    return maps;
}

std::optional<TraceDiagnosis> renamed(const AlignedTraces& traces, Options options,
                                      const Comparer::Trial& passes)
{
    constexpr std::size_t mostNamed = 6;
    if (traces.lone.empty() || traces.lone[0].channels.empty() || traces.lone[1].channels.empty())
        return std::nullopt;
    Options added;
    added.map = likelyRenamings(traces);
    if (added.map.empty())
        return std::nullopt;
    options.map.insert(options.map.end(), added.map.begin(), added.map.end());
    Options onlyThose = options;
    onlyThose.channels.resize(added.map.size());
    std::ranges::transform(added.map, onlyThose.channels.begin(), &NameMap::reference);
    const bool agree = passes(onlyThose);
    const Index count = std::ssize(added.map);
    added.map.resize(std::min(added.map.size(), mostNamed));
    const std::string sentence =
        fmt::format("{} to be renamed. The data {} under {}{}.{}",
                    count == 1 ? "1 signal seems" : countText(count, "signal") + " seem",
                    agree ? "agree" : "are close", shellLine(toArguments(added)),
                    count > std::ssize(added.map) ? " and so on" : "",
                    agree && !passes(options) ? " Other signals differ too." : "");
    return TraceDiagnosis{{Diagnosis::Kind::Renamed, sentence}, 0, std::move(options)};
}

} // namespace

std::optional<TraceDiagnosis> diagnosePairing(const AlignedTraces& traces, const Options& options,
                                              const Comparer::Trial& passes)
{
    if (traces.convertible && !options.convertUnits && !options.samplesOnly) {
        Options converted = options;
        converted.convertUnits = true;
        return TraceDiagnosis{
            {Diagnosis::Kind::Units, "The test is in other units, which --convert-units converts."},
            0,
            converted};
    }
    const auto& [reference, test] = traces.ownGrids;
    const double thousands = std::log10(test.extent().length() / reference.extent().length()) / 3;
    if (traces.axis.kind == Axis::Kind::Number && std::abs(thousands) > 0.5 &&
        std::abs(thousands - std::round(thousands)) < 1e-3)
        return TraceDiagnosis{
            {Diagnosis::Kind::Units,
             fmt::format("The test's axis is {} times as {} as the reference's, as if it were in "
                         "another unit.",
                         figureText(std::pow(1000.0, std::abs(std::round(thousands)))),
                         thousands > 0 ? "long" : "short")}};
    return renamed(traces, options, passes);
}

} // namespace deltascope::core
