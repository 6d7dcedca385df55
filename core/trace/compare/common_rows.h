#pragma once

#include "core/base/numbers.h"
#include "core/trace/compare/aligned_traces.h"
#include "core/trace/compare/interleaving.h"

namespace deltascope::core {

/// Gives both traces an axis that ascends, or both none, and applies Options::fromStart and, to the
/// axis, Options::convertUnits.
struct PreparedAxes {
    PreparedAxes(Trace& reference, Trace& test, const Options& options, Sentences& notes);

    Index fileRows;           ///< Of the reference, before any runs were put side by side.
    std::vector<Index> order; ///< See orderRows().
    double roundOff = 0; ///< How far apart this may have left two positions that were the same.
};

/// Decides at which rows two prepared traces are compared, and fills in all of an AlignedTraces
/// that concerns the axis. Every call may throw Error.
class CommonRows {
public:
    CommonRows(const Trace& reference, const Trace& test, const PreparedAxes& axes,
               const Options& options, AlignedTraces& out);

    /// Takes the delay out, which is looked for in `signals` unless it is `known`, and then applies
    /// Options::span and Options::mask.
    void choose(std::span<const BothSamples> signals, std::optional<double> known);

    /// In the units of the axis.
    [[nodiscard]] double distanceOf(const AxisAmount& amount, std::string_view option) const;

    /// Whether the rows pair as they are, so that nothing is interpolated.
    [[nodiscard]] bool pairAsTheyAre() const { return !m_merged && !m_interleaving; }
    /// A signal at the common rows.
    [[nodiscard]] BothSamples onGrid(const BothSamples& own, bool held) const;

private:
    [[nodiscard]] double inAxisUnit(double value, const std::string& unit,
                                    std::string_view option) const;
    [[nodiscard]] double positionOf(const SpanEnd& end) const;
    void chooseGrid(std::span<const BothSamples> signals);
    [[nodiscard]] bool interleave(std::span<const BothSamples> signals);
    void reachEnds();
    void applySpan();
    [[nodiscard]] bool checkCoverage(AxisRange span);
    void applyMask();

    const Trace& m_reference;
    const Trace& m_test;
    const PreparedAxes& m_axes;
    const Options& m_options;
    AlignedTraces& m_out;
    Grid& m_referenceGrid;
    Grid& m_testGrid;
    double m_roundOff;
    std::array<Index, 2> m_uncovered{}; ///< The first rows of each trace, which a delay leaves out.
    std::array<bool, 2> m_sameEnd{}; ///< Whether reachEnds() has joined the starts, and the ends.
    // At most one of these is set.
    std::optional<MergedGrid> m_merged;
    std::optional<Interleaving> m_interleaving;
};

} // namespace deltascope::core
