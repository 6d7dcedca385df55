#include "core/suite/frameworks/framework.h"

#include "core/base/error.h"
#include "core/report/json_value.h"
#include "core/suite/output_guard.h"

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

/// n_actual.png lies in the build folder, and its golden beside it or in a folder of its own.
class Roborazzi final : public Framework {
public:
    using Framework::Framework;

    [[nodiscard]] std::vector<Naming> namings() const override { return {{"", "_actual", false}}; }

    bool complete(std::vector<Match>& matches, const Listing& files) override
    {
        const bool inBuild =
            realPath(project().results() / ".").native().find("/roborazzi") != std::string::npos;
        const bool holdsGoldens = std::ranges::any_of(files, [](const Listing::value_type& file) {
            return extensionOf(file.first) == ".png" && !withoutEnding(file.first, "_actual") &&
                   !withoutEnding(file.first, "_compare");
        });
        bool isOurs = false;
        for (Match& match : matches) {
            // People's own scripts use this ending too.
            if (!inBuild && !files.contains(withEnding(match.reference, "_compare")))
                continue;
            isOurs = true;
            if (files.contains(match.reference))
                continue;
            const Project::Files goldens = goldensOf(match.test);
            match.isCopy = !goldens.empty() || !holdsGoldens;
            if (goldens.size() == 1)
                match.elsewhere = goldens.front().lexically_proximate(currentFolder());
        }
        return isOurs && (inBuild || !holdsGoldens);
    }

    [[nodiscard]] Baseline baselineOf(const PairResult& result) override
    {
        const Project::Files goldens = goldensOf(result.test);
        if (goldens.empty())
            throw Error(result.name, "there is no telling which folder its golden belongs in",
                        "Name that folder too, as in `deltascope approve GOLDENS RESULTS`");
        return {theOnly(goldens, result.test), result.referenceHash};
    }

private:
    /// Where the run's summary says that it is, or else every file of its name.
    Project::Files goldensOf(const fs::path& actual)
    {
        if (!m_recorded)
            readSummaries();
        const auto [first, last] = m_recorded->equal_range(actual.filename());
        std::set<fs::path> recorded;
        std::for_each(first, last, [&](const auto& entry) { recorded.insert(entry.second); });
        if (!recorded.empty())
            return {recorded.begin(), recorded.end()};
        return sourcesNamed(withoutEnding(actual.filename(), "_actual").value_or(""));
    }

    void readSummaries()
    {
        m_recorded.emplace();
        for (const fs::path& file : project().find(".json", [](const fs::path& name) {
                 return name.filename() == "results-summary.json";
             })) {
            readForeignJson(file, [&](const ParsedJson& summary) {
                for (const ParsedJson& entry : summary.at("results")) {
                    const fs::path golden =
                        project().localPath(entry.value("golden_file_path", ""));
                    if (!golden.empty() && entry.contains("actual_file_path"))
                        m_recorded->emplace(withEnding(golden.filename(), "_actual"), golden);
                }
            });
        }
    }

    std::optional<std::multimap<fs::path, fs::path>> m_recorded; ///< By the name of the test file.
};

} // namespace

std::unique_ptr<Framework> makeRoborazzi(Project& project)
{
    return std::make_unique<Roborazzi>(project);
}

} // namespace deltascope::core
