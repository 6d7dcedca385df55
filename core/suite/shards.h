#pragma once

#include "core/suite/discovery.h"
#include "core/suite/relocation.h"

namespace deltascope::core {

/// "I/N", with I from 1 to N. Throws Error.
[[nodiscard]] Shard parseShard(std::string_view text);

/// Keeps every Nth entry from the Ith on, so that each shard gets its part of every folder.
void keepShard(Suite& suite, Shard shard);

/// One result from all the shards of a suite, or from whole results that share no name. Throws
/// Error if a shard is missing, repeated or of another suite.
[[nodiscard]] RunResult mergeResults(std::span<const std::filesystem::path> files);

} // namespace deltascope::core
