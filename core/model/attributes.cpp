#include "core/model/attributes.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <map>

namespace deltascope::core {

void compareAttributes(std::span<const Attribute> reference, std::span<const Attribute> test,
                       PairResult& result)
{
    // An animation may have thousands of frames with another duration.
    constexpr int mostSentences = 5;
    int sentences = 0;
    std::multimap<std::string_view, const Attribute*> unpaired;
    for (const Attribute& attribute : test)
        unpaired.emplace(attribute.name, &attribute);
    const auto object = [&](const std::string& name, std::string_view first,
                            std::string_view second) {
        if (!first.empty() && !second.empty() && first != second && ++sentences <= mostSentences)
            addOnce(result.options.samplesOnly ? result.notes : result.reasons,
                    fmt::format("The {} is {} in the reference and {} in the test.", name, first,
                                second));
    };
    const auto stated = [](const Attribute& attribute) {
        return attribute.value.empty() ? "empty" : attribute.value;
    };
    for (const Attribute& first : reference) {
        const auto found = unpaired.lower_bound(first.name);
        if (found == unpaired.end() || found->first != first.name) {
            result.metadata.push_back({first.name, first.value, {}});
            object(first.name, stated(first), first.implied);
            continue;
        }
        const Attribute& second = *unpaired.extract(found).mapped();
        if (first.value == second.value)
            continue;
        result.metadata.push_back({first.name, first.value, second.value});
        if (first.role == Attribute::Role::Meaning && second.role == Attribute::Role::Meaning)
            object(first.name, stated(first), stated(second));
    }
    for (const auto& [name, second] : unpaired) {
        result.metadata.push_back({second->name, {}, second->value});
        object(second->name, second->implied, stated(*second));
    }
}

} // namespace deltascope::core
