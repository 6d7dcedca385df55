#include "core/suite/decisions.h"

#include "core/base/error.h"
#include "core/report/json_value.h"

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

constexpr int decisionsFormat = 1;
constexpr std::size_t hashDigits = 32;

/// The two hashes, padded where a file is absent, and then the name.
std::string keyOf(std::string reference, std::string test, const std::string& name)
{
    reference.resize(hashDigits, ' ');
    test.resize(hashDigits, ' ');
    // Through JSON's spelling, which a name that is not UTF-8 has when it is read back.
    return reference + test + jsonText(name);
}

std::map<std::string, Review> readReviews(const fs::path& file)
{
    std::map<std::string, Review> reviews;
    if (std::error_code absent; !exists(file, absent))
        return reviews;
    readJsonFile(file, decisionsFormat, "list of decisions", [&](const ParsedJson& json) {
        for (const ParsedJson& entry : json.at("decisions"))
            reviews[keyOf(entry.at("reference_hash"), entry.at("test_hash"), entry.at("name"))] =
                reviewOf(entry);
    });
    return reviews;
}

/// One decision a line, for the sake of diff and grep.
std::string textOf(const std::map<std::string, Review>& reviews)
{
    std::string lines;
    for (const auto& [key, review] : reviews) {
        const auto hashAt = [&whole = key](std::size_t start) {
            return whole[start] == ' ' ? "" : whole.substr(start, hashDigits);
        };
        Json entry;
        entry["name"] = ParsedJson::parse(key.substr(2 * hashDigits)).get<std::string>();
        entry["reference_hash"] = hashAt(0);
        entry["test_hash"] = hashAt(hashDigits);
        addReview(review, entry);
        lines += (lines.empty() ? "" : ",\n") + jsonText(entry);
    }
    return "{\"format\": " + std::to_string(decisionsFormat) + ", \"decisions\": [\n" + lines +
           "\n]}\n";
}

} // namespace

Decisions::Decisions(const fs::path& folder)
    : m_file(decisionsFile(folder)), m_reviews(readReviews(m_file))
{
}

void Decisions::recall(PairResult& result) const
{
    if (m_reviews.empty())
        return;
    const auto found = m_reviews.find(keyOf(result.referenceHash, result.testHash, result.name));
    if (found != m_reviews.end())
        result.review = found->second;
}

void Decisions::record(std::span<const PairResult> results)
{
    const FolderLock lock(makeStateFolder(m_file.parent_path().parent_path()));
    std::map<std::string, Review> reviews = readReviews(m_file);
    for (const PairResult& result : results) {
        const std::string key = keyOf(result.referenceHash, result.testHash, result.name);
        if (result.review == Review{})
            reviews.erase(key);
        else
            reviews[key] = result.review;
    }
    writeFile(m_file, textOf(reviews), Flush::ToDisk);
    m_reviews = std::move(reviews);
}

std::filesystem::path makeStateFolder(const std::filesystem::path& references)
{
    std::error_code absent;
    if (!is_directory(references / ".", absent))
        throw Error(references.string(), "the folder of the references is not on this machine",
                    "Put the result beside the folders that it describes");
    std::filesystem::path folder = references / stateFolderName;
    if (!exists(folder / ".gitignore", absent))
        writeFile(folder / ".gitignore", "*\n");
    return folder;
}

void removeFile(const std::filesystem::path& path)
{
    std::error_code error;
    if (remove(path, error); error)
        throw Error(path.string(), "cannot be removed: " + error.message(),
                    "Check its folder's permissions");
}

} // namespace deltascope::core
