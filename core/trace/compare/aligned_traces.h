#pragma once

#include "core/trace/compare/pairing.h"
#include "core/trace/compare/resample.h"

#include <stop_token>

namespace deltascope::core {

/// What one signal is allowed.
struct SignalTolerance {
    double abs = 0;
    double rel = 0;
    double relInf = 0;
    double rangeTol = 0;
    /// The largest of those that are the same for every sample. measure() works it out.
    double floor = 0;
};

/// A signal of both traces, on their common grid. The shorter side may end before the grid does.
struct AlignedSignal {
    std::string name;
    std::string unit;
    Samples reference;
    Samples test;
    /// Those of both sides, if the samples are indices into them.
    std::shared_ptr<const WordList> words;
    bool dates = false;
    bool held = false;
    double fullScale = 1;
    double zero = 0; ///< The sample that stands for silence.
    /// One level of the reference's integers, in the units of the errors.
    double level = 1;
    SignalTolerance tolerance;
    double errorLimit = std::numeric_limits<double>::infinity(); ///< From --max-error.
    double timeTolerance = 0;
    bool hasSnr = false; ///< It is of numbers, and Options::minSnr judges it.
    /// It meets Options::minSnr, so none of its rows fails. measure() finds that out.
    bool passesAsAWhole = false;
    // Empty, or a band for each Part that the signal has.
    std::vector<ValueLimits> envelope; ///< Errors are measured from it.
    /// The values that the reference takes within Options::timeTol. The test must lie inside.
    std::vector<ValueLimits> tube;
    /// The same of the test, which must reach the reference or its envelope. Empty where the time
    /// tolerance holds one way only.
    std::vector<ValueLimits> testTube;

    [[nodiscard]] int parts() const
    {
        return isComplex(reference.type()) || isComplex(test.type()) ? 2 : 1;
    }
};

struct AlignedTraces : Findings {
    Axis axis;
    Grid grid; ///< Over all that either trace covers.
    /// The rows from `first` up to `end` are compared, except where the mask has a 0.
    Index first = 0;
    Index end = 0;
    std::vector<std::uint8_t> mask; ///< Empty, or a byte for each row of the grid.
    std::vector<AlignedSignal> channels;

    /// Unless empty, the signals that only the reference has, and those that only the test has:
    /// each on its own grid, with nothing on the other side and no compared row.
    std::vector<AlignedTraces> lone;
    std::array<Grid, 2> ownGrids; ///< Of the reference and the test, with the delay taken out.
    bool judgedBySnr = false;
    std::optional<double> delay;    ///< What Options::maxDelay found.
    std::optional<double> earlyEnd; ///< Where the test ends, if that is before the reference does.

    [[nodiscard]] bool isCompared(Index row) const
    {
        return row >= first && row < end && (mask.empty() || mask[row] != 0);
    }
};

/// Reads the files of Options::mask and Options::alsoAccept. A `delay` that an earlier call has
/// found is not looked for again. Throws Error and Cancelled.
[[nodiscard]] AlignedTraces alignTraces(Trace reference, Trace test, const Options& options,
                                        const std::stop_token& stop = {},
                                        std::optional<double> delay = {});

} // namespace deltascope::core
