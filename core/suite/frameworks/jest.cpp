#include "core/suite/frameworks/framework.h"

#include "core/base/file.h"

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

/// jest-image-snapshot keeps a failure's picture in a folder beside the snapshots, or in any other.
class Jest final : public Framework {
public:
    using Framework::Framework;

    [[nodiscard]] std::vector<Naming> namings() const override
    {
        return {{"", "-received", false}};
    }

    bool complete(std::vector<Match>& matches, const Listing& files) override
    {
        for (Match& match : matches) {
            if (files.contains(match.reference))
                continue;
            // Only a snapshot that exists can fail, so this one is somewhere else.
            const Project::Files found = sourcesNamed(match.name);
            match.isCopy = !found.empty();
            if (found.size() == 1)
                match.elsewhere = found.front().lexically_proximate(currentFolder());
        }
        return std::ranges::any_of(matches, &Match::isCopy);
    }

    [[nodiscard]] Baseline baselineOf(const PairResult& result) override
    {
        return {theOnly(sourcesNamed(result.name), result.test), result.referenceHash};
    }
};

} // namespace

std::unique_ptr<Framework> makeJest(Project& project)
{
    return std::make_unique<Jest>(project);
}

} // namespace deltascope::core
