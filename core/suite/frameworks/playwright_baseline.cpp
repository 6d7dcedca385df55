#include "core/model/input.h"
#include "core/suite/frameworks/framework.h"
#include "core/suite/frameworks/playwright_run.h"

/// Without a report, a baseline is known by its path. Whatever the template, that holds the shot's
/// name, and mostly the test's file and project. The folder of an attempt begins with the former
/// and ends with the latter.
namespace deltascope::core {

namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// Playwright replaces the same signs, though not alike in every name.
Words wordsOf(std::string_view text)
{
    Words words(1);
    for (const unsigned char letter : text) {
        if (letter > 127 || std::isalnum(letter) != 0)
            words.back() += static_cast<char>(letter);
        else if (!words.back().empty())
            words.emplace_back();
    }
    std::erase(words, "");
    return words;
}

/// A name of 60 letters has lost its middle, and maybe parts of words, to a hash of five digits.
/// This gives the whole words before and after that, or else all words and none.
std::pair<Words, Words> survivingWords(const std::string& name)
{
    const Words words = wordsOf(name);
    const auto hash = std::ranges::find_if(words, [](const std::string& word) {
        return word.size() == 5 && word.find_first_not_of("0123456789abcdef") == std::string::npos;
    });
    if (name.size() < 45 || hash == words.begin() || words.end() - hash < 2)
        return {words, {}};
    return {{words.begin(), hash - 1}, {hash + 2, words.end()}};
}

/// The path's words, with a gap for the shot's name. Nothing if it lacks that.
std::optional<Words> aroundName(const fs::path& path, const std::pair<Words, Words>& name)
{
    Words words = wordsOf(fs::path(path).replace_extension().native());
    const auto tail = name.second.empty() ? std::ranges::find_end(words, name.first)
                                          : std::ranges::find_end(words, name.second);
    const auto head =
        std::ranges::find_end(words.begin(), tail.end(), name.first.begin(), name.first.end());
    if (tail.empty() || (head.empty() && !name.first.empty()))
        return std::nullopt;
    words.insert(words.erase(head.empty() ? tail.begin() : head.begin(), tail.end()), "");
    return words;
}

struct Candidate {
    fs::path file;
    /// How many words the path holds of the attempt's ending, of its start and of all of it, and
    /// whether it speaks of snapshots.
    std::tuple<std::size_t, std::size_t, std::ptrdiff_t, bool> evidence{};
    /// Among equals: the fewest words, and then this platform's.
    std::pair<std::size_t, bool> remoteness{};
};

Candidate weighed(const fs::path& file, const Words& path, std::span<const std::string> attempt)
{
    const auto holds = [&](std::span<const std::string> part) {
        return !std::ranges::search(path, part).empty();
    };
    std::size_t ending = 0;
    std::size_t start = 0;
    while (ending < attempt.size() && holds(attempt.last(ending + 1)))
        ++ending;
    while (start < attempt.size() && holds(attempt.first(start + 1)))
        ++start;
    const auto shared =
        std::ranges::count_if(attempt, [&](const std::string& word) { return holds({&word, 1}); });
    const bool ofShots =
        std::ranges::any_of(path, [](const std::string& word) { return word.ends_with("shots"); });
    return {file,
            {ending, start, shared, ofShots},
            {path.size(), std::ranges::count(path, "linux") == 0}};
}

} // namespace

BaselineGuesser::BaselineGuesser(Project& project)
    : m_root(project.root()), m_files(project.find({}, [](const fs::path& path) {
          return std::ranges::none_of(
              std::array{"-expected", "-actual", "-diff", "-previous"},
              [&](const char* ending) { return withoutEnding(path, ending).has_value(); });
      }))
{
    for (std::size_t index = 0; index < m_files.size(); ++index) {
        const Words words = wordsOf(m_files[index].lexically_relative(m_root).native());
        for (const std::string& word : std::set(words.begin(), words.end()))
            m_filesWith[word].push_back(index);
        m_filesWith[""].push_back(index);
    }
}

Project::Files BaselineGuesser::guess(const std::string& attempt, const fs::path& shot,
                                      const std::string& hash) const
{
    const std::pair<Words, Words> name = survivingWords(fs::path(shot).replace_extension());
    Words needed = name.first;
    needed.insert(needed.end(), name.second.begin(), name.second.end());
    needed.emplace_back();
    if (!std::ranges::all_of(
            needed, [this](const std::string& word) { return m_filesWith.contains(word); }))
        return {};
    const std::string rarest = std::ranges::min(
        needed, {}, [this](const std::string& word) { return m_filesWith.at(word).size(); });
    const Words folder = wordsOf(attempt);
    std::vector<Candidate> candidates;
    for (const std::size_t index : m_filesWith.at(rarest)) {
        const fs::path& file = m_files[index];
        if (!file.native().ends_with(shot.extension().native()))
            continue;
        if (const std::optional<Words> rest = aroundName(file.lexically_relative(m_root), name))
            candidates.push_back(weighed(file, *rest, folder));
    }
    // Bytes come second: if the right file has changed, its twin in another project is no
    // substitute.
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::evidence);
    const Candidate best = candidates.empty() ? Candidate() : candidates.front();
    std::erase_if(candidates, [&](const Candidate& each) {
        return each.evidence != best.evidence || hashOfFile(each.file) != hash;
    });
    std::ranges::stable_sort(candidates, {}, &Candidate::remoteness);
    Project::Files files;
    for (const Candidate& candidate : candidates) {
        if (candidate.remoteness == candidates.front().remoteness)
            files.push_back(candidate.file);
    }
    return files;
}

} // namespace deltascope::core
