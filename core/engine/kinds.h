#pragma once

#include "core/model/input.h"
#include "core/model/options.h"

namespace deltascope::core {

/// What a file is to be read as, by its first bytes and, where they leave doubt, by its extension
/// and by Options::raw and Options::encoding. Throws Error if it cannot be read.
[[nodiscard]] PairKind kindOf(const Input& input, const Options& options);

/// The kind of both files. Throws Error for an image against a trace.
[[nodiscard]] PairKind kindOfPair(const Input& reference, const Input& test,
                                  const Options& options);

/// What a file in a suite seems to be, by its extension or else its first bytes. Nothing for other
/// files.
[[nodiscard]] std::optional<PairKind> apparentKind(const std::filesystem::path& file);

} // namespace deltascope::core
