#pragma once

#include "core/base/units.h"
#include "core/model/options.h"
#include "core/model/result.h"
#include "core/trace/trace.h"

namespace deltascope::core {

using Sentences = std::vector<std::string>;

/// What is found about a pair besides the errors of its samples.
struct Findings {
    Sentences faults; ///< Each fails the pair, whatever its samples.
    Sentences notes;
    std::vector<MetadataChange> metadata;
    bool convertible = false; ///< Options::convertUnits would remove one of the faults.
};

/// With Options::convertUnits, brings a signal or the axis of the test to the reference's unit, and
/// notes that. Returns how, if it did.
std::optional<Conversion> convertUnit(std::string_view subject, const std::string& unit,
                                      Signal& test, const Options& options, Sentences& notes);

/// Units of the axis or signal `subject` that disagree are a fault, or with Options::samplesOnly a
/// note.
void compareUnits(std::string_view subject, const std::string& reference, const std::string& test,
                  const Options& options, Findings& findings);

/// Leaves both traces with an axis or both without: a table with no names takes its axis from the
/// other, and an axis that only one has becomes a signal or is set aside.
void reconcileAxes(Trace& reference, Trace& test, const Options& options, Sentences& notes);

struct SignalPair {
    Signal reference;
    Signal test;
    std::size_t index = 0; ///< Among the reference's signals.
    /// How far converting its unit may have moved a sample of the test: so many times its size,
    /// after `zero` is added to that.
    double roundOff = 0;
    double zero = 0;
};

/// The signals that Options::channels selects.
struct SignalPairing {
    std::vector<SignalPair> pairs;
    std::array<std::vector<Signal>, 2> lone; ///< In the reference only, and in the test only.
};

/// Signals in one file only, and units that disagree, are added to `findings`. Throws Error for an
/// unknown channel.
[[nodiscard]] SignalPairing pairSignals(const Trace& reference, const Trace& test,
                                        const Options& options, Findings& findings);

/// The share of a sample by which storing and converting it may have changed it.
[[nodiscard]] double roundOffOf(const Samples& first, const Samples& second);

} // namespace deltascope::core
