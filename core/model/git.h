#pragma once

#include "core/base/process.h"

#include <map>
#include <vector>

namespace deltascope::core {

/// A file as a commit holds it. Spelt as a path, COMMIT:FILE, it can be opened as an Input.
struct GitFile {
    std::string commit;         ///< All 40 digits.
    std::filesystem::path file; ///< Its place in the checkout, from the current folder.

    [[nodiscard]] std::filesystem::path spelt() const { return commit + ':' + file.string(); }
};

/// Nothing for an ordinary path.
[[nodiscard]] std::optional<GitFile> gitFileOf(const std::filesystem::path& path);

/// The path with its commit cut to seven digits, for people.
[[nodiscard]] std::string withShortCommit(const std::string& path);

struct Commit {
    std::string id;
    std::string date; ///< As 2026-03-14.
    std::string subject;
    std::string author;
    std::string name{}; ///< That of a branch or tag, in a list of those.
    // In the history of a file. Either is absent where the commit adds or removes it.
    std::optional<GitFile> before{};
    std::optional<GitFile> after{};
};

/// A `place` is a file or folder in a checkout, and need not exist any more. Names are paths from a
/// folder. All is safe on any thread, and all but userName() throws Error.
struct GitModule : ModuleExports {
    using Path = std::filesystem::path;
    using Names = std::vector<std::string>;

    /// The commit that a revision such as "HEAD~2" or "v1.0" stands for.
    std::string (*commitOf)(const Path& place, const std::string& revision);
    /// As a checkout would write it, through Git LFS too.
    std::string (*read)(const GitFile& file);
    /// All files of the commit, also those outside the folder.
    Names (*filesAt)(const Path& folder, const std::string& commit);
    /// The files that are tracked or could be: all that are not ignored.
    Names (*workingFiles)(const Path& folder);
    /// For each file that was renamed since the commit, in a later one or in the index, the name
    /// that it had then.
    std::map<std::string, std::string> (*formerNames)(const Path& folder,
                                                      const std::string& commit);
    /// The commits that changed it, newest first. A file is followed through renames.
    std::vector<Commit> (*history)(const Path& place, std::size_t most);
    std::vector<Commit> (*branchesAndTags)(const Path& place);
    /// Git's user.name, or nothing.
    std::string (*userName)(const Path& place);
};

/// Throws Error.
[[nodiscard]] const GitModule& git();

} // namespace deltascope::core
