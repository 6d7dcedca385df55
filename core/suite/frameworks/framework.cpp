#include "core/suite/frameworks/framework.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/input.h"
#include "core/suite/output_guard.h"

namespace deltascope::core {

namespace fs = std::filesystem;

fs::path Framework::theOnly(const Project::Files& found, const fs::path& copy) const
{
    if (found.size() == 1)
        return found.front();
    throw Error(copy.string(),
                "this is only a test framework's copy, and " +
                    (found.empty()
                         ? "its baseline is nowhere in " + m_project.root().string()
                         : "its baseline could be any of " +
                               joined(std::vector<std::string>(found.begin(), found.end()))),
                "Name the baseline and the test file, as in `deltascope approve BASELINE TEST`");
}

Baseline Framework::originalOf(const fs::path& copy,
                               const std::function<bool(const fs::path&)>& fits) const
{
    const std::string hash = hashOfFile(copy);
    std::error_code absent;
    if (is_symlink(copy, absent))
        return {weakly_canonical(absolute(copy), absent), hash};
    Project::Files found = m_project.find(copy.extension(), fits);
    std::erase_if(found, [&](const fs::path& file) {
        return pathWithin(realPath(copy.parent_path() / "."), file) || hashOfFile(file) != hash;
    });
    return {theOnly(found, copy), hash};
}

Baseline
Framework::originalOfFigure(const PairResult& result,
                            const std::function<bool(const fs::path&, const fs::path&)>& fits) const
{
    if (result.reference.empty())
        refuseNew(result);
    fs::path copy = result.reference;
    fs::path test = result.test;
    for (const std::string format : {"pdf", "svg", "eps"}) {
        const auto drawingOf = [&](const fs::path& rendering) {
            return fs::path(withoutEnding(rendering, '_' + format).value_or(""))
                .replace_extension(format);
        };
        if (isStoredFile(drawingOf(copy)) && isStoredFile(drawingOf(test)))
            std::tie(copy, test) = std::pair(drawingOf(copy), drawingOf(test));
    }
    Baseline baseline = originalOf(copy, [&](const fs::path& name) {
        return fits(name, test.empty() ? fs::path(result.name) : test);
    });
    if (copy != result.reference)
        std::tie(baseline.source, baseline.copy) = std::pair(test, copy);
    return baseline;
}

Project::Files Framework::sourcesNamed(const fs::path& name) const
{
    return m_project.find(name.extension(), [&](const fs::path& file) {
        return file.filename() == name.filename() && std::ranges::count(file, "build") == 0;
    });
}

void Framework::refuseNew(const PairResult& result)
{
    throw Error(result.name, "there is no telling where its reference belongs",
                "Copy it there yourself, or let the test framework update its baselines");
}

bool Framework::isRendered(std::string name, const Listing& files)
{
    if (!hasExtension(name, {".pdf", ".svg", ".eps"}))
        return false;
    name[name.rfind('.')] = '_';
    return files.contains(name + ".png");
}

std::string withEnding(const fs::path& name, std::string_view ending)
{
    return fs::path(name).replace_extension().concat(ending).concat(name.extension().native());
}

std::optional<std::string> withoutEnding(const std::string& name, std::string_view ending)
{
    const std::string extension = fs::path(name).extension();
    const std::string stem = name.substr(0, name.size() - extension.size());
    if (!stem.ends_with(ending))
        return std::nullopt;
    return stem.substr(0, stem.size() - ending.size()) + extension;
}

} // namespace deltascope::core
