#include "core/suite/frameworks/framework.h"

#include "core/base/file.h"

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

/// A folder for each test, named as module.function, with a copy of its baseline.
class PytestMpl final : public Framework {
public:
    using Framework::Framework;

    [[nodiscard]] std::vector<Naming> namings() const override
    {
        return {{"baseline", "result", true, true},
                {"baseline_pdf", "result_pdf", true, true},
                {"baseline_svg", "result_svg", true, true},
                {"baseline_eps", "result_eps", true, true}};
    }

    bool complete(std::vector<Match>& matches, const Listing& files) override
    {
        std::erase_if(matches, [&](const Match& match) {
            const bool isWhole = files.contains(match.reference) && files.contains(match.test);
            const bool isOfATest = match.test.find(".test") != std::string::npos &&
                                   hasExtension(match.test, {".png", ".pdf", ".svg", ".eps"});
            return isRendered(match.test, files) || !(isWhole || isOfATest);
        });
        return !matches.empty();
    }

    /// The baseline is named after the function, unless the test says otherwise.
    [[nodiscard]] Baseline baselineOf(const PairResult& result) override
    {
        const std::string test =
            '.' + absolute(fs::path(result.reference.empty() ? result.test : result.reference))
                      .parent_path()
                      .filename()
                      .string();
        const auto isNamedAfterTest = [&](const fs::path& name) {
            return test.ends_with('.' + name.stem().string());
        };
        const bool anyIsNamed =
            !project()
                 .find({},
                       [&](const fs::path& name) {
                           return isNamedAfterTest(name) &&
                                  hasExtension(name, {".png", ".pdf", ".svg", ".eps"});
                       })
                 .empty();
        return originalOfFigure(result, [&](const fs::path& name, const fs::path&) {
            return anyIsNamed ? isNamedAfterTest(name)
                              : name.parent_path().native().find("baseline") != std::string::npos;
        });
    }
};

} // namespace

std::unique_ptr<Framework> makePytestMpl(Project& project)
{
    return std::make_unique<PytestMpl>(project);
}

} // namespace deltascope::core
