#pragma once

#include "core/base/geometry.h"

#include <string>

namespace deltascope::core {

/// A lossy file of RGB samples, or of RGBA ones over white. Throws Error, as for a side beyond
/// 65,500.
[[nodiscard]] std::string encodeJpeg(kernels::HostView<const std::uint8_t> pixels);

} // namespace deltascope::core
