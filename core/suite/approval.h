#pragma once

#include "core/report/report.h"

/// All is safe on any thread and in any process.
namespace deltascope::core {

struct Refusal {
    std::string name;
    std::string message; ///< With the file, the cause and the remedy.
};

/// What became of each pair, by name.
struct Changes {
    std::vector<std::string> done;
    std::vector<Refusal> refused;
};

/// Makes the reviewed bytes of each test file its reference: a new pair gains one, and a missing
/// pair loses its own. Each file is replaced in one step, after the old one is safely kept. A link
/// is itself replaced, unless it is a framework's link to its baseline. Records each result's
/// review, which must be an approval, also for the passing pair that it becomes. Throws Error only
/// if nothing was changed.
[[nodiscard]] Changes approve(const RunInfo& run, std::span<const PairResult> results);

/// Throws the Error with which approve() would refuse this pair now, and changes nothing.
void checkApproval(const RunInfo& run, const PairResult& result);

/// Whether these pairs, which are all of a suite, look as if its tests had not run: some are
/// missing, and none has both files. Approving them would cost all the references.
[[nodiscard]] bool lacksAllTests(std::ranges::input_range auto&& results)
{
    const auto lacksTest = [](const PairResult& pair) { return pair.test.empty(); };
    const auto isWhole = [](const PairResult& pair) {
        return !pair.reference.empty() && !pair.test.empty();
    };
    return std::ranges::any_of(results, lacksTest) && std::ranges::none_of(results, isWhole);
}

/// Takes back the latest approve() that still stands, also one that was cut short, and leaves its
/// pairs undecided. A reference that has changed since stays. Throws Error if there is none.
[[nodiscard]] Changes undoApproval(const RunInfo& run);

} // namespace deltascope::core
