#pragma once

#include "core/data/geometry.h"

#include <string>
#include <string_view>

namespace deltascope::core {

/// A lossy file of RGB samples, or of RGBA ones over white. No side may exceed 65,500.
[[nodiscard]] std::string encodeJpeg(kernels::HostView<const std::uint8_t> pixels);

[[nodiscard]] inline bool isJpeg(std::string_view picture)
{
    return picture.starts_with("\xff\xd8");
}

} // namespace deltascope::core
