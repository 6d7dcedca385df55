#pragma once

#include "core/trace/compare/aligned_traces.h"

namespace deltascope::core {

/// For sums of squares, which can leave the range of a double. It holds no samples.
using LargeSum = long double;

/// Rows few enough to stay in the cache.
inline constexpr Index blockRows = 1 << 14;

/// The rule for each sample of a signal, applied to consecutive rows that both traces have. The
/// comparison and the plots share it. It keeps its memory from one load() to the next.
class SignalRows {
public:
    void load(const AlignedTraces& traces, const AlignedSignal& signal, Index first, Index count);

    [[nodiscard]] Block reference() const { return m_reference; }
    [[nodiscard]] Block test() const { return m_test; }
    /// Empty unless some of the rows are masked out.
    [[nodiscard]] std::span<const std::uint8_t> mask() const { return m_mask; }

    /// Whether reference() and test() are of one type, and hold their values exactly.
    [[nodiscard]] bool haveOneType() const;

    /// The sum over the finite samples that are not masked out, measured from AlignedSignal::zero.
    [[nodiscard]] LargeSum referenceSquares();

    /// Fills errors(), distances() and allowed(). A masked row has no error.
    void judge();

    [[nodiscard]] std::span<const double> errors() const { return m_errors; }
    /// A sample differs if this is above allowed(). It is the error, less what a tube excuses.
    [[nodiscard]] std::span<const double> distances() const
    {
        return m_signal->tube.empty() ? m_errors : m_distances;
    }
    /// Always finite.
    [[nodiscard]] std::span<const double> allowed() const { return m_allowed; }
    /// Whether the row fails because the test, within the time tolerance, never reaches the
    /// reference's value there.
    [[nodiscard]] bool isUnreached(Index i) const
    {
        return !m_signal->testTube.empty() && m_shortfalls[i] > m_allowed[i];
    }

private:
    void measurePlainErrors();
    template <class Number>
    void measureMixedErrors();
    void measureFrom(const std::vector<ValueLimits>& bands, bool finiteOnly, Values& distances);
    void measureAllowed();
    void admitTubeWalls();
    void measureShortfalls();

    const AlignedSignal* m_signal = nullptr;
    Index m_first = 0;
    Index m_count = 0;
    std::span<const std::uint8_t> m_mask;
    Block m_reference;
    Block m_test;
    std::array<Samples::Scratch, 2> m_scratch;
    std::array<Values, 2> m_parts;
    Values m_errors;
    Values m_distances;
    Values m_shortfalls; ///< How far the test's tube stays from the reference or its envelope.
    Values m_allowed;
    std::optional<double> m_sameAllowed; ///< What all of m_allowed holds, if it is one value.
};

} // namespace deltascope::core
