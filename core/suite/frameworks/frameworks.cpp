#include "core/suite/frameworks/frameworks.h"

#include "core/base/error.h"
#include "core/base/file.h"

#include <set>

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

/// For people's own scripts.
class OwnNaming final : public Framework {
public:
    using Framework::Framework;

    [[nodiscard]] std::vector<Naming> namings() const override
    {
        return {{"_expected", "_actual", false}};
    }
    bool complete(std::vector<Match>& /*matches*/, const Listing& /*files*/) override
    {
        return false;
    }
    [[nodiscard]] Baseline baselineOf(const PairResult& result) override { refuseNew(result); }
};

/// The pair that this file would be one side of.
std::optional<Match> matchFor(const std::string& file, const Naming& naming, std::string_view mark)
{
    constexpr std::string_view jestFolder = "__received_output__/";
    std::optional<std::string> name = mark.empty() ? std::nullopt : withoutEnding(file, mark);
    if (!name || naming.isWholeStem != (fs::path(file).stem() == mark))
        return std::nullopt;
    const std::string extension = fs::path(file).extension();
    std::string stem = name->substr(0, name->size() - extension.size());
    const std::string test = stem + std::string(naming.test) + extension;
    if (const std::size_t folder = stem.rfind(jestFolder); folder != std::string::npos)
        stem.erase(folder, jestFolder.size());
    return Match{naming.isWholeStem ? test : stem + extension,
                 stem + std::string(naming.reference) + extension, test, naming.isCopy};
}

std::vector<Match> joinedWithUniqueNames(std::vector<std::vector<Match>> lists)
{
    std::vector<Match> matches;
    std::set<std::string> names;
    for (std::vector<Match>& list : lists) {
        for (Match& match : list) {
            if (!names.insert(match.name).second)
                match.name = match.test;
            matches.push_back(std::move(match));
        }
    }
    return matches;
}

void refuseGitsOwn(const PairResult& result)
{
    const auto isTemporary = [](const fs::path& part) {
        return part.native().starts_with("git-blob-") || part.native().starts_with("git-difftool.");
    };
    if (std::ranges::any_of(currentFolder() /
                                (result.baseline.empty() ? result.test : result.baseline),
                            isTemporary))
        throw Error(result.name, "its reference is a temporary copy that Git made",
                    "Accept the change by committing it");
}

} // namespace

Frameworks::Frameworks(const fs::path& results) : m_project(results)
{
    for (const auto make : {makePlaywright, makeMatplotlib, makePytestMpl, makeFlutter})
        m_frameworks.push_back(make(m_project));
    m_frameworks.push_back(std::make_unique<OwnNaming>(m_project));
    for (const auto make : {makeRoborazzi, makeJest})
        m_frameworks.push_back(make(m_project));
}

std::vector<std::vector<Match>> Frameworks::matchNames(const Listing& files) const
{
    std::vector<std::vector<Match>> lists(m_frameworks.size());
    std::set<std::string> used;
    const auto takeAll = [&](const Naming& naming, bool onlyWhole, std::vector<Match>& list) {
        for (const auto& [file, problem] : files) {
            for (const std::string_view mark : {naming.reference, naming.test}) {
                const std::optional<Match> match = matchFor(file, naming, mark);
                if (!match || used.contains(file) || used.contains(match->test))
                    continue;
                // A lone n_actual is Roborazzi's, whose reference has no ending.
                const bool needsReference = onlyWhole || naming.reference == "_expected";
                if ((!needsReference || files.contains(match->reference)) &&
                    (!onlyWhole || files.contains(match->test))) {
                    used.insert({match->reference, match->test});
                    list.push_back(*match);
                }
            }
        }
    };
    // Whole pairs come first, so that no file is called new or missing that has a partner.
    for (const bool onlyWhole : {true, false}) {
        for (std::size_t i = 0; i < lists.size(); ++i) {
            for (const Naming& naming : m_frameworks[i]->namings())
                takeAll(naming, onlyWhole, lists[i]);
        }
    }
    return lists;
}

std::vector<Match> Frameworks::pairByName(const Listing& files) const
{
    return joinedWithUniqueNames(matchNames(files));
}

FrameworkResults Frameworks::pair(const Listing& files)
{
    std::vector<std::vector<Match>> lists = matchNames(files);
    FrameworkResults results;
    for (std::size_t i = 0; i < lists.size(); ++i) {
        results.isDisposable |= m_frameworks[i]->complete(lists[i], files);
        std::ranges::copy(m_frameworks[i]->notices(), std::back_inserter(results.notices));
    }
    results.matches = joinedWithUniqueNames(std::move(lists));
    return results;
}

Baseline Frameworks::baselineOf(const PairResult& result)
{
    refuseGitsOwn(result);
    if (!result.baseline.empty())
        return {result.baseline, result.referenceHash};
    Listing files;
    for (const fs::path file : {result.reference, result.test}) {
        if (!file.empty())
            files.emplace(file.filename(), "");
    }
    const std::vector<std::vector<Match>> lists = matchNames(files);
    const auto owner =
        std::ranges::find_if(lists, [](const std::vector<Match>& list) { return !list.empty(); });
    if (owner == lists.end())
        return OwnNaming(m_project).baselineOf(result);
    return m_frameworks[owner - lists.begin()]->baselineOf(result);
}

std::vector<Match> matchFailuresOnly(const Listing& references, const Listing& tests)
{
    std::multimap<std::string, std::string> byFileName;
    for (const auto& [name, problem] : references)
        byFileName.emplace(fs::path(name).filename(), name);
    std::vector<Match> matches;
    for (const auto& [test, problem] : tests) {
        if (references.contains(test) || !problem.empty())
            return {};
        std::optional<std::string> name = withoutEnding(test, "-received");
        name = name ? name : withoutEnding(test, "_actual");
        if (!name) {
            const bool isByProduct =
                withoutEnding(test, "_compare") || withoutEnding(test, "-diff");
            if (!isByProduct && extensionOf(test) == ".png")
                return {};
            continue;
        }
        // Both frameworks may put files from several folders into one.
        const std::string file = fs::path(*name).filename();
        if (!references.contains(*name) && byFileName.count(file) == 1)
            name = byFileName.find(file)->second;
        const bool isUnclear = !references.contains(*name) && byFileName.contains(file);
        matches.push_back({*name, *name, test, isUnclear});
    }
    return joinedWithUniqueNames({matches});
}

} // namespace deltascope::core
