#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

namespace deltascope::core {

/// The nearest folder that holds a project, such as a package.json or a Git checkout, from this
/// one upward. Failing that, the one above it. The path is absolute and has no links.
[[nodiscard]] std::filesystem::path projectAround(const std::filesystem::path& folder);

/// The sources around a test framework's results, among which its baselines lie. For one thread at
/// a time.
class Project {
public:
    using Files = std::vector<std::filesystem::path>;

    explicit Project(std::filesystem::path results);

    [[nodiscard]] const std::filesystem::path& results() const { return m_results; }
    [[nodiscard]] const std::filesystem::path& root() const { return m_root; }

    /// The files with this extension whose paths from the root fit, but for hidden ones and
    /// node_modules. The project is listed only once.
    [[nodiscard]] Files find(const std::filesystem::path& extension,
                             const std::function<bool(const std::filesystem::path&)>& fits);

    /// The place in this project of a path that a test run wrote, maybe on another machine. Empty
    /// if it has none.
    [[nodiscard]] std::filesystem::path localPath(std::string written) const;

private:
    std::filesystem::path m_results;
    std::filesystem::path m_root;
    std::optional<Files> m_names;
};

} // namespace deltascope::core
