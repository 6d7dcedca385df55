#include "core/trace/compare/word_signals.h"

#include <cmath>
#include <unordered_map>

namespace deltascope::core {

void shareWords(std::span<const WordSide> sides)
{
    WordCodes all;
    std::vector<std::uint32_t> codes;
    for (const auto& [signal, missingWord] : sides) {
        std::vector<std::uint32_t> own;
        for (const std::string& word :
             signal->words ? std::span(*signal->words) : std::span<const std::string>())
            own.push_back(all.codeOf(word));
        std::vector<Exact> values(signal->samples.size());
        signal->samples.read(0, values);
        const Values imaginary =
            isComplex(signal->samples.type())
                ? valuesOf(signal->samples, Part::Imaginary, std::ssize(values))
                : Values();
        for (std::size_t row = 0; row < values.size(); ++row) {
            const Exact value = values[row];
            codes.push_back(
                value.isNan() ? all.codeOf(missingWord)
                : signal->words
                    ? own.at(static_cast<std::size_t>(value))
                    : all.codeOf(value.text() +
                                 (imaginary.empty() ? "" : ',' + Exact(imaginary[row]).text())));
        }
    }
    const Signal joined = all.signalOf(std::move(codes));
    for (Index first = 0; const WordSide& side : sides) {
        const Index rows = side.signal->samples.size();
        *side.signal = {side.signal->name,
                        side.signal->unit,
                        joined.samples.slice(first, rows),
                        false,
                        joined.words,
                        true};
        first += rows;
    }
}

ValueLimits wordsWithin(std::span<const Curve> curves, const Grid& grid, double width,
                        const Values& wanted, const Values& otherwise)
{
    ValueLimits limits(grid.size());
    limits.low = otherwise;
    for (const Curve& curve : curves) {
        const Grid& own = curve.grid;
        // The latest row so far in which each word stands.
        std::unordered_map<double, Index> latest;
        for (Index row = 0, end = 0; row < grid.size(); ++row) {
            const double reach =
                width + 2 * std::numeric_limits<double>::epsilon() * (width + std::abs(grid[row]));
            for (; end < own.size() && own[end] <= grid[row] + reach; ++end)
                latest[curve.values[end]] = end;
            // A word is held until the next row.
            const auto found = latest.find(wanted[row]);
            if (found != latest.end() &&
                (own[found->second] >= grid[row] - reach ||
                 (found->second + 1 < own.size() &&
                  own[found->second + 1] > grid[row] - width * (1 - 1e-9))))
                limits.low[row] = wanted[row];
        }
    }
    limits.high = limits.low;
    return limits;
}

} // namespace deltascope::core
