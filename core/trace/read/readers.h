#pragma once

#include "core/model/npy_header.h"
#include "core/model/options.h"
#include "core/trace/trace.h"

/// One reader for each format. Each throws DecodeError, and leaves it to its caller to fill in the
/// trace's name, to number unnamed columns and to apply Options::axis. Notes are clauses about
/// "it".
namespace deltascope::core {

inline constexpr std::string_view textFormat = "text";

[[nodiscard]] Trace readText(const Input& source, const Options& options);
[[nodiscard]] Trace readNpy(const Input& source);
[[nodiscard]] Trace readNpz(const Input& source);
[[nodiscard]] Trace readAudio(const Input& source);
[[nodiscard]] Trace readRaw(const Input& source, SignalType type);

/// The header of an NPY file, once the file is known to hold exactly its array.
[[nodiscard]] NpyHeader npyHeaderOf(const Input& source);
/// An array of any shape: its first dimension gives the rows, and all others the columns.
[[nodiscard]] Trace readNpyColumns(const Input& source, const NpyHeader& header);

/// Whether a file that starts so is WAV or FLAC, or has the ID3 tag that may precede either.
[[nodiscard]] bool isAudio(std::string_view start);

/// Whether text starts with the byte order mark of UTF-16 or UTF-32.
[[nodiscard]] bool hasWideMark(std::string_view text);

} // namespace deltascope::core
