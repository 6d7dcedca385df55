#include "core/suite/git_pairs.h"

#include "core/base/error.h"
#include "core/engine/compare_bytes.h"
#include "core/model/git.h"
#include "core/model/input.h"

#include <fmt/core.h>

#include <set>

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

bool isListedWithin(const fs::path& name)
{
    return std::ranges::none_of(
        name, [](const fs::path& part) { return part == ".." || isUnlisted(part); });
}

class RenameFinder {
public:
    RenameFinder(fs::path folder, std::string commit, std::set<std::string> gone)
        : m_folder(std::move(folder)), m_commit(std::move(commit)), m_gone(std::move(gone))
    {
    }

    [[nodiscard]] fs::path stored(const std::string& name) const
    {
        return GitFile{m_commit, (m_folder / name).lexically_normal()}.spelt();
    }

    [[nodiscard]] const std::set<std::string>& gone() const { return m_gone; }

    /// The name that a file had in the commit, which is then no longer gone. Empty for a new file.
    std::string takeFormerName(const std::string& name)
    {
        if (m_gone.empty())
            return {};
        if (!m_recorded)
            m_recorded = git().formerNames(m_folder / ".", m_commit);
        const std::string former =
            m_recorded->contains(name) ? m_recorded->at(name) : withSameBytes(name);
        return m_gone.erase(former) > 0 ? former : "";
    }

private:
    /// For a file that was moved without telling Git.
    std::string withSameBytes(const std::string& name)
    {
        const std::string hash = hashOfFile(m_folder / name);
        for (const std::string& former : m_gone) {
            if (fs::path(former).extension() != fs::path(name).extension())
                continue;
            const auto [known, isNew] = m_hashes.try_emplace(former);
            if (isNew)
                known->second = hashOfFile(stored(former));
            if (known->second == hash && !hash.empty())
                return former;
        }
        return {};
    }

    fs::path m_folder;
    std::string m_commit;
    std::set<std::string> m_gone; ///< The files of the commit that the checkout lacks.
    std::optional<std::map<std::string, std::string>> m_recorded;
    std::map<std::string, std::string> m_hashes;
};

} // namespace

GitPairs pairsSince(const fs::path& folder, const std::string& only, const std::string& revision)
{
    const fs::path place = folder / ".";
    GitPairs pairs{git().commitOf(only.empty() ? folder : folder / only, revision), {}, {}};
    const std::vector<std::string> listed = git().filesAt(place, pairs.commit);
    const std::set<std::string> then(listed.begin(), listed.end());
    std::set<std::string> gone;
    std::error_code absent;
    for (const std::string& name : then) {
        if (!exists(symlink_status((folder / name).lexically_normal(), absent)))
            gone.insert(name);
    }
    std::vector<std::string> now = only.empty() ? git().workingFiles(place) : std::vector{only};
    // A file that has become ignored is still there to compare.
    std::ranges::copy_if(then, std::back_inserter(now), [&](const std::string& name) {
        return only.empty() && !gone.contains(name);
    });
    for (const std::string& name : now) {
        if ((!only.empty() || isListedWithin(name)) &&
            exists(symlink_status(folder / name, absent)) && !is_directory(folder / name, absent))
            pairs.files[name] =
                is_regular_file(folder / name, absent) ? "" : "it is not a regular file";
    }

    RenameFinder renames(folder, pairs.commit, std::move(gone));
    for (const auto& [name, problem] : pairs.files) {
        Match& match = pairs.matches.emplace_back(Match{name, name, name, true});
        const std::string former = then.contains(name) ? name : renames.takeFormerName(name);
        match.elsewhere = former.empty() ? "" : renames.stored(former);
        if (!former.empty() && former != name)
            match.origin.notes = {"It was renamed from " +
                                  (folder / former).lexically_normal().string() + '.'};
    }
    for (const std::string& name : renames.gone()) {
        if (only.empty() ? isListedWithin(name) : name == only)
            pairs.matches.push_back({name, name, name, true, renames.stored(name)});
    }
    return pairs;
}

std::vector<Version> versionsOf(const fs::path& file)
{
    constexpr std::size_t mostCommits = 500;
    const std::vector<Commit> commits = git().history(file, mostCommits);
    if (commits.empty())
        throw Error(file.string(), "no commit has it", "Open a file that Git tracks");
    const auto spelt = [](const std::optional<GitFile>& stored) {
        return stored ? stored->spelt() : "";
    };
    std::vector<Version> versions;
    if (isStoredFile(file) && !haveSameBytes(spelt(commits.front().after), file))
        versions.push_back({"Not committed", spelt(commits.front().after), file});
    for (const Commit& commit : commits)
        versions.push_back({fmt::format("{} {:.7} {}", commit.date, commit.id, commit.subject),
                            spelt(commit.before), spelt(commit.after)});
    const std::size_t digits = std::to_string(versions.size()).size();
    for (std::size_t number = 0; Version & version : versions)
        version.name = fmt::format("{:0{}}. {}", ++number, digits, version.name);
    return versions;
}

} // namespace deltascope::core
