#pragma once

#include "core/report/report.h"
#include "core/suite/discovery.h"

namespace deltascope::core {

/// "I/N", with I from 1 to N. Throws Error.
[[nodiscard]] Shard parseShard(std::string_view text);

/// Keeps every Nth entry from the Ith on, so that each shard gets its part of every folder.
void keepShard(Suite& suite, Shard shard);

/// One result from all the shards of a suite, or from whole results that share no name. Throws
/// Error if a shard is missing, repeated, of another suite, made under other options, or older than
/// the files that are at hand.
[[nodiscard]] RunResult mergeResults(std::span<const std::filesystem::path> files);

/// Reads a JSON result, and points its paths at where its files are now: near the result, as a CI
/// job's artifacts are, near the current folder, or in their old place. Paths that still hold, and
/// those of files that are nowhere, stay as they were written. Throws Error.
[[nodiscard]] RunResult readResult(const std::filesystem::path& path);

} // namespace deltascope::core
