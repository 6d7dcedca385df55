#pragma once

#include "core/model/result.h"
#include "core/suite/listing.h"
#include "core/suite/match.h"
#include "core/suite/project.h"

#include <memory>

namespace deltascope::core {

/// What a framework puts between a pair's name and its extension.
struct Naming {
    std::string_view reference;
    std::string_view test;
    bool isCopy = true;
    bool isWholeStem = false; ///< The name is then that of the folder.
};

/// What approving a pair writes.
struct Baseline {
    std::filesystem::path file;
    std::string hash;               ///< What it must still hold. Empty if it must be absent.
    std::filesystem::path source{}; ///< What it gets, unless that is the test file.
    /// A copy among the results that should follow it, beside the pair's own reference.
    std::filesystem::path copy{};
};

/// How one test framework lays out its results, and where its baselines are.
class Framework {
public:
    explicit Framework(Project& project) : m_project(project) {}
    virtual ~Framework() = default;
    Framework(const Framework&) = delete;
    Framework& operator=(const Framework&) = delete;

    [[nodiscard]] virtual std::vector<Naming> namings() const = 0;

    /// Adds what names alone do not tell to the pairs that namings() gave, and may drop some.
    /// Returns whether the framework empties this folder when it runs.
    virtual bool complete(std::vector<Match>& matches, const Listing& /*files*/)
    {
        return !matches.empty();
    }

    /// For one of its pairs with no PairResult::baseline. Throws Error, which says why there is
    /// none.
    [[nodiscard]] virtual Baseline baselineOf(const PairResult& result) = 0;

    /// What complete() has found that concerns no single pair.
    [[nodiscard]] std::span<const std::string> notices() const { return m_notices; }

protected:
    [[nodiscard]] Project& project() const { return m_project; }
    void notify(std::string notice) { m_notices.push_back(std::move(notice)); }

    /// The only one of `found`. Throws Error, which names `copy`.
    [[nodiscard]] std::filesystem::path theOnly(const Project::Files& found,
                                                const std::filesystem::path& copy) const;

    /// The original of a copy: where it leads if it is a link, or else the one file with its bytes
    /// whose path from the project fits.
    [[nodiscard]] Baseline
    originalOf(const std::filesystem::path& copy,
               const std::function<bool(const std::filesystem::path&)>& fits) const;

    /// For a pair that renders a vector drawing, as n_pdf.png does n.pdf: the drawing's baseline.
    /// Otherwise the original of the reference. `fits` also gets the test's name.
    [[nodiscard]] Baseline
    originalOfFigure(const PairResult& result,
                     const std::function<bool(const std::filesystem::path& name,
                                              const std::filesystem::path& test)>& fits) const;

    /// The files of this name outside build folders.
    [[nodiscard]] Project::Files sourcesNamed(const std::filesystem::path& name) const;

    /// Throws the Error for a new pair whose reference has no known place.
    [[noreturn]] static void refuseNew(const PairResult& result);

    /// Whether this is a vector drawing that is judged by its rendering beside it.
    [[nodiscard]] static bool isRendered(std::string name, const Listing& files);

private:
    Project& m_project;
    std::vector<std::string> m_notices;
};

[[nodiscard]] std::unique_ptr<Framework> makePlaywright(Project& project);
[[nodiscard]] std::unique_ptr<Framework> makeMatplotlib(Project& project);
[[nodiscard]] std::unique_ptr<Framework> makePytestMpl(Project& project);
[[nodiscard]] std::unique_ptr<Framework> makeFlutter(Project& project);
[[nodiscard]] std::unique_ptr<Framework> makeRoborazzi(Project& project);
[[nodiscard]] std::unique_ptr<Framework> makeJest(Project& project);

/// The name with `ending` added before its extension.
[[nodiscard]] std::string withEnding(const std::filesystem::path& name, std::string_view ending);

/// The name less `ending` before its extension. Nothing if it lacks that.
[[nodiscard]] std::optional<std::string> withoutEnding(const std::string& name,
                                                       std::string_view ending);

} // namespace deltascope::core
