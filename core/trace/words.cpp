#include "core/trace/words.h"

#include "core/trace/read/headings.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

std::uint32_t WordCodes::codeOf(std::string_view word)
{
    const auto found = m_codes.find(word);
    return found != m_codes.end()
               ? found->second
               : m_codes.emplace(word, static_cast<std::uint32_t>(m_codes.size())).first->second;
}

std::vector<std::string_view> WordCodes::words() const
{
    std::vector<std::string_view> words(m_codes.size());
    for (const auto& [word, code] : m_codes)
        words[code] = word;
    return words;
}

Signal WordCodes::signalOf(std::vector<std::uint32_t> codes) const
{
    WordList sorted;
    std::vector<std::uint32_t> places(m_codes.size());
    for (const auto& [word, code] : m_codes) {
        places[code] = static_cast<std::uint32_t>(sorted.size());
        sorted.push_back(word);
    }
    for (std::uint32_t& code : codes)
        code = places[code];
    return {{}, {}, Samples(codes), false, std::make_shared<WordList>(std::move(sorted)), true};
}

Signal wordSignalOf(std::span<const std::string> rows)
{
    WordCodes known;
    std::vector<std::uint32_t> codes(rows.size());
    std::ranges::transform(rows, codes.begin(),
                           [&](const std::string& word) { return known.codeOf(word); });
    return known.signalOf(std::move(codes));
}

std::string wordText(const WordList& words, double code)
{
    if (std::isnan(code) || code < 0 || code >= static_cast<double>(words.size()))
        return "-";
    const std::string& word = words[static_cast<std::size_t>(code)];
    return word.empty() ? "(empty)" : validText(word);
}

} // namespace deltascope::core
