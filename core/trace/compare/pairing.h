#pragma once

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
};

/// Units of the axis or signal `subject` that disagree are a fault, or with Options::samplesOnly a
/// note.
void compareUnits(std::string_view subject, const std::string& reference, const std::string& test,
                  const Options& options, Findings& findings);

/// Leaves both traces with an axis or both without: a table with no names takes its axis from the
/// other, and an axis that only one has becomes a signal or is set aside.
void reconcileAxes(Trace& reference, Trace& test, const Options& options, Sentences& notes);

/// For each signal of the reference, the index of its partner among the test's, or -1.
struct Partners {
    std::vector<Index> ofReference;
    bool byName = false;
};
[[nodiscard]] Partners findPartners(const Trace& reference, const Trace& test);

struct SignalPair {
    Signal reference;
    Signal test;
    std::size_t index = 0; ///< Among the reference's signals.
};

/// The pairs that Options::channels selects. Signals in one file only, and units that disagree, are
/// added to `findings`. Throws Error for an unknown channel.
[[nodiscard]] std::vector<SignalPair> pairSignals(const Trace& reference, const Trace& test,
                                                  const Options& options, Findings& findings);

} // namespace deltascope::core
