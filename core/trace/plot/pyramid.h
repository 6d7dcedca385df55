#pragma once

#include "core/trace/compare/signal_rows.h"
#include "core/trace/plot/plot_model.h"

namespace deltascope::core {

/// Turns rows of one signal into what is drawn of them. One thread at a time.
class RowReader {
public:
    RowReader(const PlottedSignal& signal, Component component);

    /// Around the rows from `first` up to `end`, each of which is read.
    [[nodiscard]] PlotColumn over(Index first, Index end);
    [[nodiscard]] CursorValues valuesIn(Index row);
    /// Adds one curve's values in a few rows to `values`. Rows without one are left out.
    void collect(Index first, Index end, PlotCurve curve, Values& values);

private:
    void readComponent(const Samples& samples, Index first, Index count, Values& values);
    void addJudged(Index first, Index end, Index firstRead, PlotColumn& column);
    /// Turns a band of magnitudes into decibels, if those are shown.
    [[nodiscard]] Bounds asShown(Bounds band) const;
    /// Of the component, or for decibels of the magnitude. `fallback` if the bands cannot show it.
    [[nodiscard]] Bounds boundsIn(const std::vector<ValueLimits>& bands, Index row,
                                  Bounds fallback) const;

    const AlignedTraces& m_traces;
    const AlignedSignal& m_signal;
    Component m_component;
    SignalRows m_rows;
    Values m_reference;
    Values m_test;
    Values m_imaginary;
};

/// The bounds of ever larger groups of rows, so that those of any range take a few look-ups.
class Pyramid {
public:
    static constexpr Index cellRows = 256;

    /// Throws Cancelled.
    Pyramid(const PlottedSignal& signal, Component component, const std::stop_token& stop);

    /// The same as reader.over(), which is asked only for the rows at both ends.
    [[nodiscard]] PlotColumn over(Index first, Index end, RowReader& reader) const;

private:
    static constexpr Index fanOut = 4;

    std::vector<std::vector<PlotColumn>> m_levels; ///< Whole cells only, the finest first.
};

} // namespace deltascope::core
