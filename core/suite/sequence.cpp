#include "core/suite/sequence.h"

namespace deltascope::core {

namespace {

struct NumberedName {
    std::string_view before;
    std::string_view number; ///< Without leading zeros.
    std::string_view after;
};

std::optional<NumberedName> splitAtNumber(std::string_view name)
{
    constexpr std::string_view digits = "0123456789";
    const std::size_t folder = name.rfind('/') + 1;
    const std::size_t extension = std::filesystem::path(name).extension().native().size();
    const std::size_t last = name.substr(0, name.size() - extension).find_last_of(digits);
    if (last == std::string_view::npos || last < folder)
        return std::nullopt;
    const std::size_t first = name.find_last_not_of(digits, last) + 1;
    const std::size_t significant = std::min(name.find_first_not_of('0', first), last);
    return NumberedName{name.substr(0, first), name.substr(significant, last + 1 - significant),
                        name.substr(last + 1)};
}

} // namespace

std::vector<std::size_t> sequenceOf(std::span<const Entry> entries, std::size_t index)
{
    const std::optional<NumberedName> own = splitAtNumber(entries[index].name);
    if (!own)
        return {};
    std::vector<std::tuple<std::size_t, std::string_view, std::size_t>> frames;
    for (auto entry = std::ranges::lower_bound(entries, own->before, {}, &Entry::name);
         entry != entries.end() && entry->name.starts_with(own->before); ++entry) {
        const std::optional<NumberedName> other = splitAtNumber(entry->name);
        if (other && other->before == own->before && other->after == own->after)
            frames.emplace_back(other->number.size(), other->number, entry - entries.begin());
    }
    std::ranges::sort(frames);
    std::vector<std::size_t> indices(frames.size());
    std::ranges::transform(frames, indices.begin(),
                           [](const auto& frame) { return std::get<2>(frame); });
    return indices;
}

} // namespace deltascope::core
