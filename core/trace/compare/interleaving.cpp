#include "core/trace/compare/interleaving.h"

#include "core/base/machine.h"

#include <cstring>

namespace deltascope::core {

std::optional<Interleaving> Interleaving::of(const Grid& reference, const Grid& test)
{
    Interleaving made;
    made.m_own = {reference, test};
    made.m_leading = test[0] > reference[0] ? 1 : 0;
    const Grid& leading = made.m_own.at(made.m_leading);
    const Grid& other = made.m_own.at(1 - made.m_leading);
    made.m_before = other.firstFrom(leading[0]) - 1;
    const Index turns = std::min(leading.size(), other.size() - made.m_before - 1);
    if (made.m_before < 0 || turns < 2)
        return std::nullopt;
    // Closer rows may count as being at the same time.
    const double leastGap = 1e-6 * std::max(leading.step(), other.step());
    const Index rows = turns + std::min(leading.size() - 1, turns);
    const auto positionOf = [&](Index row) {
        return row % 2 == 0 ? leading[row / 2] : other[made.m_before + (row + 1) / 2];
    };
    std::vector<double> positions;
    positions.reserve(rows);
    // The rows just before and after the overlap must keep their turns too.
    for (Index row = 0; row <= rows; ++row) {
        if (!(positionOf(row) - (row == 0 ? other[made.m_before] : positions.back()) > leastGap))
            return std::nullopt;
        if (row < rows)
            positions.push_back(positionOf(row));
    }
    made.m_grid = Grid(std::move(positions));
    return made;
}

Pick Interleaving::pick(std::size_t side, Index row) const
{
    const Grid& own = m_own[side];
    const bool leads = side == m_leading;
    const Index from = leads ? row / 2 : m_before + (row + 1) / 2;
    if (leads == (row % 2 == 0))
        return {from};
    return {from, (m_grid[row] - own[from]) / (own[from + 1] - own[from])};
}

BothSamples Interleaving::resampled(const BothSamples& own, bool held) const
{
    constexpr Index pieceRows = 1 << 12;
    const SignalType type = isComplex(own.reference.type()) || isComplex(own.test.type())
                                ? SignalType(TypeTag<kernels::Complex<double>>{})
                                : TypeTag<double>{};
    const Index rows = m_grid.size();
    const Index sideBytes = rows * bytesOf(type);
    Input::Buffer buffer({2 * sideBytes, 1});
    parallelFor((rows + pieceRows - 1) / pieceRows, [&](Index piece) {
        const Index first = piece * pieceRows;
        const Index count = std::min(pieceRows, rows - first);
        MergedGrid merged{m_grid.slice(first, count), std::vector<Pick>(count),
                          std::vector<Pick>(count)};
        // The rows of each side that this piece reads, from which its picks then count.
        const auto partOf = [&](std::size_t side, const Samples& samples,
                                std::vector<Pick>& picks) {
            const Index start = pick(side, first).row;
            for (Index i = 0; i < count; ++i) {
                picks[i] = pick(side, first + i);
                picks[i].row -= start;
            }
            const Index length = std::min(picks.back().row + 2, samples.size() - start);
            return std::pair(m_own.at(side).slice(start, length), samples.slice(start, length));
        };
        const auto reference = partOf(0, own.reference, merged.reference);
        const auto test = partOf(1, own.test, merged.test);
        const auto both =
            resample(merged, reference.first, reference.second, test.first, test.second, held);
        Samples::Scratch scratch;
        for (std::uint8_t* into = buffer.view().data + first * bytesOf(type);
             const Samples& side : {both.first, both.second}) {
            std::visit([&](auto block) { std::memcpy(into, block.data(), block.size_bytes()); },
                       side.block(0, count, scratch));
            into += sideBytes;
        }
    });
    const Input source({}, std::move(buffer));
    return {{source, {type, 0, rows}}, {source, {type, sideBytes, rows}}};
}

} // namespace deltascope::core
