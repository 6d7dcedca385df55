#pragma once

#include "core/model/options.h"
#include "core/trace/trace.h"

/// One reader for each format. Each throws DecodeError, and leaves it to its caller to fill in the
/// trace's name, to number unnamed columns and to apply Options::axis. Notes are clauses about
/// "it".
namespace deltascope::core {

inline constexpr std::string_view textFormat = "text";
inline constexpr std::string_view npyMagic = "\x93NUMPY";

[[nodiscard]] Trace readText(const Input& source, const Options& options);
[[nodiscard]] Trace readNpy(const Input& source);
[[nodiscard]] Trace readAudio(const Input& source);
[[nodiscard]] Trace readRaw(const Input& source, SignalType type);

/// Whether text starts with the byte order mark of UTF-16 or UTF-32.
[[nodiscard]] bool hasWideMark(std::string_view text);

} // namespace deltascope::core
