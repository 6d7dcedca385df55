#pragma once

#include "core/image/image.h"
#include "core/model/comparer.h"
#include "core/model/input.h"

namespace deltascope::core {

/// Two image files with the same bytes, which were checked but not decoded.
struct SameBytes {
    Size size;
    int channels = 0;

    /// Nothing if the bytes differ, or their format has no check that is faster than decoding.
    /// The inputs must be in memory.
    [[nodiscard]] static std::optional<SameBytes> of(const Input& reference, const Input& test);
};

/// Gives the result that the decoded images would, but for ChannelResult::maxReference, which stays
/// 0. It takes no Options::alsoAccept.
[[nodiscard]] std::unique_ptr<Comparer>
makeSameBytesComparer(SameBytes files, const std::string& reference, const std::string& test);

} // namespace deltascope::core
