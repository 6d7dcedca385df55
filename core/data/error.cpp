#include "core/data/error.h"

#include <fmt/core.h>

namespace deltascope::core {

Error::Error(std::string_view subject, std::string_view cause, std::string_view remedy)
    : std::runtime_error(fmt::format("{}: {}. {}.", subject, cause, remedy))
{
}

} // namespace deltascope::core
