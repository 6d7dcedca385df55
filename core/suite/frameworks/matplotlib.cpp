#include "core/suite/frameworks/framework.h"

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

/// n-expected.png is a link to the baseline, or a copy of it. A vector figure is rendered, and the
/// two renderings are the pair.
class Matplotlib final : public Framework {
public:
    using Framework::Framework;

    [[nodiscard]] std::vector<Naming> namings() const override
    {
        return {{"-expected", ""},
                {"-expected_pdf", "_pdf"},
                {"-expected_svg", "_svg"},
                {"-expected_eps", "_eps"}};
    }

    bool complete(std::vector<Match>& matches, const Listing& files) override
    {
        std::erase_if(matches, [&](const Match& match) { return isRendered(match.test, files); });
        for (Match& match : matches)
            match.name = match.test;
        return !matches.empty();
    }

    [[nodiscard]] Baseline baselineOf(const PairResult& result) override
    {
        return originalOfFigure(result, [](const fs::path& name, const fs::path& test) {
            return name.filename() == test.filename();
        });
    }
};

} // namespace

std::unique_ptr<Framework> makeMatplotlib(Project& project)
{
    return std::make_unique<Matplotlib>(project);
}

} // namespace deltascope::core
