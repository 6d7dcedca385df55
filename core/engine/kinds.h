#pragma once

#include "core/model/input.h"
#include "core/model/options.h"

namespace deltascope::core {

/// What a file is to be read as, by its first bytes and, where they leave doubt, by its extension
/// and by Options::raw. Throws Error if it cannot be read.
[[nodiscard]] PairKind kindOf(const Input& input, const Options& options);

/// The kind of both files. Throws Error for an image against a trace.
[[nodiscard]] PairKind kindOfPair(const Input& reference, const Input& test,
                                  const Options& options);

/// What a file in a suite seems to be.
struct ApparentKind {
    PairKind kind = PairKind::FileBytes;
    /// The reader is only worth a try. If it refuses the file, the bytes are compared.
    bool isGuess = false;
};

/// By the file's extension and its first bytes. With `raw`, headerless samples are expected.
/// Nothing for files such as logs, which are no picture, signal, video or document.
[[nodiscard]] std::optional<ApparentKind> apparentKind(const std::filesystem::path& file,
                                                       bool raw = false);

} // namespace deltascope::core
