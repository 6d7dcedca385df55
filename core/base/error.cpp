#include "core/base/error.h"

#include "core/base/text.h"

#include <fmt/core.h>

namespace deltascope::core {

Error::Error(std::string_view subject, std::string_view cause, std::string_view remedy)
    : std::runtime_error(fmt::format("{}: {}. {}.", subject, cause, remedy))
{
}

void rejectValue(std::string_view option, std::string_view text, std::string_view wanted)
{
    throw Error(option, fmt::format("'{}' is not a valid value", text),
                fmt::format("Give {}", wanted));
}

void throwTruncated()
{
    throw DecodeError("the file is truncated");
}

void throwDamaged(std::string_view detail)
{
    detail = detail.substr(0, detail.find('\n'));
    throw DecodeError(fmt::format("the file is damaged or truncated ({})", detail));
}

std::size_t chooseWord(std::string_view option, std::string_view text,
                       const std::vector<std::string>& words)
{
    const auto found = std::ranges::find(words, text);
    if (found == words.end())
        rejectValue(option, text, "one of " + joined(words));
    return found - words.begin();
}

} // namespace deltascope::core
