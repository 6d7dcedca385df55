#include "core/trace/compare/delay.h"

#include "core/base/machine.h"
#include "core/trace/compare/reducer.h"
#include "core/trace/fourier.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <numeric>

namespace deltascope::core {

namespace {

constexpr std::size_t mostTimedSignals = 16;
constexpr std::size_t windowsPerSignal = 4;
constexpr Index leastWindowCells = 4096;
/// A search over more steps than this, to either side, is first made on averaged samples.
constexpr Index mostLags = 4096;

/// The middles of the blocks of rows in which a signal changes, those with the widest range first.
Values livelyPlaces(const Grid& grid, const Samples& samples)
{
    constexpr Index rows = leastWindowCells / 2;
    constexpr Index blocksPerTask = 16;
    const Index blocks = (grid.size() + rows - 1) / rows;
    std::vector<std::pair<double, double>> ranges(blocks);
    parallelFor((blocks + blocksPerTask - 1) / blocksPerTask, [&](Index task) {
        Reducer reducer(Memory::Host);
        thread_local Samples::Scratch scratch;
        const Index start = task * blocksPerTask * rows;
        // One row more, so that a step between two blocks shows.
        const Index count = std::min(blocksPerTask * rows + 1, grid.size() - start);
        std::visit(
            [&](auto all) {
                for (Index first = 0; first < std::min(count, blocksPerTask * rows);
                     first += rows) {
                    const auto block = all.subspan(first, std::min(rows + 1, count - first));
                    const auto found = reducer.extremes(block);
                    const auto range = static_cast<double>(found.max - found.min);
                    ranges[(start + first) / rows] = {range > 0 ? -range : 0,
                                                      grid[start + first + std::ssize(block) / 2]};
                }
            },
            samples.block(start, count, scratch));
    });
    std::ranges::sort(ranges);
    Values places;
    for (const auto& [range, place] : ranges) {
        if (range < 0)
            places.push_back(place);
    }
    return places;
}

/// Takes the mean of `reference` out of both, and puts 0 for NaN and Inf.
void centre(Values& reference, Values& test)
{
    double sum = 0;
    double count = 0;
    for (const double value : reference) {
        sum += std::isfinite(value) ? value : 0;
        count += std::isfinite(value) ? 1 : 0;
    }
    for (Values* values : {&reference, &test}) {
        for (double& value : *values)
            value = std::isfinite(value) && count > 0 ? value - sum / count : 0;
    }
}

/// Adds to each of `costs` the squared error of `reference` against the part of `test` that starts
/// there. Returns the reference's own sum of squares.
double addSquaredErrors(const Fourier& fourier, const Values& reference, const Values& test,
                        Values& costs)
{
    ComplexValues product = fourier({reference.begin(), reference.end()});
    const ComplexValues other = fourier({test.begin(), test.end()});
    // A forward transform of the conjugate serves as the inverse.
    for (std::size_t i = 0; i < product.size(); ++i)
        product[i] *= std::conj(other[i]);
    const ComplexValues correlation = fourier(std::move(product));
    const double own =
        std::inner_product(reference.begin(), reference.end(), reference.begin(), 0.0);
    double squares =
        std::inner_product(test.begin(), test.begin() + std::ssize(reference), test.begin(), 0.0);
    for (std::size_t lag = 0; lag < costs.size(); ++lag) {
        costs[lag] +=
            own + squares - 2 * correlation[lag].real() / static_cast<double>(correlation.size());
        if (lag + 1 < costs.size())
            squares +=
                test[lag + reference.size()] * test[lag + reference.size()] - test[lag] * test[lag];
    }
    return own;
}

class DelaySearch {
public:
    DelaySearch(const Grid& reference, const Grid& test, std::span<const BothSamples> signals,
                double most)
        : m_reference(reference), m_test(test), m_step(std::min(reference.step(), test.step())),
          m_most(std::min(most * (1 + 1e-9), reference.extent().length() / 2))
    {
        for (const BothSamples& signal : signals) {
            if (m_signals.size() == mostTimedSignals || !std::isnormal(m_step) ||
                !std::isnormal(m_most))
                break;
            if (Values places = livelyPlaces(reference, signal.reference); !places.empty())
                m_signals.push_back({signal, std::move(places)});
        }
    }

    double run(bool between)
    {
        if (m_signals.empty())
            return 0;
        // Axes of very unlike lengths must not ask for more cells than doubles can tell apart.
        m_step = std::max(m_step, m_most * 1e-9);
        double delay = 0;
        for (double reach = m_most, step = 0; step != m_step; reach = 2 * step) {
            step = m_step * std::max(std::ceil(reach / m_step / mostLags), 1.0);
            delay = correlate(delay, step, static_cast<Index>(std::ceil(reach / step)));
        }
        const double margin = 3 * m_step + std::abs(delay) / 4;
        m_tried = {std::max(delay - margin, -m_most), std::min(delay + margin, m_most)};
        readCurves();
        delay = refined(delay, between);
        // Judged only on rows that neither choice leaves out, so that no delay wins by hiding an
        // end.
        m_tried = {-std::abs(delay), std::abs(delay)};
        return misfit(delay) < misfit(0) ? delay : 0;
    }

private:
    struct Timed {
        BothSamples samples;
        Values places;
        std::vector<AxisRange> windows{};              ///< On the reference's axis.
        std::vector<std::pair<Curve, Curve>> curves{}; ///< Of both traces, for each window.
        double power = 0; ///< The reference's mean square in the windows, about its mean.
    };

    /// The best of the delays that are up to `lags` steps from `middle`.
    double correlate(double middle, double step, Index lags)
    {
        const auto spanCells =
            static_cast<Index>(std::min(m_reference.extent().length() / step, 1e15)) + 1;
        const Index leastCells = std::max(leastWindowCells, 2 * lags);
        // Beyond both ends too, so that every delay has to answer for all samples.
        const bool whole = spanCells <= Index{windowsPerSignal} * leastCells;
        const Index cells = whole ? spanCells + 2 * lags : leastCells;
        const double length = static_cast<double>(cells) * step;
        const Fourier fourier(std::bit_ceil(static_cast<std::size_t>(cells + 2 * lags)));
        Values total(2 * lags + 1);
        for (Timed& signal : m_signals) {
            signal.windows.clear();
            for (const double place : whole ? Values{0} : signal.places) {
                const double from =
                    m_reference[0] +
                    step *
                        (whole ? -lags : std::round((place - length / 2 - m_reference[0]) / step));
                const auto overlaps = [&](AxisRange window) {
                    return std::abs(window.from - from) < length;
                };
                if (signal.windows.size() < windowsPerSignal &&
                    std::ranges::none_of(signal.windows, overlaps))
                    signal.windows.push_back({from, from + length});
            }
            Values costs(total.size());
            double squares = 0;
            for (const AxisRange window : signal.windows) {
                Values first = evenSamples(m_reference, signal.samples.reference, window.from, step,
                                           cells, step > m_step);
                Values second =
                    evenSamples(m_test, signal.samples.test, window.from + middle - step * lags,
                                step, cells + 2 * lags, step > m_step);
                centre(first, second);
                squares += addSquaredErrors(fourier, first, second, costs);
            }
            signal.power = squares / static_cast<double>(cells * std::ssize(signal.windows));
            for (std::size_t lag = 0; std::isnormal(squares) && lag < total.size(); ++lag)
                total[lag] += costs[lag] / squares;
        }
        // Of the delays that fit a periodic signal equally well, the shortest.
        const auto delayAt = [&](Index lag) {
            return middle + step * static_cast<double>(lag - lags);
        };
        for (Index lag = 0; lag < std::ssize(total); ++lag)
            total[lag] = std::abs(delayAt(lag)) < m_most + step
                             ? total[lag] + 1e-9 * std::abs(delayAt(lag)) / m_most
                             : HUGE_VAL;
        return std::clamp(delayAt(std::ranges::min_element(total) - total.begin()), -m_most,
                          m_most);
    }

    void readCurves()
    {
        const auto curveIn = [](const Grid& grid, const Samples& samples, double from, double to) {
            const Index first = std::max<Index>(grid.firstFrom(from) - 1, 0);
            const Index count = std::min(grid.firstAfter(to) + 1, grid.size()) - first;
            return Curve(grid.slice(first, count), samples.slice(first, count), Part::Real);
        };
        const double reach = 2 * std::max(std::abs(m_tried.from), std::abs(m_tried.to));
        for (Timed& signal : m_signals) {
            for (const AxisRange window : signal.windows)
                signal.curves.emplace_back(curveIn(m_reference, signal.samples.reference,
                                                   window.from - reach, window.to + reach),
                                           curveIn(m_test, signal.samples.test,
                                                   window.from + m_tried.from,
                                                   window.to + m_tried.to));
        }
    }

    /// For each signal, the mean squared error of the test's rows under a delay, as a share of its
    /// power. The rows are those that every delay in m_tried leaves to be compared.
    [[nodiscard]] Values errorsUnder(double delay) const
    {
        Values errors;
        for (const Timed& signal : m_signals) {
            double sum = 0;
            double count = 0;
            for (const auto& [reference, test] : signal.curves) {
                const Grid& own = reference.grid;
                const Index first = test.grid.firstFrom(own[0] + m_tried.to);
                const Index end = test.grid.firstAfter(own.extent().to + m_tried.from);
                Index next =
                    first < end ? std::max<Index>(own.firstFrom(test.grid[first] - delay), 1) : 1;
                for (Index row = first; row < end && next < own.size(); ++row) {
                    const double at = test.grid[row] - delay;
                    while (next + 1 < own.size() && own[next] < at)
                        ++next;
                    const double error = test.values[row] -
                                         reference.at({next - 1, (at - own[next - 1]) /
                                                                     (own[next] - own[next - 1])});
                    sum += std::isfinite(error) ? error * error : 0;
                    count += std::isfinite(error) ? 1 : 0;
                }
            }
            errors.push_back(
                std::max(count > 0 && std::isnormal(signal.power) ? sum / count / signal.power : 0,
                         leastError));
        }
        return errors;
    }

    /// A sum of logarithms, so that a signal which fits closely counts for more than a noisy one.
    [[nodiscard]] double misfit(double delay) const
    {
        const Values errors = errorsUnder(delay);
        return std::transform_reduce(errors.begin(), errors.end(), 0.0, std::plus(),
                                     [](double error) { return std::log(error); });
    }

    /// The nearest delay that puts a row of the test on a row of the reference.
    [[nodiscard]] double onRows(double delay) const
    {
        const double at = m_reference[m_reference.size() / 2];
        const Index after = std::min(m_test.firstFrom(at + delay), m_test.size() - 1);
        const bool earlier =
            after > 0 && at + delay - m_test[after - 1] < m_test[after] - at - delay;
        const double exact = m_test[earlier ? after - 1 : after] - at;
        const double round = std::stod(fmt::format("{:.9g}", std::isnormal(exact) ? exact : 0));
        return std::abs(round - exact) <= 2 * std::numeric_limits<double>::epsilon() * std::abs(at)
                   ? round
                   : exact;
    }

    /// Downhill from `delay` in steps, which moves it only where the ends misled correlate().
    [[nodiscard]] double descended(double delay) const
    {
        double least = misfit(delay);
        for (double move = m_step; std::abs(move) >= m_step;) {
            const auto improves = [&](double other) {
                const double found =
                    other >= m_tried.from && other <= m_tried.to ? misfit(other) : least;
                if (!(found < least - 1e-9))
                    return false;
                least = found;
                delay = other;
                return true;
            };
            move = improves(delay + move)   ? 2 * move
                   : improves(delay - move) ? -2 * move
                                            : move / 2;
        }
        return delay;
    }

    [[nodiscard]] double refined(double delay, bool between) const
    {
        delay = descended(delay);
        const auto isAllowed = [&](double other) {
            return std::abs(other - delay) <= m_step && std::abs(other) <= m_most;
        };
        if (!between)
            return std::trunc(delay * (1 + 1e-9));
        if (isAllowed(onRows(delay)) && std::ranges::max(errorsUnder(onRows(delay))) == leastError)
            return onRows(delay);
        AxisRange bracket{std::max(delay - m_step, -m_most), std::min(delay + m_step, m_most)};
        for (int round = 0; round < 24; ++round) {
            const double middle = std::midpoint(bracket.from, bracket.to);
            const double aside = bracket.length() / 20;
            if (misfit(middle - aside) < misfit(middle + aside))
                bracket.to = middle + aside;
            else
                bracket.from = middle - aside;
        }
        const double unit = std::pow(10.0, std::floor(std::log10(m_step)) - 4);
        const double fine = std::clamp(
            std::round(std::midpoint(bracket.from, bracket.to) / unit) * unit, -m_most, m_most);
        // Interpolating smooths noise, which alone must not make a fraction of a row look better.
        const double whole = onRows(fine);
        const auto halves = [](double error, double other) { return error < other / 2; };
        const Values errors = errorsUnder(fine);
        const bool fitsFarBetter =
            !std::ranges::equal(errors, errorsUnder(whole), std::not_fn(halves));
        return isAllowed(whole) && !fitsFarBetter ? whole : fine;
    }

    /// Below this an error is round-off.
    static constexpr double leastError = 1e-16;

    const Grid& m_reference;
    const Grid& m_test;
    double m_step;
    double m_most;
    AxisRange m_tried;
    std::vector<Timed> m_signals;
};

} // namespace

double sharedDelay(const Grid& reference, const Grid& test, std::span<const BothSamples> signals,
                   double most, bool between)
{
    return DelaySearch(reference, test, signals, most).run(between);
}

} // namespace deltascope::core
