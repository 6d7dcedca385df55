#pragma once

#include "core/base/file.h"
#include "core/image/image.h"

namespace deltascope::core {

/// The orientation, 1 to 8, in an Exif block with or without its "Exif" prefix; 1 if it has none.
[[nodiscard]] int exifOrientation(Bytes exif);

/// Turns a page that is stored in an Exif or TIFF orientation upright.
void applyOrientation(Page& page, int orientation);

} // namespace deltascope::core
