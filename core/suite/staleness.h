#pragma once

#include "core/report/report.h"

/// Whether a stored result still describes the files on the disk.
namespace deltascope::core {

/// Throws Error unless the test file of this missing pair is still known to be absent.
void requireStillMissing(const PairResult& result, const RunInfo& run);

/// Throws Error, which names `file`, if a file has changed, appeared or gone since the shard was
/// made. A folder that is not at hand is not checked, and an approved reference is no change.
void requireCurrent(const RunResult& shard, const std::filesystem::path& file);

/// Throws Error if the test folder, where it is at hand, has a file to compare that is in no pair.
void requireEveryTest(const RunResult& whole);

} // namespace deltascope::core
