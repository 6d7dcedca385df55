#include "core/image/explain/renders.h"

#include "core/base/text.h"
#include "core/image/compare/resident.h"
#include "core/image/explain/explain.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

namespace {

constexpr Index cellSide = kernels::NoiseCell::side;

/// Whether the difference varies from pixel to pixel across a cell, as that of a new colour does
/// not.
bool isGrainy(const Layer& layer, Point first)
{
    Index steps = 0;
    double last = 0;
    for (Point at = first; at.x < first.x + cellSide; ++at.x) {
        double difference = 0;
        for (int c = 0; c < layer.test.channels(); ++c)
            difference += layer.test.sample(at, c) - layer.reference.sample(at, c);
        steps += at.x > first.x && difference != last ? 1 : 0;
        last = difference;
    }
    return 3 * steps > cellSide;
}

/// A glance at some cells, which spares most screenshots the analysis.
bool mayBeNoise(const Evidence& evidence)
{
    constexpr Index probes = 509;
    constexpr Index stride = 97;
    const Size size = evidence.size();
    if (std::min(size.width, size.height) < cellSide)
        return false;
    Index probed = 0;
    Index touched = 0;
    Index unequal = 0;
    Index grainy = 0;
    for (Index probe = 0; probe < probes; ++probe) {
        const Point first{probe * stride % probes * (size.width - cellSide) / probes,
                          probe * (size.height - cellSide) / probes};
        Index compared = 0;
        Index found = 0;
        for (Index i = 0; i < cellSide * cellSide; ++i) {
            const Point at{first.x + i % cellSide, first.y + i / cellSide};
            compared += evidence.isCompared(at) ? 1 : 0;
            found += evidence.stateAt(at) == PixelState::Same ? 0 : 1;
        }
        touched += found > 0 ? compared : 0;
        unequal += found;
        probed += compared;
        grainy +=
            2 * found > compared && isGrainy(evidence.page->layers.front(), first) ? found : 0;
    }
    return 5 * unequal > 3 * touched && 40 * grainy > probed;
}

/// Biased cells that touch and have one sign.
struct BiasedPatch {
    Rect box;
    std::vector<Point> cells;
    double weight = 0; ///< The sum of the cells' biases, each up to 100 %.
};

/// The heaviest first.
std::vector<BiasedPatch> patchesOf(kernels::HostBuffer<float> biasedCells, Size image)
{
    const kernels::HostView<float> marks = biasedCells.view();
    std::vector<BiasedPatch> patches;
    for (Index i = 0; i < marks.size().area(); ++i) {
        const float first = marks.data[i];
        if (first == 0)
            continue;
        BiasedPatch& patch = patches.emplace_back();
        const auto take = [&](Point at) {
            if (!contains(rectOf(marks.size()), at) || !(*marks.pixel(at.x, at.y) * first > 0))
                return;
            patch.weight += std::min(std::abs(std::exchange(*marks.pixel(at.x, at.y), 0.0F)), 1.0F);
            patch.box = boundingBox(
                patch.box, intersection({at.x * cellSide, at.y * cellSide, cellSide, cellSide},
                                        rectOf(image)));
            patch.cells.push_back(at);
        };
        take({i % marks.width, i / marks.width});
        for (std::size_t visited = 0; visited < patch.cells.size();) {
            const Point at = patch.cells[visited++];
            for (Index k = 0; k < 9; ++k)
                take({at.x + k % 3 - 1, at.y + k / 3 - 1});
        }
    }
    std::ranges::stable_sort(patches, std::greater{}, &BiasedPatch::weight);
    return patches;
}

/// Those that are off from the whole image's bias by at least a quarter as much as the worst.
std::vector<BiasedPatch> outstandingPatches(const NoiseAnalysis& noise, Size image)
{
    // Along an edge against a clean background, noise alone can seem to prove as much.
    constexpr double leastWorthNaming = 0.005;
    const double whole = std::isfinite(noise.bias()) && noise.isBiased() ? noise.bias() : 0;
    const double worst = noise.provenInBlocks(whole);
    if (worst < leastWorthNaming)
        return {};
    return patchesOf(noise.biasedCells(std::min(worst, 1.0) / 4, whole), image);
}

Region regionAround(const Evidence& evidence, Rect box, std::size_t page)
{
    Region region{box, page, 0, 0, {box.x, box.y}};
    for (Index y = box.y; y < box.y + box.height; ++y) {
        // Cells start at multiples of a run's length.
        for (Index x = box.x; x < box.x + box.width; x += Evidence::runPixels) {
            const Evidence::PixelRun run{
                {x, y},
                std::span(evidence.states.pixel(x, y),
                          std::min(Evidence::runPixels, box.x + box.width - x))};
            const std::array errors = evidence.errorsOf(run);
            Evidence::forUnequalIn(run, [&](Point at, PixelState state) {
                region.differing += state >= PixelState::Differs ? 1 : 0;
                if (errors[at.x - x] > region.maxError) {
                    region.maxError = errors[at.x - x];
                    region.at = at;
                }
            });
        }
    }
    return region;
}

std::string_view brighterOrDarker(double bias)
{
    return bias < 0 ? "darker" : "brighter";
}

std::string localBiasSentence(const NoiseAnalysis& noise, const BiasedPatch& patch)
{
    const double bias = noise.biasOf(patch.cells);
    const double strongest = patch.weight / static_cast<double>(patch.cells.size());
    std::string change = fmt::format("is {} {}", percentText(bias), brighterOrDarker(bias));
    if (std::isinf(bias))
        change = "is lit where the reference is black";
    else if (std::abs(bias) < strongest / 3)
        change = "has another colour";
    const std::string overall =
        noise.isBiased() && std::isfinite(noise.bias())
            ? fmt::format(", and is {} {} overall", biasText(noise.bias(), noise.margin()),
                          brighterOrDarker(noise.bias()))
            : "";
    return fmt::format("The test {} in a {} box at {}{}.", change, toText(patch.box.size()),
                       toText(Point{patch.box.x, patch.box.y}), overall);
}

Diagnosis verdictOnNoise(const NoiseAnalysis& noise, Size image)
{
    using Kind = Diagnosis::Kind;
    const std::string bias = biasText(noise.bias(), noise.margin());
    const std::string withSign =
        (noise.bias() < 0 && bias.find_first_of("123456789") < bias.find('%') ? "-" : "") + bias;
    const bool noisier = noise.noiseRatio() > mostNoiseRatio;
    const std::string more =
        noise.noiseRatio() > 10 ? "over 10 times" : fmt::format("{:.1f} times", noise.noiseRatio());
    const std::string besides = noisier ? fmt::format(" It is also {} as noisy.", more) : "";

    const std::vector<BiasedPatch> patches = outstandingPatches(noise, image);
    if (!patches.empty() &&
        (!noise.isBiased() || 2 * patches.front().box.size().area() < image.area()))
        return {Kind::Bias, localBiasSentence(noise, patches.front()) + besides};
    if (std::isinf(noise.bias()))
        return {Kind::Bias, "The test is lit, and the reference is black."};
    // Noise that is clipped or rounded in sRGB brings a slight bias with it.
    constexpr double slightBias = 0.01;
    if (noise.isBiased() && (!noisier || std::abs(noise.bias()) >= slightBias))
        return {Kind::Bias,
                fmt::format("The test is {} {}.{}", bias, brighterOrDarker(noise.bias()), besides)};
    if (noisier)
        return {Kind::Noisier,
                fmt::format("The test is {} as noisy, and the bias is {}.", more, withSign)};
    return {Kind::Noise,
            fmt::format("The difference is consistent with noise: the bias is {}.", withSign)};
}

} // namespace

bool differsBeyondColour(const PairResult& result, const AlignedPage& page)
{
    return std::ranges::any_of(result.channels, [&](const ChannelResult& channel) {
        return channel.maxError > 0 &&
               (channel.layer > 0 || channel.channel == page.layers.front().alpha);
    });
}

std::optional<NoiseAnalysis> analyseNoise(const Evidence& evidence, const Options& options)
{
    const Layer& layer = evidence.page->layers.front();
    const bool asked = options.limits.contains("bias");
    if (!layer.colour || (!asked && !mayBeNoise(evidence)))
        return std::nullopt;
    kernels::CpuContext context;
    const ResidentLayer<Memory::Host> views{
        layer.reference.view(), layer.test.view(),
        layer.nearest.empty() ? std::nullopt : std::optional(layer.nearest.view()), layer.coding()};
    kernels::ChannelSet channels = evidence.channels.front();
    if (layer.alpha)
        channels.reset(*layer.alpha);
    const auto colours =
        views.metricInput(context, evidence.mask, channels, layer.white, options).colours();
    if (colours.empty())
        return std::nullopt;
    NoiseAnalysis noise(kernels::noiseCells(context, colours.front().pair));
    return asked || noise.looksLikeNoise() ? std::optional(std::move(noise)) : std::nullopt;
}

std::optional<Diagnosis> diagnoseNoise(const NoiseAnalysis& noise, const Evidence& evidence,
                                       const PairResult& result)
{
    if (!noise.looksLikeNoise())
        return std::nullopt;
    Diagnosis found = verdictOnNoise(noise, evidence.size());
    constexpr double wideMargin = 0.01;
    if (const std::optional<Point> cell = noise.dominantCell(); cell && noise.margin() > wideMargin)
        found.sentence += fmt::format(
            " Most of the margin comes from a few pixels near {}, such as a firefly.",
            toText(Point{cell->x * cellSide + cellSide / 2, cell->y * cellSide + cellSide / 2}));
    if (differsBeyondColour(result, *evidence.page))
        found.sentence += " That is of the colour alone, and other channels differ too.";
    return found;
}

bool addBiasedRegions(const NoiseAnalysis& noise, const Options& options, const Evidence& evidence,
                      std::size_t page, std::vector<Region>& regions)
{
    const auto limit = options.limits.find("bias");
    std::vector<BiasedPatch> patches =
        limit == options.limits.end()
            ? outstandingPatches(noise, evidence.size())
            : patchesOf(noise.biasedCells(limit->second / 100), evidence.size());
    patches.resize(std::min(patches.size(), maxRegionsPerPage));
    for (const BiasedPatch& patch : patches)
        regions.push_back(regionAround(evidence, patch.box, page));
    return !patches.empty();
}

std::optional<Options> suggestForNoise(const NoiseAnalysis& noise, Options options,
                                       const Comparer::Trial& passes)
{
    // Another seed may move the bias as far again as the interval is wide.
    const double needed =
        100 * std::max(2 * noise.margin(), std::abs(noise.bias()) + noise.margin());
    for (const double percent : {0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0}) {
        if (percent < needed)
            continue;
        options.limits["bias"] = percent;
        return passes(options) ? std::optional(options) : std::nullopt;
    }
    return std::nullopt;
}

} // namespace deltascope::core
