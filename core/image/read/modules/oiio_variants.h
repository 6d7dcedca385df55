#pragma once

#include "core/image/read/decoding.h"

/// What OpenImageIO does not check or tell, read from the files' own headers. `key` is a Format's.
namespace deltascope::core {

/// Throws DecodeError if the file is shorter than its header says, in the formats where
/// OpenImageIO would make up the rest.
void checkLength(Bytes bytes, std::string_view key);

/// The file's variant by name, unless tests/core/proof shows that OpenImageIO reads all of
/// it. `format` is OpenImageIO's name for the format.
[[nodiscard]] std::optional<std::string> unprovenVariant(Bytes bytes, std::string_view key,
                                                         std::string_view format);

/// What the header says that the samples mean.
[[nodiscard]] std::vector<Attribute> meaningsIn(Bytes bytes, std::string_view key);

/// A DPX file in the layout that OpenImageIO expects: with both headers, and with no padding after
/// its rows. Nothing if it has that layout already. Throws DecodeError if the layout is unclear.
[[nodiscard]] std::optional<std::string> repackedDpx(Bytes bytes);

/// What a JPEG 2000 file's channel definitions say about its alpha.
[[nodiscard]] AlphaKind jpeg2000AlphaKind(Bytes bytes);

/// Accounts for what follows the picture in an SGI or TGA file.
void addAppended(Bytes bytes, std::string_view key, Image& image);

} // namespace deltascope::core
