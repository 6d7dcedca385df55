#include "core/model/metrics/noise.h"
#include "core/base/machine.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

namespace deltascope::core {

namespace {

using kernels::NoiseCell;
using Cells = kernels::HostView<const NoiseCell>;

/// Half of the promised rate, which leaves room for what the variance's estimate misses.
constexpr double falseAlarms = 0.0005;
/// Beyond this, what varies from block to block is taken for content.
constexpr double mostCorrelation = 100;

void addCell(NoiseCell& sum, const NoiseCell& cell)
{
#pragma GCC unroll 4
    for (std::size_t c = 0; c < sum.reference.size(); ++c) {
        sum.reference[c] += cell.reference[c];
        sum.difference[c] += cell.difference[c];
        sum.roughness[c] += cell.roughness[c];
    }
    sum.pixels += cell.pixels;
    sum.unequal += cell.unequal;
}

[[gnu::flatten]] NoiseCell sumOf(Cells cells, Rect box)
{
    NoiseCell sum;
    for (Index y = box.y; y < bottomOf(box); ++y) {
        for (const NoiseCell& cell : std::span(cells.pixel(box.x, y), box.width))
            addCell(sum, cell);
    }
    return sum;
}

/// Of up to two by two cells.
NoiseCell squareAt(Cells cells, Index left, Index top)
{
    return sumOf(cells, intersection({left, top, 2, 2}, rectOf(cells.size())));
}

kernels::HostBuffer<NoiseCell> halved(Cells cells)
{
    kernels::HostBuffer<NoiseCell> half({(cells.width + 1) / 2, (cells.height + 1) / 2});
    for (Index y = 0; y < half.size().height; ++y) {
        for (Index x = 0; x < half.size().width; ++x)
            *half.view().pixel(x, y) = squareAt(cells, 2 * x, 2 * y);
    }
    return half;
}

/// Nothing of nothing is no bias.
double shareOf(double part, double whole)
{
    return part == 0 ? 0 : part / whole;
}

/// The number of standard deviations that a normal variable exceeds, on either side, by `chance`.
double deviationsFor(double chance)
{
    double deviations = 0;
    for (int bit = 3; bit > -12; --bit) {
        if (std::erfc((deviations + std::ldexp(1.0, bit)) / std::numbers::sqrt2) > chance)
            deviations += std::ldexp(1.0, bit);
    }
    return deviations;
}

/// The same chance where the deviation is itself an estimate: close to Student's t.
double widened(double deviations, double degreesOfFreedom)
{
    const double freedom = std::max(degreesOfFreedom, 4.0);
    return std::sqrt(freedom * std::expm1(deviations * deviations / (freedom - 0.5)));
}

double degreesOfFreedom(double noisyPixels, double correlation, double correlationSamples)
{
    // Steps that share a pixel, or lie within the reach of the correlation, are not independent.
    constexpr double independentShare = 0.7;
    return 1 / (std::sqrt(correlation) / (independentShare * noisyPixels) + 1 / correlationSamples);
}

int decimalsFor(double fraction)
{
    const double percent = std::abs(100 * fraction);
    return percent > 0 && percent < 0.1
               ? std::min(6, static_cast<int>(std::ceil(-std::log10(percent))))
               : 1;
}

} // namespace

NoiseAnalysis::NoiseAnalysis(kernels::HostBuffer<NoiseCell> cells) : m_cells(std::move(cells))
{
    m_total = sumOf(m_cells.view(), rectOf(m_cells.size()));
    m_bias = shareOf(m_total.difference[0], m_total.reference[0]);
    estimateCorrelation();
    compareNoise();
}

std::span<const NoiseCell> NoiseAnalysis::allCells() const
{
    return {m_cells.view().data, static_cast<std::size_t>(m_cells.size().area())};
}

/// Neighbouring cells have much the same bias, so their sums differ by noise.
void NoiseAnalysis::estimateCorrelation()
{
    const Cells cells = m_cells.view();
    const double gain = std::isfinite(m_bias) ? m_bias : 0;
    std::vector<double> ratios;
    const auto addPair = [&](const NoiseCell& a, const NoiseCell& b) {
        const double step =
            a.difference[0] - b.difference[0] - gain * (a.reference[0] - b.reference[0]);
        if (const double roughness = a.roughness[0] + b.roughness[0];
            a.unequal > 0 && b.unequal > 0 && roughness > 0)
            ratios.push_back(step * step / roughness);
    };
    for (Index y = 0; y < cells.height; ++y) {
        for (Index x = 0; x < cells.width; ++x) {
            if (x > 0)
                addPair(*cells.pixel(x - 1, y), *cells.pixel(x, y));
            if (y > 0)
                addPair(*cells.pixel(x, y - 1), *cells.pixel(x, y));
        }
    }
    // A small change in an image without noise must not be taken for the noise that excuses it.
    constexpr std::size_t fewestPairs = 48;
    if (ratios.size() < fewestPairs)
        return;
    const auto middle = ratios.begin() + std::ssize(ratios) / 2;
    std::ranges::nth_element(ratios, middle);
    // Three standard deviations. What lies beyond is the edge of a biased region.
    const double clip = 20 * *middle;
    double sum = 0;
    for (const double ratio : ratios)
        sum += std::min(ratio, clip);
    const double inCells = std::max(1.0, sum / static_cast<double>(ratios.size()));
    // Cells miss the correlation across their borders, which grows with its reach.
    constexpr double missedPerReach = 0.08;
    m_correlation =
        std::min(inCells * (1 + missedPerReach * std::sqrt(inCells - 1)), mostCorrelation);
    m_correlationSamples = static_cast<double>(ratios.size()) / 2;
}

/// The scene's own roughness is in both images, and in neither's difference. So the difference's
/// roughness is the sum of the two noises, and the images' roughnesses differ as the noises do.
void NoiseAnalysis::compareNoise()
{
    const double gain = std::isfinite(m_bias) && m_bias > -0.5 ? 1 + m_bias : 1;
    double both = 0;
    double excess = 0;
    double touchedPixels = 0;
    for (const NoiseCell& cell : allCells()) {
        const double shared =
            (cell.testRoughness + cell.referenceRoughness - cell.roughness[0]) / gain;
        const double test = cell.testRoughness / (gain * gain);
        // Each cell has one vote, so that neither fireflies nor edges outweigh the rest.
        if (const double all = test + cell.referenceRoughness; all > 0) {
            both += std::max(0.0, all - shared) / all;
            excess += (test - cell.referenceRoughness) / all;
        }
        touchedPixels += cell.unequal > 0 ? cell.pixels : 0;
    }
    // Noise in under a cell, or far below the scene's own detail, is too little to compare.
    constexpr double leastPerCell = 2e-4;
    const double least = 0.5 + leastPerCell * static_cast<double>(allCells().size());
    const double explained = std::clamp(excess, -both, both);
    m_noiseRatio = std::sqrt((both + explained + least) / (both - explained + least));

    // Text and edges leave most pixels around them equal. A blur takes away more roughness than
    // the difference has.
    const bool dense =
        m_total.unequal >= 0.7 * touchedPixels && m_total.unequal >= 0.05 * m_total.pixels;
    m_looksLikeNoise = dense && std::isfinite(m_correlationSamples) &&
                       m_correlation < mostCorrelation && both > least &&
                       std::abs(excess) < 1.25 * both;
}

double NoiseAnalysis::margin() const
{
    const double freedom = degreesOfFreedom(m_total.unequal, m_correlation, m_correlationSamples);
    return widened(deviationsFor(0.01), freedom) *
           shareOf(std::sqrt(m_correlation * m_total.roughness[0]), m_total.reference[0]);
}

bool NoiseAnalysis::isBiased() const
{
    return std::abs(m_bias) > margin() * deviationsFor(1e-4) / deviationsFor(0.01);
}

const std::vector<NoiseAnalysis::Block>& NoiseAnalysis::provenBlocks(double expected) const
{
    if (!m_proven.contains(expected))
        m_proven[expected] = findBlocks(expected);
    return m_proven[expected];
}

/// Single cells are tested, and at every doubling of the size, blocks that overlap by half. So are
/// strips of cells, since a seam is as rough as noise within each of them.
std::vector<NoiseAnalysis::Block> NoiseAnalysis::findBlocks(double expected) const
{
    constexpr Index stripCells = 16;
    constexpr double testsPerCell = (1 + 4.0 / 3 + 4.0 / stripCells) * NoiseCell::Sums().size();
    const double deviations =
        deviationsFor(falseAlarms / (testsPerCell * static_cast<double>(allCells().size())));
    const auto test = [&](const NoiseCell& sum, Rect cells, std::vector<Block>& blocks) {
        Block block;
        for (std::size_t c = 0; c < sum.reference.size(); ++c) {
            const double off = std::abs(sum.difference[c] - expected * sum.reference[c]);
            const double noise = std::sqrt(m_correlation * sum.roughness[c]);
            if (off <= deviations * noise)
                continue;
            const double freedom =
                degreesOfFreedom(sum.unequal, m_correlation, m_correlationSamples);
            // A channel that is faint beside the others counts as little as it shows.
            const double light = std::max(sum.reference[c], sum.reference[0]);
            const double proven =
                shareOf(std::max(0.0, off - widened(deviations, freedom) * noise), light);
            if (proven > block.proven)
                block = {intersection(cells, rectOf(m_cells.size())), proven,
                         sum.difference[c] / light, c};
        }
        if (block.proven > 0)
            blocks.push_back(block);
    };

    std::vector<Block> blocks;
    const auto forPlaces = [&](Size places, const auto& visit) {
        std::vector<std::vector<Block>> rows(places.height);
        parallelRows({places.width * NoiseCell::side * NoiseCell::side, places.height},
                     [&](Index y) {
                         for (Index x = 0; x < places.width; ++x)
                             visit(Point{x, y}, rows[y]);
                     });
        for (const std::vector<Block>& row : rows)
            blocks.insert(blocks.end(), row.begin(), row.end());
    };

    Cells level = m_cells.view();
    forPlaces(level.size(), [&](Point at, std::vector<Block>& found) {
        test(*level.pixel(at.x, at.y), {at.x, at.y, 1, 1}, found);
    });
    kernels::HostBuffer<NoiseCell> coarser;
    for (Index side = 1; level.size().area() > 1; side *= 2) {
        forPlaces({std::max<Index>(level.width - 1, 1), std::max<Index>(level.height - 1, 1)},
                  [&](Point at, std::vector<Block>& found) {
                      test(squareAt(level, at.x, at.y),
                           {at.x * side, at.y * side, 2 * side, 2 * side}, found);
                  });
        coarser = halved(level);
        level = coarser.view();
    }
    forPlaces(m_cells.size(), [&](Point at, std::vector<Block>& found) {
        for (const Rect whole :
             {Rect{at.x, at.y, stripCells, 1}, Rect{at.x, at.y, 1, stripCells}}) {
            const Rect strip = intersection(whole, rectOf(m_cells.size()));
            if ((whole.width > 1 ? at.x : at.y) % (stripCells / 2) == 0 &&
                2 * strip.size().area() > stripCells)
                test(sumOf(m_cells.view(), strip), strip, found);
        }
    });
    return blocks;
}

double NoiseAnalysis::provenInBlocks(double expected) const
{
    double most = 0;
    for (const Block& block : provenBlocks(expected))
        most = std::max(most, block.proven);
    return most;
}

kernels::HostBuffer<float> NoiseAnalysis::biasedCells(double limit, double expected) const
{
    kernels::HostBuffer<float> marks(m_cells.size());
    for (const Block& block : provenBlocks(expected)) {
        if (block.proven <= limit)
            continue;
        const kernels::HostView<float> part = marks.view().region(block.cells);
        bool partlyMarked = false;
        for (Index y = 0; y < part.height; ++y)
            partlyMarked |= std::count(part.row(y), part.row(y) + part.width, 0.0F) < part.width;
        // Such a block may owe its bias to that part. A small one adds the cells that share it.
        if (partlyMarked && part.size().area() > 4)
            continue;
        for (Index i = 0; i < part.size().area(); ++i) {
            const NoiseCell& cell =
                *m_cells.view().region(block.cells).pixel(i % part.width, i / part.width);
            const double own = shareOf(cell.difference[block.channel],
                                       std::max(cell.reference[block.channel], cell.reference[0]));
            const bool shares =
                own == block.bias || (own - expected) / (block.bias - expected) > 0.5;
            if (float& mark = *part.pixel(i % part.width, i / part.width);
                mark == 0 && (shares || !partlyMarked))
                mark = static_cast<float>(block.bias);
        }
    }
    return marks;
}

double NoiseAnalysis::biasOf(std::span<const Point> cells) const
{
    NoiseCell sum;
    for (const Point at : cells)
        addCell(sum, *m_cells.view().pixel(at.x, at.y));
    return shareOf(sum.difference[0], sum.reference[0]);
}

std::optional<Point> NoiseAnalysis::dominantCell() const
{
    const auto roughest = std::ranges::max_element(
        allCells(), {}, [](const NoiseCell& cell) { return cell.roughness[0]; });
    const Index index = roughest - allCells().begin();
    if (2 * roughest->roughness[0] <= m_total.roughness[0])
        return std::nullopt;
    return Point{index % m_cells.size().width, index / m_cells.size().width};
}

MetricValues NoiseAnalysis::figures() const
{
    const double half = std::isfinite(m_bias) ? margin() : 0;
    return {{"bias", m_bias},
            {"bias_low", m_bias - half},
            {"bias_high", m_bias + half},
            {"bias_block", provenInBlocks()},
            {"noise_ratio", m_noiseRatio}};
}

std::string percentText(double fraction)
{
    return fmt::format("{:.{}f}%", std::abs(100 * fraction), decimalsFor(fraction));
}

std::string biasText(double bias, double margin)
{
    if (std::isinf(bias))
        return "infinite";
    const int decimals = decimalsFor(margin > 0 ? margin : bias);
    return fmt::format("{:.{}f}% ± {:.{}f}%", std::abs(100 * bias), decimals, 100 * margin,
                       decimals);
}

} // namespace deltascope::core
