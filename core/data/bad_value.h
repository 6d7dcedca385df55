#pragma once

#include "core/data/error.h"

#include <fmt/core.h>

namespace deltascope::core {

/// Throws an Error that refuses an option's value, and asks for what is `wanted` instead.
[[noreturn]] inline void rejectValue(std::string_view option, std::string_view text,
                                     std::string_view wanted)
{
    throw Error(option, fmt::format("'{}' is not a valid value", text),
                fmt::format("Give {}", wanted));
}

} // namespace deltascope::core
