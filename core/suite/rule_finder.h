#pragma once

#include "core/suite/discovery.h"

#include <map>
#include <set>

namespace deltascope::core {

/// Gives the entries of one search their options, and reads each config once. Throws Error.
class RuleFinder {
public:
    /// It reads `suite`'s folders, and adds to its configs and notices.
    RuleFinder(const Search& search, Suite& suite);

    /// For a folder that a test framework empties: new rules belong at the top of the project, and
    /// a config within the folder is moved there now.
    void keepRulesOutside();

    /// Sets the kind, the options and the config, for a pair that rules know by this path.
    void configure(Entry& entry, const std::filesystem::path& place, std::optional<PairKind> kind);

    /// The configs, masks and accepted files that have been named so far, with absolute paths.
    [[nodiscard]] std::set<std::filesystem::path> helperFiles() const;

private:
    const Config* configFor(const std::filesystem::path& folder);
    const Config* configIn(const std::filesystem::path& file);

    const Search& m_search;
    Suite& m_suite;
    std::optional<std::filesystem::path> m_home; ///< Of a new config, if not among the references.
    std::map<std::filesystem::path, Config> m_configs;
    std::map<std::filesystem::path, const Config*> m_nearest;
};

/// "." for a file that is named without one.
[[nodiscard]] inline std::filesystem::path folderOf(const std::filesystem::path& file)
{
    return file.has_parent_path() ? file.parent_path() : ".";
}

} // namespace deltascope::core
