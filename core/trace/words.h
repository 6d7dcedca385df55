#pragma once

#include "core/trace/trace.h"

#include <map>

namespace deltascope::core {

/// Numbers words in the order in which they first come.
class WordCodes {
public:
    [[nodiscard]] std::uint32_t codeOf(std::string_view word);
    /// By their codes.
    [[nodiscard]] std::vector<std::string_view> words() const;
    /// An unnamed signal that has the word of one code in each row.
    [[nodiscard]] Signal signalOf(std::vector<std::uint32_t> codes) const;

private:
    std::map<std::string, std::uint32_t, std::less<>> m_codes;
};

/// The same for a word in each row.
[[nodiscard]] Signal wordSignalOf(std::span<const std::string> rows);

/// A word for people: valid UTF-8, and never empty.
[[nodiscard]] std::string wordText(const WordList& words, double code);

} // namespace deltascope::core
