#pragma once

#include "core/suite/discovery.h"

#include <map>
#include <set>

namespace deltascope::core {

/// The files that a command reads, so that it writes over none of them. A file is known through any
/// link or spelling of its path, and need not exist.
class OutputGuard {
public:
    /// An empty path is no file.
    void add(const std::filesystem::path& input);
    /// The masks and the accepted files.
    void add(const Options& options);
    /// Also the configs, what approvals have stored, and the places where absent files belong.
    void add(const Suite& suite);
    void add(std::span<const PairResult> results, const RunInfo& info);

    /// Throws Error if writing this file would replace an input.
    void check(const std::filesystem::path& output) const;
    /// Throws Error if an input lies in or below this folder of outputs.
    void checkFolder(const std::filesystem::path& folder) const;

private:
    void addFilesOfRun(const RunInfo& info);

    std::set<std::filesystem::path> m_inputs; ///< Without links.
    std::filesystem::path m_undoFolder;
    std::map<std::filesystem::path, std::filesystem::path> m_realFolders;
};

/// The absolute path without links, as far as it exists.
[[nodiscard]] std::filesystem::path realPath(const std::filesystem::path& path);

/// Whether the file is a report or a difference picture that Deltascope wrote, or is empty.
[[nodiscard]] bool isEarlierOutput(const std::filesystem::path& file);

} // namespace deltascope::core
