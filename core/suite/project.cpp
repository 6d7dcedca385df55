#include "core/suite/project.h"

#include "core/base/file.h"
#include "core/suite/output_guard.h"

#include <numeric>

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

bool isOutsideSources(const fs::path& name)
{
    return name.native().starts_with('.') || name == "node_modules";
}

} // namespace

fs::path projectAround(const fs::path& folder)
{
    std::error_code absent;
    const fs::path start = realPath(folder / ".");
    for (fs::path place = start; place.has_relative_path(); place = place.parent_path()) {
        for (const char* mark : {".git", "package.json", "pubspec.yaml", "pyproject.toml",
                                 "settings.gradle", "settings.gradle.kts"}) {
            if (exists(place / mark, absent))
                return place;
        }
    }
    return start.parent_path();
}

Project::Project(fs::path results) : m_results(std::move(results)), m_root(projectAround(m_results))
{
}

Project::Files Project::find(const fs::path& extension,
                             const std::function<bool(const fs::path&)>& fits)
{
    if (!m_names) {
        m_names.emplace();
        std::error_code error;
        for (fs::recursive_directory_iterator file(
                 m_root, fs::directory_options::skip_permission_denied, error);
             file != fs::end(file); file.increment(error)) {
            if (isOutsideSources(file->path().filename()))
                file.disable_recursion_pending();
            else
                m_names->push_back(file->path().lexically_relative(m_root));
        }
        std::ranges::sort(*m_names);
    }
    Files found;
    for (const fs::path& name : *m_names) {
        if (name.native().ends_with(extension.native()) && fits(name))
            found.push_back(m_root / name);
    }
    return found;
}

fs::path Project::localPath(std::string written) const
{
    std::ranges::replace(written, '\\', '/');
    const fs::path whole = fs::path(written).lexically_normal();
    std::optional<fs::path> name =
        pathWithin(m_root, realPath(whole.parent_path() / ".") / whole.filename());
    // Its longest ending whose first folder the project has.
    for (auto start = whole.begin(); !name && start != whole.end(); ++start) {
        if (std::error_code absent; start->is_relative() && is_directory(m_root / *start, absent))
            name = std::accumulate(start, whole.end(), fs::path(), std::divides());
    }
    // The path may come from anywhere, and must not lead to Git's files or out of the project.
    if (!name || std::ranges::any_of(*name, isOutsideSources) ||
        !pathWithin(m_root, realPath((m_root / *name).parent_path())))
        return {};
    return m_root / *name;
}

} // namespace deltascope::core
