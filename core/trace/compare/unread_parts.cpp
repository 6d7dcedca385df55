#include "core/trace/compare/unread_parts.h"

#include <fmt/core.h>

namespace deltascope::core {

namespace {

/// Against a bare table, such as a converted copy, what may be a setting is taken for one.
std::vector<UnreadPart> partsThatCount(const Trace& own, const Trace& other)
{
    std::vector<UnreadPart> parts = own.unread;
    if (other.attributes.empty())
        std::erase_if(parts, [](const UnreadPart& part) { return part.maybeSetting; });
    return parts;
}

} // namespace

std::optional<std::string> unreadDifference(const Trace& reference, const Trace& test)
{
    const std::vector<UnreadPart> first = partsThatCount(reference, test);
    const std::vector<UnreadPart> second = partsThatCount(test, reference);
    const auto [inFirst, inSecond] =
        std::ranges::mismatch(first, second, {}, &UnreadPart::content, &UnreadPart::content);
    if (inFirst == first.end() && inSecond == second.end())
        return std::nullopt;
    // The file with more such parts has one that the other lacks.
    const bool inTest = second.size() >= first.size();
    if (const UnreadPart& part = inTest ? *inSecond : *inFirst; !part.table.empty())
        return fmt::format("The files also differ in {}, which has an axis of its own. Compare it "
                           "with --table {}.",
                           part.place, part.table);
    return fmt::format("In the {}, {} may hold samples that cannot be read as part of the table, "
                       "and the {} does not have the same.",
                       inTest ? "test" : "reference", inTest ? inSecond->place : inFirst->place,
                       inTest ? "reference" : "test");
}

} // namespace deltascope::core
