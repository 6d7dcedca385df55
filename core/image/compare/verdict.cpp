#include "core/image/compare/verdict.h"

#include "core/base/error.h"
#include "core/base/machine.h"
#include "core/base/text.h"
#include "core/model/verdict.h"
#include "deltascope/kernels/norms.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

namespace deltascope::core {

namespace {

using Names = std::vector<std::string>;

bool isListed(const Names& names, const std::string& name)
{
    return std::ranges::find(names, name) != names.end();
}

bool isOfInterest(const std::string& channel, const Options& options)
{
    return options.channels.empty() || isListed(options.channels, channel);
}

double relativeInfNorm(const kernels::ChannelFigures& figures)
{
    return kernels::RelativeError{figures.maxError, figures.maxReference}.norm();
}

/// The largest error, in sample units, that this value of --abs or --max-error allows.
double absoluteLimit(const Layer& layer, Amount abs)
{
    if (!abs.percent && abs.value >= 1 && layer.levelsPerError() != 1) {
        // Levels that were turned into floats were rounded, and so was the test's sample.
        const bool floats =
            std::holds_alternative<kernels::HostView<const float>>(layer.test.view());
        const double roundOff = floats ? std::numeric_limits<float>::epsilon() / 2
                                       : std::numeric_limits<double>::epsilon() * layer.white;
        return abs.value * layer.white / layer.levelsPerError() + roundOff;
    }
    const double limit = abs.percent ? abs.of(layer.white) : abs.value / layer.errorScale();
    if (!layer.integer)
        return limit;
    // Converting the tolerance rounds. So convert the nearest whole error instead, as the output
    // does: then an error that is printed as the tolerance passes.
    const double whole = std::round(limit);
    const double printed = abs.percent ? whole * 100 / layer.white : layer.reported(whole);
    return printed <= abs.value ? whole : whole - 1;
}

std::string ofPage(const AlignedPage& page)
{
    return page.name.empty() ? "" : " in " + page.name;
}

Index sizeDifference(const AlignedPage& page)
{
    return std::max(std::abs(page.referenceSize.width - page.testSize.width),
                    std::abs(page.referenceSize.height - page.testSize.height));
}

/// Sentences on the one-sided channels that are of interest, or on those that are not.
Names loneChannels(const AlignedPair& pair, const Options& options, bool ofInterest)
{
    Names sentences;
    for (const AlignedPage& page : pair.pages) {
        for (auto [side, names] :
             {std::pair{"reference", page.onlyInReference}, {"test", page.onlyInTest}}) {
            std::erase_if(names, [&](const std::string& name) {
                return isOfInterest(name, options) != ofInterest;
            });
            if (!names.empty())
                sentences.push_back(fmt::format("Only the {} has the channel{} {}{}.", side,
                                                names.size() > 1 ? "s" : "", joined(names),
                                                ofPage(page)));
        }
    }
    return sentences;
}

void judgeSizes(const AlignedPair& pair, PairResult& result)
{
    Names said;
    for (const AlignedPage& page : pair.pages) {
        const std::string sizes = fmt::format("the reference is {} and the test is {}",
                                              toText(page.referenceSize), toText(page.testSize));
        if (sizeDifference(page) == 0 || isListed(said, sizes))
            continue;
        said.push_back(sizes);
        (sizeDifference(page) > result.options.sizeSlack ? result.reasons : result.notes)
            .push_back(fmt::format("The sizes differ{}: {}. The figures cover the top-left {}.",
                                   ofPage(page), sizes, toText(page.overlap())));
    }
}

} // namespace

void checkChannels(const AlignedPair& pair, const Options& options)
{
    const auto isInSomeLayer = [&](const std::string& name) {
        return std::ranges::any_of(pair.pages.front().layers, [&](const Layer& layer) {
            return isListed(layer.channels, name);
        });
    };
    if (std::ranges::all_of(options.channels, isInSomeLayer))
        return;
    Names known;
    std::set<std::string_view> seen;
    const auto learn = [&](const Names& names) {
        for (const std::string& name : names) {
            if (seen.insert(name).second)
                known.push_back(name);
        }
    };
    for (const AlignedPage& page : pair.pages) {
        for (const Layer& layer : page.layers)
            learn(layer.channels);
        learn(page.onlyInReference);
        learn(page.onlyInTest);
    }
    for (const std::string& name : options.channels) {
        if (!isListed(known, name))
            throw Error(pair.reference.name, fmt::format("the pair has no channel '{}'", name),
                        "Give --channel one of " + joined(known));
    }
}

kernels::ChannelSet comparedChannels(const Layer& layer, const Options& options)
{
    kernels::ChannelSet channels;
    for (std::size_t c = 0; c < layer.channels.size(); ++c)
        channels[c] = isOfInterest(layer.channels[c], options);
    // A region of interest lies within the display window.
    if (layer.overscan && (options.samplesOnly || !options.roi.empty()))
        channels.reset();
    return channels;
}

kernels::PixelRules rulesFor(const Layer& layer, const kernels::Figures& figures,
                             const Options& options)
{
    kernels::PixelRules rules;
    const kernels::ChannelSet compared = comparedChannels(layer, options);
    for (int c = 0; c < kernels::maxChannels; ++c) {
        const kernels::ChannelFigures& channel = figures.channels[c];
        // A norm equal to the tolerance passes, however the product rounds.
        const bool withinNorm = options.relInf > 0 && relativeInfNorm(channel) <= options.relInf;
        rules.compared[c] = compared[c];
        rules.limits[c] =
            std::max({absoluteLimit(layer, options.abs), options.relInf * channel.maxReference,
                      withinNorm ? channel.maxError : 0});
    }
    rules.relative = options.rel;
    if (layer.colour) {
        rules.ignoreHidden = options.ignoreHidden;
        rules.perceptual = options.yiq || options.ignoreAntialiasing;
        rules.ignoreAntialiasing = options.ignoreAntialiasing;
        rules.threshold = options.yiq.value_or(0);
        rules.white = layer.white;
        rules.deltaE = options.deltaE.value_or(-1);
        rules.referenceTransfer = layer.coding().reference;
        rules.testTransfer = layer.coding().test;
    }
    return rules;
}

void addChannels(PairResult& result, const AlignedPair& pair, std::size_t page, std::size_t layer,
                 const kernels::Figures& figures)
{
    const Layer& source = pair.pages[page].layers[layer];
    const auto pixels = static_cast<double>(std::max<Index>(1, figures.compared));
    const kernels::ChannelSet compared = comparedChannels(source, result.options);
    for (int c = 0; c < std::ssize(source.channels); ++c) {
        if (!compared[c])
            continue;
        const kernels::ChannelFigures& measured = figures.channels[c];
        const double rms = std::sqrt(measured.sumSquaredErrors / pixels);
        ChannelResult& channel = result.channels.emplace_back(
            ChannelResult{.name = source.channels[c],
                          .page = page,
                          .layer = layer,
                          .channel = c,
                          .maxError = source.reported(measured.maxError),
                          .at = measured.at,
                          .maxReference = source.reported(measured.maxReference),
                          .relativeInfNorm = relativeInfNorm(measured),
                          .meanError = source.reported(measured.sumErrors / pixels),
                          .rmsError = source.reported(rms),
                          .psnr = 20 * std::log10(source.white / rms),
                          .metrics = {},
                          .signal = {}});
        for (const Amount limit : maxErrorsOf(result.options, channel.name))
            channel.errorLimit =
                std::min(channel.errorLimit, source.reported(absoluteLimit(source, limit)));
        result.maxError = std::max(result.maxError, channel.maxError);
        result.relativeInfNorm = std::max(result.relativeInfNorm, channel.relativeInfNorm);
    }
}

std::vector<Grade> gradesOf(Size size, kernels::HostView<const kernels::PixelState> states,
                            kernels::MaskView<Memory::Host> mask)
{
    // Grade lists the states in their order, after one of its own.
    constexpr int offset = static_cast<int>(Grade::Equal);
    static_assert(static_cast<int>(kernels::PixelState::NonFinite) + offset ==
                  static_cast<int>(Grade::NonFinite));
    std::vector<Grade> grades(size.area(), Grade::Equal);
    parallelRows(size, [&](Index y) {
        const std::span row = std::span(grades).subspan(y * size.width, size.width);
        if (!states.empty())
            std::ranges::transform(
                std::span(states.row(y), row.size()), row.begin(),
                [](auto state) { return static_cast<Grade>(static_cast<int>(state) + offset); });
        if (!mask.empty())
            std::ranges::transform(
                row, std::span(mask.row(y), row.size()), row.begin(),
                [](Grade grade, auto lit) { return lit ? grade : Grade::LeftOut; });
    });
    return grades;
}

kernels::ChannelSet coveredChannels(const Metric& metric, const Layer& layer,
                                    const Options& options)
{
    kernels::ChannelSet covered = kernels::allChannels;
    if (metric.covers == Metric::Covers::AllChannels ||
        options.ruledFamilies.contains(metric.family))
        return covered;
    if (layer.alpha)
        covered.reset(*layer.alpha);
    return layer.colour ? covered : 0;
}

MetricValues idealFigures(const Metric& metric)
{
    MetricValues figures;
    for (const Metric& row : metric.relatives())
        figures.emplace(row.name, row.ideal);
    return figures;
}

void setWorstOfChannels(const Metric& metric, PairResult& result)
{
    for (const Metric& row : metric.relatives()) {
        std::optional<double> worst;
        for (const ChannelResult& channel : result.channels) {
            const auto figure = channel.metrics.find(row.name);
            if (figure == channel.metrics.end() && row.covers == Metric::Covers::AllChannels)
                return;
            if (figure != channel.metrics.end() &&
                (!worst || std::isnan(figure->second) || row.isWorse(figure->second, *worst)))
                worst = figure->second;
        }
        if (worst)
            result.metrics[std::string(row.name)] = *worst;
    }
}

std::vector<std::string> structuralFaults(const AlignedPair& pair, const Options& options)
{
    Names faults = pair.mismatches;
    if (!options.samplesOnly)
        std::ranges::copy(pair.unseenFaults, std::back_inserter(faults));
    std::ranges::move(loneChannels(pair, options, true), std::back_inserter(faults));
    return faults;
}

Index sizeDifference(const AlignedPair& pair)
{
    Index largest = 0;
    for (const AlignedPage& page : pair.pages)
        largest = std::max(largest, sizeDifference(page));
    return largest;
}

void judge(const AlignedPair& pair, PairResult& result)
{
    const Options& options = result.options;
    result.reasons = structuralFaults(pair, options);
    if (result.compared == 0 && (result.reasons.empty() || !result.channels.empty()))
        throw Error(pair.reference.name, "the mask and the boxes leave nothing to compare",
                    "Leave at least one pixel of the " + toText(pair.pages.front().overlap()));
    result.notes = pair.notes;
    std::ranges::move(loneChannels(pair, options, false), std::back_inserter(result.notes));
    std::ranges::move(unusedOptions(options, PairKind::Image, pair.test.name),
                      std::back_inserter(result.notes));
    if (options.samplesOnly)
        std::ranges::copy(pair.unseenFaults, std::back_inserter(result.notes));
    judgeSizes(pair, result);
    compareAttributes(pair.referenceAttributes, pair.testAttributes, result);
    for (const auto& [metric, limit] : listed(options.limits)) {
        if (result.compared > 0 && metric->covers == Metric::Covers::AllChannels &&
            !result.metrics.contains(metric->name))
            throw Error(pair.reference.name,
                        fmt::format("{0} needs an image of at least {1}x{1} pixels", metric->label,
                                    metric->smallestSide),
                        fmt::format("Use another tolerance than --{}", metric->limitOption));
    }
    judgeSamples(result);
}

} // namespace deltascope::core
