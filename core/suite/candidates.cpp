#include "core/suite/candidates.h"

#include "core/base/error.h"
#include "core/base/file.h"
#include "core/engine/kinds.h"
#include "core/engine/shared_reference.h"
#include "core/model/input.h"
#include "core/suite/listing.h"
#include "core/suite/output_guard.h"

namespace deltascope::core {

namespace {

struct Candidate {
    std::filesystem::path file;
    std::string problem{};
};

/// A folder may hold the reference itself, earlier outputs, and files of another kind.
void addCandidatesIn(const std::filesystem::path& folder, const Search& search,
                     std::vector<Candidate>& candidates, std::vector<std::string>& skipped,
                     const std::stop_token& stop)
{
    const auto kindOf = [](const std::filesystem::path& file) {
        const std::optional<ApparentKind> apparent = apparentKind(file);
        return apparent ? std::optional(apparent->kind) : std::nullopt;
    };
    const std::optional<PairKind> wanted = kindOf(search.paths.front());
    const std::size_t before = candidates.size();
    for (const auto& [name, problem] : listFiles(folder, {}, search.outputs, stop)) {
        const std::filesystem::path file = folder / name;
        if (std::error_code absent; equivalent(file, search.paths.front(), absent) ||
                                    (isEarlierOutput(file) && !is_empty(file, absent)))
            continue;
        if (!problem.empty())
            candidates.push_back({file, Error(file.string(), problem, "Mend or remove it").what()});
        else if (search.allFiles || (kindOf(file) && (!wanted || kindOf(file) == wanted)) ||
                 file.extension() == search.paths.front().extension())
            candidates.push_back({file});
        else
            skipped.push_back(name);
    }
    if (candidates.size() == before)
        throw Error(folder.string(),
                    "it holds nothing to compare with " + search.paths.front().string(),
                    "Check the path, and that the tests have run");
}

std::filesystem::path wholePath(const std::filesystem::path& file)
{
    return absolute(file).lexically_normal();
}

/// The deepest folder that holds them all.
std::filesystem::path commonFolder(std::span<const Candidate> candidates)
{
    std::filesystem::path folder = wholePath(candidates.front().file).parent_path();
    for (const Candidate& candidate : candidates) {
        while (*wholePath(candidate.file).lexically_relative(folder).begin() == "..")
            folder = folder.parent_path();
    }
    return folder;
}

} // namespace

bool namesCandidates(std::span<const std::filesystem::path> paths)
{
    std::error_code none;
    return paths.size() > 2 ||
           (paths.size() == 2 && is_regular_file(paths[0], none) && is_directory(paths[1], none));
}

Suite discoverCandidates(const Search& search, const std::stop_token& stop)
{
    const std::filesystem::path& reference = search.paths.front();
    std::error_code none;
    if (std::ranges::count(search.paths, "") > 0 || is_directory(reference, none))
        throw Error(sideText(reference.string()),
                    "several tests need one reference, and all must be files",
                    "Name a reference file and its candidates, or two folders");
    Suite suite;
    std::vector<Candidate> candidates;
    for (const std::filesystem::path& path : std::span(search.paths).subspan(1)) {
        if (is_directory(path, none))
            addCandidatesIn(path, search, candidates, suite.skipped, stop);
        else
            candidates.push_back({path});
    }

    const std::filesystem::path folder = commonFolder(candidates);
    const auto shared = std::make_shared<SharedReference>(reference);
    Search one = search;
    for (const Candidate& candidate : candidates) {
        throwIfStopped(stop);
        one.paths = {reference, candidate.problem.empty() ? candidate.file : reference};
        Suite pair = discover(one, stop);
        Entry& entry = suite.entries.emplace_back(std::move(pair.entries.front()));
        entry.name = wholePath(candidate.file).lexically_relative(folder);
        entry.test = candidate.file;
        entry.problem = candidate.problem;
        entry.shared = shared;
        suite.info = pair.info;
        suite.configs = pair.configs;
    }
    std::ranges::sort(suite.entries, {}, &Entry::name);
    const auto repeated = std::ranges::unique(suite.entries, {}, &Entry::name);
    suite.entries.erase(repeated.begin(), repeated.end());
    suite.info.testFolder = folder.lexically_proximate(std::filesystem::current_path());
    suite.info.skipped = std::ssize(suite.skipped);
    return suite;
}

} // namespace deltascope::core
