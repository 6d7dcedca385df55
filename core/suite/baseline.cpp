#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/input.h"
#include "core/suite/approval.h"

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

/// The nearest folder above that holds a project, or else one that is likely to.
fs::path projectOf(const fs::path& copy, const fs::path& name)
{
    std::error_code absent;
    for (fs::path place = copy.parent_path(); place.has_relative_path();
         place = place.parent_path()) {
        for (const char* mark : {".git", "package.json", "pubspec.yaml", "pyproject.toml"}) {
            if (exists(place / mark, absent))
                return place;
        }
    }
    fs::path suite = copy;
    for (auto parts = std::distance(name.begin(), name.end()); parts > 0; --parts)
        suite = suite.parent_path();
    return suite.parent_path();
}

/// Playwright adds the project and the system to a name, and keeps it in a folder of snapshots.
bool isNamedLike(const fs::path& file, const fs::path& name)
{
    return file.filename() == name.filename() ||
           (file.extension() == name.extension() &&
            file.stem().string().starts_with(name.stem().string() + '-') &&
            file.parent_path().string().find("-snapshots") != std::string::npos);
}

std::vector<std::string> originalsOf(const PairResult& result, const fs::path& project)
{
    std::vector<std::string> found;
    std::error_code error;
    for (fs::recursive_directory_iterator file(
             project, fs::directory_options::skip_permission_denied, error);
         file != fs::end(file); file.increment(error)) {
        const std::string name = file->path().filename();
        std::error_code absent;
        if (name.starts_with('.') || name == "node_modules")
            file.disable_recursion_pending();
        else if (isNamedLike(*file, result.name) && !equivalent(*file, result.test, absent) &&
                 !equivalent(*file, result.reference, absent) &&
                 hashOfFile(*file) == result.referenceHash)
            found.push_back(file->path());
    }
    std::ranges::sort(found);
    return found;
}

/// Browsers often draw the same pixels. The folder of a result ends with its browser's project.
bool fitsProject(const fs::path& original, const PairResult& result)
{
    const std::size_t stem = fs::path(result.name).stem().string().size();
    const std::string suffix = original.stem().string().substr(stem);
    const std::string project = suffix.substr(0, suffix.rfind('-'));
    const std::string folder = absolute(fs::path(result.reference)).parent_path().filename();
    return !project.empty() && folder.substr(0, folder.rfind("-retry")).ends_with(project);
}

} // namespace

fs::path findBaseline(const PairResult& result)
{
    const fs::path whole =
        currentFolder() / (result.baseline.empty() ? result.test : result.baseline);
    for (const fs::path& part : whole) {
        if (part.string().starts_with("git-blob-") || part.string().starts_with("git-difftool."))
            throw Error(result.name, "its reference is a temporary copy that Git made",
                        "Accept the change by committing it");
    }
    if (!result.baseline.empty())
        return result.baseline;
    if (result.referenceHash.empty())
        throw Error(result.name, "there is no telling where its reference belongs",
                    "Copy it there yourself, or let the test framework update its baselines");

    std::error_code absent;
    const fs::path copy = fs::absolute(result.reference).lexically_normal();
    if (is_symlink(copy, absent))
        return weakly_canonical(copy, absent);
    const fs::path project = projectOf(copy, result.name);
    const std::vector<std::string> found = originalsOf(result, project);
    std::vector<std::string> fitting = found;
    if (found.size() > 1)
        std::erase_if(fitting, [&](const fs::path& file) { return !fitsProject(file, result); });
    if (fitting.size() == 1)
        return fitting.front();
    throw Error(result.reference,
                "this is only a test framework's copy, and " +
                    (found.empty() ? "its baseline is nowhere in " + project.string()
                                   : "its baseline could be any of " + joined(found)),
                "Name the baseline and the test file, as in `deltascope approve BASELINE TEST`");
}

} // namespace deltascope::core
