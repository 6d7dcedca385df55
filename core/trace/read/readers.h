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
[[nodiscard]] Trace readMat(const Input& source);
[[nodiscard]] Trace readHdf5(const Input& source);
[[nodiscard]] Trace readSpice(const Input& source, const Options& options);
[[nodiscard]] Trace readTouchstone(const Input& source, const Options& options);
[[nodiscard]] Trace readLabView(const Input& source, const Options& options);
[[nodiscard]] Trace readVcd(const Input& source);

// Whether a file with these first bytes is in the format.
[[nodiscard]] bool isSpice(std::string_view start);
[[nodiscard]] bool isTouchstone(std::string_view start, const std::filesystem::path& path);
[[nodiscard]] bool isVcd(std::string_view start);

/// UTF-8 with line feeds: `bytes` itself, or what `storage` then holds.
[[nodiscard]] std::string_view decodedText(std::string_view bytes, const std::string& encoding,
                                           std::string& storage);

/// Signals that share an axis, in a file that may hold others too.
struct TitledTable {
    std::string title;
    Trace trace;
};

/// The table that Options::table names. Without that option it is the one at `usual`, and the
/// others become its unread parts.
[[nodiscard]] Trace chooseTable(std::vector<TitledTable> tables, std::size_t usual,
                                const Options& options);

/// Throws DecodeError if so many signals, or so many doubles in each, are beyond the limits.
void checkTableSize(Index signals, Index rows);

/// The header of an NPY file, once the file is known to hold exactly its array.
[[nodiscard]] NpyHeader npyHeaderOf(const Input& source);
/// An array of any shape: its first dimension gives the rows, and all others the columns.
[[nodiscard]] Trace readNpyColumns(const Input& source, const NpyHeader& header);

/// Whether a file that starts so is WAV or FLAC, or has the ID3 tag that may precede either.
[[nodiscard]] bool isAudio(std::string_view start);

/// Whether text starts with the byte order mark of UTF-16 or UTF-32.
[[nodiscard]] bool hasWideMark(std::string_view text);

} // namespace deltascope::core
