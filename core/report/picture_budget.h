#pragma once

#include "core/compare/result.h"

namespace deltascope::core {

/// Brings a pair's pictures near `bytes`. The crops stay at full resolution, but the last ones may
/// go. The overview becomes JPEG, and then smaller.
void fitPictures(std::vector<Pictures>& pictures, Index bytes);

[[nodiscard]] inline bool isJpeg(std::string_view picture)
{
    return picture.starts_with("\xff\xd8");
}

} // namespace deltascope::core
