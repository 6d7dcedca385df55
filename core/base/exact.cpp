#include "core/base/exact.h"

#include <fmt/core.h>

namespace deltascope::core {

std::string Exact::text() const
{
    if (!isWhole() || magnitude() >= 0x1p64)
        return fmt::format("{}", m_nearest);
    return fmt::format("{}{}", std::signbit(m_nearest) ? "-" : "",
                       static_cast<std::uint64_t>(magnitude()));
}

} // namespace deltascope::core
