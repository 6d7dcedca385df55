#pragma once

#include "core/suite/project.h"

#include <map>
#include <set>
#include <string>

namespace deltascope::core {

/// What Playwright has recorded of one attempt at a screenshot.
struct PlaywrightShot {
    std::string label{};
    std::filesystem::path baseline{}; ///< Empty if it is not known.
    bool recovered = false;           ///< The test passed in the end.
};

/// By the path of the actual file within the output folder.
using PlaywrightShots = std::map<std::string, PlaywrightShot>;

/// From the JSON report near the output folder that lists exactly these actual files, and so is of
/// the same run. Nothing if there is none.
[[nodiscard]] std::optional<PlaywrightShots>
readPlaywrightReport(const Project& project, const std::filesystem::path& output,
                     const std::set<std::string>& actuals);

/// From the note that Playwright leaves in the folder of a failed attempt.
[[nodiscard]] PlaywrightShot readErrorContext(const Project& project,
                                              const std::filesystem::path& attempt,
                                              const std::string& shot);

/// The path of a shot as it would be in the first attempt.
[[nodiscard]] std::string withoutRetry(const std::filesystem::path& shot);

/// The file by which an output folder is known.
inline constexpr std::string_view lastRunName = ".last-run.json";

struct LastRun {
    bool passed = false;
    std::size_t failedTests = 0;
};

/// Nothing unless the folder has such a record.
[[nodiscard]] std::optional<LastRun> readLastRun(const std::filesystem::path& output);

/// Tells baselines from their paths, where no report names them.
class BaselineGuesser {
public:
    explicit BaselineGuesser(Project& project);

    /// The files that could be the baseline of the shot with this name, from the attempt with this
    /// folder name. Of those that fit the names best, it keeps the ones with this hash.
    [[nodiscard]] Project::Files guess(const std::string& attempt,
                                       const std::filesystem::path& shot,
                                       const std::string& hash) const;

private:
    std::filesystem::path m_root;
    Project::Files m_files;
    /// Indexes of the files by each word of their paths. Under "" are all of them.
    std::map<std::string, std::vector<std::size_t>> m_filesWith;
};

} // namespace deltascope::core
