#include "core/suite/frameworks/framework.h"

#include "core/engine/compare_files.h"
#include "core/model/input.h"
#include "core/suite/output_guard.h"

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

/// Failures lie in a folder beside the test. n_masterImage.png has the golden's pixels, but is
/// encoded anew.
class Flutter final : public Framework {
public:
    using Framework::Framework;

    [[nodiscard]] std::vector<Naming> namings() const override
    {
        return {{"_masterImage", "_testImage"}};
    }

    [[nodiscard]] Baseline baselineOf(const PairResult& result) override
    {
        if (result.reference.empty())
            refuseNew(result);
        Project::Files found = sourcesNamed(result.name);
        std::erase_if(found, [&](const fs::path& file) {
            return compareFiles({file, result.reference}).verdict != Verdict::Pass;
        });
        const fs::path tests = realPath(result.reference).parent_path().parent_path();
        if (found.size() > 1)
            std::erase_if(found, [&](const fs::path& file) { return !pathWithin(tests, file); });
        const fs::path golden = theOnly(found, result.reference);
        return {golden, hashOfFile(golden)};
    }
};

} // namespace

std::unique_ptr<Framework> makeFlutter(Project& project)
{
    return std::make_unique<Flutter>(project);
}

} // namespace deltascope::core
