#pragma once

#include "core/base/file.h"
#include "core/model/result.h"

#include <filesystem>
#include <map>

namespace deltascope::core {

/// Beside the references, the folder that holds decisions and what undoing needs.
inline constexpr std::string_view stateFolderName = ".deltascope";

/// The reviews of one folder of references. Each is tied to a pair's name and to the hashes of both
/// files, so a pair whose files have changed is undecided again. Any number of processes and
/// objects may share the folder; one object is for one thread at a time.
class Decisions {
public:
    /// Reads what has been decided. `folder` is RunInfo::referenceFolder. Throws Error.
    explicit Decisions(const std::filesystem::path& folder);

    /// Sets PairResult::review, if anything is stored for the pair.
    void recall(PairResult& result) const;

    /// Stores each result's `review`, on disk before it returns. Throws Error.
    void record(std::span<const PairResult> results);

private:
    std::filesystem::path m_file;
    std::map<std::string, Review> m_reviews;
};

[[nodiscard]] inline std::filesystem::path decisionsFile(const std::filesystem::path& references)
{
    return references / stateFolderName / "decisions.json";
}

/// Creates, if need be, the folder for decisions and undoing beside the references. Throws Error.
[[nodiscard]] std::filesystem::path makeStateFolder(const std::filesystem::path& references);

/// A file that is absent is no fault. Throws Error.
void removeFile(const std::filesystem::path& path);

} // namespace deltascope::core
