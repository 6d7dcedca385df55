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

struct PlotFrame {
    /// Every entry is one sample, and dots may be drawn.
    bool perSample = false;
    /// In axis order, to be joined by lines. Pixel columns that hold no sample are left out, and
    /// the nearest sample beyond each end of the range is added, so that lines reach the edges.
    std::vector<PlotColumn> columns;
    Bounds values; ///< Around both curves, the band and the envelope.
    Bounds errors; ///< Around the error and what is allowed, from 0.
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

/// What is to be drawn of a compared pair, for the window and the reports alike. Safe on any
/// thread.
class PlotModel {
public:
    explicit PlotModel(ComparedTraces pair) : m_pair(std::move(pair)) {}

    [[nodiscard]] const ComparedTraces& pair() const { return m_pair; }

    /// `signal` is an index into the result's channels. The first wide frame of a signal and
    /// component reads all its samples into a min/max pyramid, and may throw Cancelled; later
    /// frames take a few milliseconds whatever the length.
    [[nodiscard]] PlotFrame frame(std::size_t signal, Component component, AxisRange range,
                                  int width, const std::stop_token& stop = {}) const;

    /// At the sample nearest to `position`.
    [[nodiscard]] CursorValues valuesAt(std::size_t signal, Component component,
                                        double position) const;
    /// At a row that the result names, which tells the two sides of an event apart.
    [[nodiscard]] CursorValues valuesInRow(std::size_t signal, Component component,
                                           Index row) const;

private:
    using Subject = std::pair<std::size_t, Component>;
    using Kept = std::pair<Subject, std::shared_ptr<const class Pyramid>>;

    [[nodiscard]] std::shared_ptr<const Pyramid> pyramidOf(Subject subject,
                                                           const std::stop_token& stop) const;

    ComparedTraces m_pair;
    mutable std::mutex m_mutex;
    mutable std::deque<Kept> m_pyramids; ///< The newest first.
};

} // namespace deltascope::core
