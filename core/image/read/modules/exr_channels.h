#pragma once

#include "core/image/image.h"

#include <ImfForward.h>

namespace deltascope::core {

/// The channels of an OpenEXR part in groups, still without pixels. The file sorts them by name;
/// these go by layer, and within it colour, alpha, depth and then the rest.
[[nodiscard]] std::vector<ChannelGroup> exrGroups(const Imf::ChannelList& channels);

} // namespace deltascope::core
