#pragma once

#include "core/model/backend.h"
#include "core/model/result.h"
#include "core/suite/discovery.h"

#include <functional>

namespace deltascope::core {

struct RunSettings {
    Backend backend = Backend::Auto;
    /// For failing pairs. changeSignature() needs the regions.
    Extras extras{{Extra::Regions, Extra::Diagnosis}};
    bool hashes = true;
    /// If set, says where a failing pair's difference picture goes.
    std::function<std::filesystem::path(const Entry&)> difference{};
    int jobs = 0;         ///< 0 for every core.
    Index maxMemory = 0;  ///< In bytes. 0 for half of what the process may use.
    Index pairsInRun = 1; ///< runSuite() sets it. See CompareRequest.
};

/// One pair, on the calling thread. Whatever stands in the way gives Verdict::Error.
[[nodiscard]] PairResult compareEntry(const Entry& entry, const RunSettings& settings = {});

/// Calls `work` with each entry's index, on as many threads as the settings and the entries' sizes
/// allow. Rethrows what it throws.
void forEachEntry(std::span<const Entry> entries, const RunSettings& settings,
                  const std::function<void(std::size_t)>& work, const std::stop_token& stop = {});

/// Compares the entries, as many at once as the cores and the memory allow, and returns when all
/// are done. `deliver` gets each result with its entry's index, on any thread but one at a time.
/// After a stop, only the pairs that have begun are finished. Rethrows what `deliver` throws.
void runSuite(std::span<const Entry> entries, const RunSettings& settings,
              const std::function<void(std::size_t, PairResult)>& deliver,
              const std::stop_token& stop = {});

} // namespace deltascope::core
