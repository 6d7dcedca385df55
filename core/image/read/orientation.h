#pragma once

#include "core/base/file.h"
#include "core/image/image.h"

namespace deltascope::core {

/// Adds the tags of an Exif block, with or without its "Exif" prefix, to `attributes`. Returns its
/// orientation, 1 to 8, or 1 if it has none.
int readExif(Bytes exif, std::vector<Attribute>& attributes);

/// Turns a page that is stored in an Exif or TIFF orientation upright.
void applyOrientation(Page& page, int orientation);

} // namespace deltascope::core
