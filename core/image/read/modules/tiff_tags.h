#pragma once

#include "core/image/read/modules/tiff_file.h"

/// What the tags of a TIFF file's current directory say, besides where its samples are.
namespace deltascope::core {

/// The tag's bytes, or nothing if the directory lacks it.
[[nodiscard]] std::optional<Bytes> storedTag(const TiffFile& file, std::uint32_t tag);

[[nodiscard]] std::vector<Attribute> tiffAttributes(const TiffFile& file);

/// Adds the pictures that some programs keep outside the file's `directories` to Image::unproven.
void addHiddenPictures(const TiffFile& file, std::size_t directories, Image& image);

/// The value of the samples in a sparse strip or tile: GDAL's "no data", or else 0.
[[nodiscard]] double sparseValue(const TiffFile& file);

} // namespace deltascope::core
