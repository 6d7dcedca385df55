#pragma once

#include "core/compare/result.h"
#include "core/trace/trace.h"

namespace deltascope::core {

/// What a file is to be read as, by its first bytes and, where they leave doubt, by its extension
/// and by Options::raw and Options::encoding. Throws Error if it cannot be read.
[[nodiscard]] PairKind kindOf(const Source& source, const Options& options);
/// The same from a path. It uses up a pipe, for which a Source should be kept instead.
[[nodiscard]] PairKind kindOf(const std::filesystem::path& path, const Options& options = {});

/// The kind of both files. Throws Error for an image against a trace.
[[nodiscard]] PairKind kindOfPair(const Source& reference, const Source& test,
                                  const Options& options);

/// Reads a trace into memory, so that a later change to the file does no harm. Of the options only
/// those that affect reading count. Throws Error. Safe on any thread.
[[nodiscard]] Trace readTrace(const std::filesystem::path& path, const Options& options = {});

/// The same, except that the samples of NPY and raw files stay where the source has them: a file is
/// then read as they are needed, which is faster for one comparison and takes almost no memory.
[[nodiscard]] Trace readTrace(const Source& source, const Options& options);

/// For `deltascope info`.
[[nodiscard]] std::vector<std::string> traceFormatNames();

} // namespace deltascope::core
