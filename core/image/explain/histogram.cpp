#include "core/image/explain/explain.h"

#include "core/base/machine.h"

#include <atomic>
#include <cmath>

namespace deltascope::core {

namespace {

void addErrors(const Evidence& evidence, ErrorHistogram& histogram)
{
    parallelRows(evidence.size(), [&](Index y) {
        std::array<Index, histogramBins> counts{};
        evidence.forErrors(y, [&](Point, PixelState, double error) {
            if (error > 0 && error <= histogram.limit) {
                const double bin = std::ceil(error / histogram.limit * histogramBins) - 1;
                ++counts[static_cast<std::size_t>(std::max(bin, 0.0))];
            }
        });
        for (std::size_t bin = 0; bin < histogramBins; ++bin) {
            if (counts[bin] > 0)
                std::atomic_ref(histogram.counts[bin]) += counts[bin];
        }
    });
}

} // namespace

double largestFiniteError(const Evidence& evidence)
{
    std::vector<double> rows(evidence.size().height);
    parallelRows(evidence.size(), [&](Index y) {
        evidence.forErrors(y, [&](Point, PixelState, double error) {
            if (std::isfinite(error))
                rows[y] = std::max(rows[y], error);
        });
    });
    return std::ranges::max(rows);
}

ErrorHistogram histogramOf(double maxError, const std::set<std::size_t>& pages,
                           const EvidenceOf& evidenceOf, const std::stop_token& stop)
{
    ErrorHistogram histogram{0, std::vector<Index>(histogramBins)};
    for (const std::size_t page : pages)
        histogram.limit =
            std::max(histogram.limit,
                     std::isfinite(maxError) ? maxError : largestFiniteError(evidenceOf(page)));
    for (const std::size_t page : pages) {
        throwIfStopped(stop);
        addErrors(evidenceOf(page), histogram);
    }
    return histogram;
}

} // namespace deltascope::core
