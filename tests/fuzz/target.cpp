#include "tests/fuzz/target.h"

#include <unistd.h>

namespace deltascope::fuzz {

namespace {

namespace fs = std::filesystem;

std::string_view randomWord(std::string_view text, std::string_view separators,
                            std::minstd_rand& random)
{
    const std::size_t at = text.find_first_not_of(separators, random() % (text.size() + 1));
    if (at == std::string_view::npos)
        return text.substr(text.size());
    text.remove_prefix(text.find_last_of(separators, at) + 1);
    return text.substr(0, text.find_first_of(separators));
}

struct Scratch {
    Scratch() { create_directories(path); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { remove_all(path); }

    fs::path path = fs::temp_directory_path() / ("deltascope-fuzz-" + std::to_string(::getpid()));
};

} // namespace

void expect(bool kept, std::string_view promise)
{
    if (!kept)
        throw std::logic_error("broken promise: " + std::string(promise));
}

std::string swapWord(std::string input, std::string_view words, std::minstd_rand& random)
{
    constexpr std::string_view separators = " \t\r\n\f,;:=()[]{}";
    const std::string_view old = randomWord(input, separators, random);
    const std::string word(random() % 4 == 0 ? randomWord(input, separators, random)
                                             : randomWord(words, " ", random));
    return input.replace(old.begin() - input.data(), old.size(), word);
}

const fs::path& scratchFolder()
{
    static const Scratch scratch;
    return scratch.path;
}

} // namespace deltascope::fuzz
