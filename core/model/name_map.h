#pragma once

#include <optional>
#include <span>
#include <string>

namespace deltascope::core {

/// Pairs a channel or signal of the reference with one of another name in the test. Where both
/// names hold a *, it stands for the same text in each.
struct NameMap {
    std::string reference;
    std::string test;

    friend bool operator==(const NameMap&, const NameMap&) = default;
};

/// "REFERENCE=TEST". Throws Error, which names `option`.
[[nodiscard]] NameMap parseNameMap(std::string_view text, std::string_view option);
[[nodiscard]] std::string toText(const NameMap& map);

/// The reference's name for what the test calls `name`, by the last of `maps` that covers it.
[[nodiscard]] std::optional<std::string> mappedName(std::span<const NameMap> maps,
                                                    const std::string& name);

} // namespace deltascope::core
