#pragma once

#include "core/model/metrics.h"

#include <limits>

namespace deltascope::core {

/// --max-bias lets the test be this many times as noisy as the reference.
inline constexpr double mostNoiseRatio = 2;

/// Tells bias from noise in two renders, from nothing but their pixels.
///
/// Noise shows in how the difference varies from one pixel to the next, which a bias hardly
/// changes. That gives the variance of each block's sum, once it is scaled by how far noise is
/// correlated between neighbours. A firefly raises a block's sum and its variance alike, so it
/// proves nothing.
class NoiseAnalysis {
public:
    explicit NoiseAnalysis(kernels::HostBuffer<kernels::NoiseCell> cells);

    /// The test's summed luminance over the reference's, less 1.
    [[nodiscard]] double bias() const { return m_bias; }
    /// Half the width of its 99 % confidence interval.
    [[nodiscard]] double margin() const;
    /// Whether noise alone would seldom give such a bias, even among thousands of pairs.
    [[nodiscard]] bool isBiased() const;
    /// The test's noise over the reference's, as standard deviations.
    [[nodiscard]] double noiseRatio() const { return m_noiseRatio; }
    /// Whether the difference is dense and fine-grained, as that of two renders is.
    [[nodiscard]] bool looksLikeNoise() const { return m_looksLikeNoise; }

    /// The most by which any block is proven to be off from `expected`, in luminance, red, green
    /// or blue. For images that differ only by noise it is 0 in all but one pair of 1,000.
    [[nodiscard]] double provenInBlocks(double expected = 0) const;
    /// For each cell, the bias of the smallest block around it that is proven to be off from
    /// `expected` by more than `limit`, or 0.
    [[nodiscard]] kernels::HostBuffer<float> biasedCells(double limit, double expected = 0) const;
    /// Of the luminance of these cells together.
    [[nodiscard]] double biasOf(std::span<const Point> cells) const;

    /// The cell that holds most of the noise, as one with a very bright firefly does.
    [[nodiscard]] std::optional<Point> dominantCell() const;

    /// Those of the family "bias".
    [[nodiscard]] MetricValues figures() const;

private:
    /// A square of cells that is tested.
    struct Block {
        Rect cells;
        double proven = 0;
        double bias = 0;
        std::size_t channel = 0; ///< Of NoiseCell::Sums.
    };

    /// The blocks that are proven to be off from `expected`, from the smallest on.
    [[nodiscard]] const std::vector<Block>& provenBlocks(double expected) const;
    [[nodiscard]] std::vector<Block> findBlocks(double expected) const;
    [[nodiscard]] std::span<const kernels::NoiseCell> allCells() const;
    void estimateCorrelation();
    void compareNoise();

    kernels::HostBuffer<kernels::NoiseCell> m_cells;
    kernels::NoiseCell m_total;
    double m_bias = 0;
    double m_correlation = 1; ///< The variance of a large sum over its roughness.
    double m_correlationSamples = std::numeric_limits<double>::infinity();
    double m_noiseRatio = 1;
    bool m_looksLikeNoise = false;
    mutable std::map<double, std::vector<Block>> m_proven; ///< By what was expected.
};

/// A fraction's magnitude, such as "2.0%", with more decimals only where it is small.
[[nodiscard]] std::string percentText(double fraction);
/// Such as "2.0% ± 0.1%", without a sign.
[[nodiscard]] std::string biasText(double bias, double margin);

} // namespace deltascope::core
