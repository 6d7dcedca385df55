#pragma once

#include "core/model/options.h"
#include "core/trace/trace.h"

namespace deltascope::core {

/// How many of a file's first bytes tell its kind.
inline constexpr Index sniffedBytes = 1024;

/// Whether a file that starts so is NPY, NPZ or audio. Some NPY arrays are images.
[[nodiscard]] bool hasTraceSignature(std::string_view start);
/// Whether it is in the format of a simulator or an instrument that has a reader of its own.
[[nodiscard]] bool isNativeTrace(std::string_view start, const std::filesystem::path& path);
[[nodiscard]] bool isText(std::string_view start);
[[nodiscard]] bool isNamedAsText(const std::filesystem::path& path);

/// Reads a trace into memory, so that a later change to the file does no harm. Of the options only
/// those that affect reading count. Throws Error. Safe on any thread.
[[nodiscard]] Trace readTrace(const std::filesystem::path& path, const Options& options = {});

/// The same, except that the samples of NPY and raw files stay where the source has them: a file is
/// then read as they are needed, which is faster for one comparison and takes almost no memory.
[[nodiscard]] Trace readTrace(const Input& source, const Options& options);

/// For `deltascope info`.
[[nodiscard]] std::vector<std::string> traceFormatNames();

} // namespace deltascope::core
