#pragma once

#include "core/model/result.h"
#include "core/trace/compare/aligned_traces.h"

#include <deque>
#include <limits>
#include <mutex>

namespace deltascope::core {

/// Two traces as one comparison left them. Immutable, and cheap to copy.
class ComparedTraces {
public:
    ComparedTraces(std::shared_ptr<const AlignedTraces> aligned, const PairResult& result)
        : m_aligned(std::move(aligned)), m_result(std::make_shared<PairResult>(result))
    {
    }

    /// Its channels are the compared signals. Everything else numbers signals as they do.
    [[nodiscard]] const PairResult& result() const { return *m_result; }
    [[nodiscard]] const AlignedTraces& aligned() const { return *m_aligned; }
    /// All that either trace covers.
    [[nodiscard]] AxisRange extent() const { return m_aligned->grid.extent(); }

private:
    std::shared_ptr<const AlignedTraces> m_aligned;
    std::shared_ptr<const PairResult> m_result;
};

/// A part of an axis, and how it is spread over a plot.
struct AxisWindow : AxisRange {
    /// A logarithmic one must start above 0.
    AxisWindow(AxisRange range = {}, bool isLogarithmic = false)
        : AxisRange(range), logarithmic(isLogarithmic)
    {
    }

    /// 0 at its start and 1 at its end.
    [[nodiscard]] double shareOf(double position) const;
    [[nodiscard]] double positionAt(double share) const;
    /// From one share to another, which may lie outside.
    [[nodiscard]] AxisWindow part(double first, double last) const
    {
        return {{positionAt(first), positionAt(last)}, logarithmic};
    }

    bool logarithmic;
};

/// The least and the greatest of some finite values.
struct Bounds {
    double min = std::numeric_limits<double>::infinity();
    double max = -std::numeric_limits<double>::infinity();

    [[nodiscard]] bool empty() const { return min > max; }
    void include(Bounds other)
    {
        min = std::min(min, other.min);
        max = std::max(max, other.max);
    }
};

/// The samples under one pixel column, or one sample. Empty bounds are a gap in their curve.
struct PlotColumn {
    double position = 0; ///< Of the sample, or of the column's middle.
    Bounds reference;
    Bounds test;
    Bounds error;    ///< As in the result, whatever the component. Empty where nothing is compared.
    Bounds allowed;  ///< The value tolerance, for the plot of the error. Empty where it is 0.
    Bounds band;     ///< Where the test may lie. Empty without a tolerance, and for the phase.
    Bounds envelope; ///< MinEvery to MaxEvery. Empty without Options::alsoAccept.
    bool fails = false;
    bool nonFinite = false; ///< NaN or Inf meets another value, so the error is infinite.

    void include(const PlotColumn& other);
};

using PlotCurve = Bounds PlotColumn::*;

/// How the samples of a few pixel columns are spread, where a curve would fill them solid.
struct DensityCell {
    static constexpr std::size_t columns = 6;

    std::size_t firstColumn = 0; ///< In its frame.
    Bounds values;
    std::array<float, 24> shares{}; ///< Of equal parts of `values`, upwards. The fullest has 1.
};

struct PlotFrame {
    /// Every entry is one sample, and dots may be drawn.
    bool perSample = false;
    bool held = false; ///< Values stay until the next entry, so curves are drawn in steps.
    /// In axis order, to be joined by lines. Pixel columns that hold no sample are left out, and
    /// the nearest sample beyond each end of the range is added, so that lines reach the edges.
    std::vector<PlotColumn> columns;
    Bounds values; ///< Around both curves, the band and the envelope.
    Bounds errors; ///< Around the error and what is allowed, from 0.
    // Empty until addDensity() is called.
    std::vector<DensityCell> density; ///< Of the test, or of a reference that stands alone.
    std::vector<DensityCell> errorDensity;
};

/// What a measuring cursor shows. Values that do not exist are NaN.
struct CursorValues {
    Index row = 0;
    double position = 0;
    double reference = 0;
    double test = 0;
    double error = 0;
    double allowed = 0;
    bool fails = false;
};

/// A signal of either file. It refers into its PlotModel.
struct PlottedSignal {
    enum class In { Both, Reference, Test };

    In in;
    const AlignedTraces& traces;
    const AlignedSignal& own;
    const ChannelResult* figures; ///< Null unless it is in both.

    /// The nearest to `wanted` that it has.
    [[nodiscard]] Component componentFor(Component wanted) const;
    [[nodiscard]] std::string_view unitOf(Component component) const;
    /// A sample for people: a number with its unit, a word or a date.
    [[nodiscard]] std::string valueText(Component component, double value) const;
};

/// What is to be drawn of a compared pair, for the window and the reports alike. Safe on any
/// thread. Signals are numbered as the result's channels, and after them come those that only the
/// reference has, and those that only the test has.
class PlotModel {
public:
    explicit PlotModel(ComparedTraces pair);

    [[nodiscard]] const ComparedTraces& pair() const { return m_pair; }

    [[nodiscard]] PlottedSignal signal(std::size_t number) const;
    /// All signals: those that fail, worst first, then those of one file, and then the others.
    [[nodiscard]] const std::vector<std::size_t>& order() const { return m_order; }

    /// All that either trace covers, with a margin. Linear if the axis cannot be logarithmic.
    [[nodiscard]] AxisWindow wholeWindow(bool logarithmic) const;
    /// Whether the axis is a frequency that runs over a decade or more.
    [[nodiscard]] bool isSweep() const;
    /// Whether a signal is of numbers in even steps, and not over frequency already.
    [[nodiscard]] bool hasSpectrum(std::size_t signal) const;

    /// The first wide frame of a signal and component reads all its samples into a min/max pyramid,
    /// and may throw Cancelled; later frames take a few milliseconds whatever the length.
    [[nodiscard]] PlotFrame frame(std::size_t signal, Component component, AxisWindow range,
                                  int width, const std::stop_token& stop = {}) const;

    /// At the sample nearest to `position`.
    [[nodiscard]] CursorValues valuesAt(std::size_t signal, Component component,
                                        double position) const;
    /// The place's row tells the two sides of an event apart.
    [[nodiscard]] CursorValues valuesAt(std::size_t signal, Component component, Place place) const;

private:
    using Subject = std::pair<std::size_t, Component>;
    using Kept = std::pair<Subject, std::shared_ptr<const class Pyramid>>;

    [[nodiscard]] std::shared_ptr<const Pyramid> pyramidOf(Subject subject,
                                                           const std::stop_token& stop) const;

    ComparedTraces m_pair;
    std::vector<std::size_t> m_order;
    bool m_even;
    mutable std::mutex m_mutex;
    mutable std::deque<Kept> m_pyramids; ///< The newest first.
};

} // namespace deltascope::core
