#include "core/suite/staleness.h"

#include "core/base/error.h"
#include "core/engine/kinds.h"
#include "core/model/input.h"
#include "core/suite/frameworks/frameworks.h"
#include "core/suite/listing.h"
#include "core/suite/output_guard.h"

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

/// A broken link counts.
bool isThere(const fs::path& path)
{
    std::error_code absent;
    return exists(symlink_status(path, absent));
}

/// Where the test file of a missing pair is now. Empty if it is still absent.
fs::path appearedTest(const PairResult& result, const RunInfo& run)
{
    if (run.testFolder != run.referenceFolder || !run.since.empty())
        return isThere(run.testFolder / result.name) ? run.testFolder / result.name : "";
    // In a framework's layout, a reference that is known by its name has its test beside it.
    const fs::path reference = result.reference;
    const fs::path folder = reference.parent_path();
    Listing neighbours;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / ".", absent))
        neighbours.emplace(entry.path().filename(), "");
    for (const Match& match : Frameworks(folder).pairByName(neighbours)) {
        if (match.reference == reference.filename() && neighbours.contains(match.test))
            return folder / match.test;
    }
    return {};
}

/// Whether any file of this side of the pairs is on the disk.
bool isAtHand(const RunResult& run, std::string PairResult::* side)
{
    return std::ranges::any_of(run.pairs,
                               [&](const PairResult& pair) { return isThere(pair.*side); });
}

bool isLfsPointer(const fs::path& file)
{
    return startOfFile(file, std::ssize(lfsPointerStart)) == lfsPointerStart;
}

} // namespace

void requireStillMissing(const PairResult& result, const RunInfo& run)
{
    if (const fs::path test = appearedTest(result, run); !test.empty())
        throw Error(test.string(), "it has appeared since the comparison, so its reference stays",
                    "Compare and review the pair again");
    fs::path folder = run.testFolder;
    for (const fs::path& part : fs::path(result.name)) {
        std::error_code error;
        const fs::directory_iterator content(folder, error);
        if (!error)
            std::ignore = status(folder / ".", error);
        if (error && error != std::errc::not_a_directory && isThere(folder))
            throw Error(folder.string(), "this folder cannot be read: " + error.message(),
                        "Mend it, and compare again before removing references");
        folder /= part;
    }
}

void requireCurrent(const RunResult& shard, const fs::path& file)
{
    const auto refuse = [&](const std::string& path, const std::string& change) {
        throw Error(file.string(), "it was made before " + path + ' ' + change,
                    "Run that shard again");
    };
    const bool hasTests = isAtHand(shard, &PairResult::test);
    const bool hasReferences = isAtHand(shard, &PairResult::reference);
    for (const PairResult& pair : shard.pairs) {
        if (hasTests && !pair.testHash.empty() && hashOfFile(pair.test) != pair.testHash)
            refuse(pair.test, isThere(pair.test) ? "changed" : "was removed");
        if (pair.verdict == Verdict::Missing) {
            if (const fs::path test = appearedTest(pair, shard.info); !test.empty())
                refuse(test, "appeared");
        }
        const std::string& reference = pair.reference.empty() ? pair.baseline : pair.reference;
        const std::string now = hasReferences ? hashOfFile(reference) : pair.referenceHash;
        if (now != pair.referenceHash && now != pair.testHash && pair.verdict != Verdict::Error &&
            !isLfsPointer(reference))
            refuse(reference, now.empty() ? "was removed" : "changed");
    }
}

void requireEveryTest(const RunResult& whole)
{
    const RunInfo& run = whole.info;
    // Beside two named files, and in a framework's layout, many files are in no pair.
    if (whole.pairs.size() == 1 || run.testFolder == run.referenceFolder ||
        !isAtHand(whole, &PairResult::test))
        return;
    Listing files = listFiles(run.testFolder, {&run.referenceFolder, 1}, {}, {});
    for (const PairResult& pair : whole.pairs)
        files.erase(pair.name);
    for (const auto& [name, problem] : files) {
        const fs::path file = run.testFolder / name;
        if (!isByProductOfFramework(name) && apparentKind(file) && !isEarlierOutput(file))
            throw Error(file.string(), "it has appeared since the shards were made",
                        "Run every shard again");
    }
}

} // namespace deltascope::core
