#include "core/trace/compare/signal_rows.h"

#include "kernels/math/sample_error.h"

#include <bit>

namespace deltascope::core {

namespace {

namespace math = kernels::math;

template <class T>
void measureErrors(std::span<const T> reference, std::span<const T> test, double* errors)
{
    if constexpr (std::is_floating_point_v<T>) {
        // Without NaN the rule is a plain difference, which vectorises.
        std::uint64_t carries = 0;
#pragma omp simd reduction(| : carries)
        for (std::size_t i = 0; i < reference.size(); ++i) {
            errors[i] = std::abs(static_cast<double>(test[i]) - static_cast<double>(reference[i]));
            // Adding 1 to the exponent of NaN or Inf carries into the sign.
            carries |= std::bit_cast<std::uint64_t>(errors[i]) + (std::uint64_t{1} << 52);
        }
        if (carries >> 63 == 0)
            return;
    }
    for (std::size_t i = 0; i < reference.size(); ++i)
        errors[i] = math::sampleError(reference[i], test[i]);
}

} // namespace

void SignalRows::load(const AlignedTraces& traces, const AlignedSignal& signal, Index first,
                      Index count)
{
    m_signal = &signal;
    m_first = first;
    m_count = count;
    m_mask = traces.mask.empty() ? std::span<const std::uint8_t>()
                                 : std::span(traces.mask).subspan(first, count);
    if (std::ranges::count(m_mask, 0) == 0)
        m_mask = {};
    m_reference = signal.reference.block(first, count, m_scratch[0]);
    m_test = signal.test.block(first, count, m_scratch[1]);
}

bool SignalRows::haveOneType() const
{
    return m_reference.index() == m_test.index() && !m_signal->reference.isRounded() &&
           !m_signal->test.isRounded();
}

LargeSum SignalRows::referenceSquares()
{
    LargeSum squares = 0;
    Values& values = m_parts[0];
    values.resize(m_count);
    for (int part = 0; part < m_signal->parts(); ++part) {
        m_signal->reference.read(m_first, values, static_cast<Part>(part));
        for (Index i = 0; i < m_count; ++i) {
            const LargeSum value = values[i] - m_signal->zero;
            squares +=
                std::isfinite(values[i]) && (m_mask.empty() || m_mask[i] != 0) ? value * value : 0;
        }
    }
    return squares;
}

void SignalRows::judge()
{
    m_errors.resize(m_count);
    measurePlainErrors();
    for (std::size_t i = 0; i < m_mask.size(); ++i)
        m_errors[i] = m_mask[i] == 0 ? 0 : m_errors[i];
    // No word is further from another than from the next.
    for (Index i = 0; m_signal->words && i < m_count; ++i)
        m_errors[i] = std::min(m_errors[i], 1.0);
    if (!m_signal->envelope.empty())
        measureFrom(m_signal->envelope, false, m_errors);
    if (!m_signal->tube.empty()) {
        m_distances = m_errors;
        measureFrom(m_signal->tube, true, m_distances);
    }
    measureAllowed();
    if (m_signal->tube.size() == 1)
        admitTubeWalls();
    if (!m_signal->testTube.empty())
        measureShortfalls();
}

/// The other direction of the time tolerance. Raises each distance to its shortfall.
void SignalRows::measureShortfalls()
{
    m_shortfalls.assign(m_count, 0);
    Values& reference = m_parts[0];
    reference.resize(m_count);
    for (std::size_t part = 0; part < m_signal->testTube.size(); ++part) {
        const ValueLimits& tube = m_signal->testTube[part];
        const ValueLimits* envelope =
            m_signal->envelope.empty() ? nullptr : &m_signal->envelope[part];
        m_signal->reference.read(m_first, reference, static_cast<Part>(part));
        for (Index i = 0, row = m_first; i < m_count; ++i, ++row) {
            const double low = envelope ? envelope->low[row] : reference[i];
            const double high = envelope ? envelope->high[row] : reference[i];
            // NaN, where a side has no finite value, is left to the error.
            double gap = std::fmax(std::fmax(low - tube.high[row], tube.low[row] - high), 0);
            // As in admitTubeWalls().
            if (low <= tube.high[row] + m_allowed[i] && high >= tube.low[row] - m_allowed[i])
                gap = std::min(gap, m_allowed[i]);
            m_shortfalls[i] = part == 0 ? gap : math::modulus(m_shortfalls[i], gap);
        }
    }
    for (Index i = 0; i < m_count; ++i) {
        m_shortfalls[i] = std::min(m_shortfalls[i], m_errors[i]);
        m_distances[i] = std::max(m_distances[i], m_shortfalls[i]);
    }
}

/// Passes the samples that lie on the wall of the widened tube. As in funnel, the tolerance is
/// added to the tube: 1 lies within 0.998 + 0.002, although 1 - 0.998 rounds to more than 0.002.
void SignalRows::admitTubeWalls()
{
    const ValueLimits& tube = m_signal->tube[0];
    Values& test = m_parts[0];
    m_signal->test.read(m_first, test);
    for (Index i = 0; i < m_count; ++i) {
        if (std::isfinite(m_distances[i]) && test[i] >= tube.low[m_first + i] - m_allowed[i] &&
            test[i] <= tube.high[m_first + i] + m_allowed[i])
            m_distances[i] = std::min(m_distances[i], m_allowed[i]);
    }
}

void SignalRows::measurePlainErrors()
{
    const auto fitsDoubles = [](const Samples& samples) {
        return fullScale(samples.type()) < 0x1p63 && !samples.isRounded();
    };
    if (haveOneType()) {
        std::visit(
            [&]<class T>(std::span<const T> reference) {
                measureErrors(reference, std::get<std::span<const T>>(m_test), m_errors.data());
            },
            m_reference);
    } else if (fitsDoubles(m_signal->reference) && fitsDoubles(m_signal->test)) {
        measureMixedErrors<double>();
    } else {
        measureMixedErrors<Exact>();
    }
}

template <class Number>
void SignalRows::measureMixedErrors()
{
    std::vector<Number> reference(m_count);
    std::vector<Number> test(m_count);
    for (int part = 0; part < m_signal->parts(); ++part) {
        m_signal->reference.read(m_first, reference, static_cast<Part>(part));
        m_signal->test.read(m_first, test, static_cast<Part>(part));
        for (Index i = 0; i < m_count; ++i) {
            auto error = std::abs(static_cast<double>(test[i] - reference[i]));
            if (std::isnan(error))
                error = math::sampleError(static_cast<double>(reference[i]),
                                          static_cast<double>(test[i]));
            m_errors[i] = part == 0 ? error : math::modulus(m_errors[i], error);
        }
    }
}

/// Lowers each distance to that of the test from the bands.
void SignalRows::measureFrom(const std::vector<ValueLimits>& bands, bool finiteOnly,
                             Values& distances)
{
    for (std::size_t part = 0; part < bands.size(); ++part) {
        Values& outside = m_parts.at(part);
        outside.resize(m_count);
        m_signal->test.read(m_first, outside, static_cast<Part>(part));
        for (Index i = 0; i < m_count; ++i) {
            const double below = bands[part].low[m_first + i] - outside[i];
            const double above = outside[i] - bands[part].high[m_first + i];
            outside[i] = std::isnan(below) ? math::infinity : std::max({below, above, 0.0});
        }
    }
    for (Index i = 0; i < m_count; ++i) {
        const double outside =
            bands.size() == 1 ? m_parts[0][i] : math::modulus(m_parts[0][i], m_parts[1][i]);
        if (!finiteOnly || std::isfinite(distances[i]))
            distances[i] = std::min(distances[i], outside);
    }
}

void SignalRows::measureAllowed()
{
    constexpr double largest = std::numeric_limits<double>::max();
    const SignalTolerance& tolerance = m_signal->tolerance;
    const double floor = std::min(tolerance.floor, largest);
    if (tolerance.rel == 0) {
        if (m_sameAllowed != floor || std::ssize(m_allowed) != m_count)
            m_allowed.assign(m_count, floor);
        m_sameAllowed = floor;
        return;
    }
    m_sameAllowed.reset();
    m_allowed.resize(m_count);
    m_signal->reference.read(m_first, m_allowed);
    const bool complex = m_signal->parts() > 1;
    if (complex) {
        m_parts[1].resize(m_count);
        m_signal->reference.read(m_first, m_parts[1], Part::Imaginary);
    }
    for (Index i = 0; i < m_count; ++i) {
        const double real = std::abs(m_allowed[i]);
        const double magnitude = complex ? math::modulus(real, std::abs(m_parts[1][i])) : real;
        m_allowed[i] = std::clamp(tolerance.rel * math::finiteMagnitude(magnitude), floor, largest);
    }
}

} // namespace deltascope::core
