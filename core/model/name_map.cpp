#include "core/model/name_map.h"

#include "core/base/error.h"
#include "core/base/units.h"

#include <algorithm>
#include <ranges>

namespace deltascope::core {

NameMap parseNameMap(std::string_view text, std::string_view option)
{
    // A name may hold an equals sign between brackets, as in "gain (R=1k)".
    int depth = 0;
    const auto* const sign = std::ranges::find_if(text, [&](char letter) {
        depth += int{letter == '(' || letter == '['} - int{letter == ')' || letter == ']'};
        return letter == '=' && depth <= 0;
    });
    NameMap map{std::string(trimmed({text.begin(), sign})),
                sign == text.end() ? "" : std::string(trimmed({sign + 1, text.end()}))};
    const auto stars = std::ranges::count(map.test, '*');
    if (map.reference.empty() || map.test.empty() || stars > 1 ||
        stars != std::ranges::count(map.reference, '*'))
        rejectValue(option, text, "REFERENCE=TEST, such as vout=V_out, or with one * in each name");
    return map;
}

std::string toText(const NameMap& map)
{
    return map.reference + '=' + map.test;
}

std::optional<std::string> mappedName(std::span<const NameMap> maps, const std::string& name)
{
    for (const NameMap& map : std::views::reverse(maps)) {
        const std::string own = folded(name);
        const std::string pattern = folded(map.test);
        const std::size_t star = pattern.find('*');
        if (own == pattern)
            return map.reference;
        if (star != std::string::npos && map.reference.find('*') != std::string::npos &&
            own.size() + 1 >= pattern.size() && own.starts_with(pattern.substr(0, star)) &&
            own.ends_with(pattern.substr(star + 1)))
            return std::string(map.reference)
                .replace(map.reference.find('*'), 1,
                         trimmed(name).substr(star, own.size() + 1 - pattern.size()));
    }
    return std::nullopt;
}

} // namespace deltascope::core
