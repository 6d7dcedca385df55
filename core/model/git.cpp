#include "core/model/git.h"

#include "core/base/error.h"

namespace deltascope::core {

std::optional<GitFile> gitFileOf(const std::filesystem::path& path)
{
    constexpr std::size_t digits = 40;
    const std::string& text = path.native();
    if (text.find_first_not_of("0123456789abcdef") != digits || text[digits] != ':')
        return std::nullopt;
    return GitFile{text.substr(0, digits), text.substr(digits + 1)};
}

std::string withShortCommit(const std::string& path)
{
    const std::optional<GitFile> stored = gitFileOf(path);
    return stored ? stored->commit.substr(0, 7) + ':' + stored->file.string() : path;
}

const GitModule& git()
try {
    return openModule<GitModule>("git");
} catch (const DecodeError& error) {
    throw Error("Git", error.what(), error.remedy());
}

} // namespace deltascope::core
