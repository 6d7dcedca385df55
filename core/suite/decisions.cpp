#include "core/suite/decisions.h"

#include "core/base/error.h"
#include "core/model/git.h"
#include "core/model/input.h"
#include "core/report/json_value.h"
#include "core/suite/frameworks/playwright_run.h"
#include "core/suite/state_folder.h"

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

/// Format 1 has neither who decided and when, nor what an approval replaced.
constexpr int decisionsFormat = 2;

Reviews reviewsIn(const fs::path& stateFolder)
{
    std::error_code absent;
    return exists(decisionsFile(stateFolder), absent) ? readReviews(decisionsFile(stateFolder))
                                                      : Reviews();
}

/// One decision a line, for the sake of diff and grep.
void writeReviews(const fs::path& stateFolder, const Reviews& reviews)
{
    std::string lines;
    for (const auto& [key, review] : reviews) {
        Json entry{
            {"name", key.name}, {"reference_hash", key.referenceHash}, {"test_hash", key.testHash}};
        addReview(review, entry);
        lines += (lines.empty() ? "" : ",\n") + jsonText(entry);
    }
    writeFile(decisionsFile(stateFolder),
              "{\"format\": " + std::to_string(decisionsFormat) + ", \"decisions\": [\n" + lines +
                  "\n]}\n",
              Flush::ToDisk);
}

} // namespace

DecisionKey decisionKeyOf(const PairResult& result)
{
    return {result.referenceHash, result.testHash, ParsedJson::parse(jsonText(result.name))};
}

Reviews readReviews(const fs::path& file)
{
    Reviews reviews;
    readJsonFile(file, decisionsFormat, "list of decisions", [&](const ParsedJson& json) {
        for (const ParsedJson& entry : json.at("decisions")) {
            const DecisionKey key{entry.at("reference_hash"), entry.at("test_hash"),
                                  entry.at("name")};
            if (Review review = reviewOf(entry); !review.isEmpty())
                reviews[key] = std::move(review);
        }
    });
    return reviews;
}

Decisions::Decisions(RunInfo run)
    : m_run(std::move(run)), m_reviews(reviewsIn(findStateFolder(m_run)))
{
}

void Decisions::recall(PairResult& result) const
{
    if (m_reviews.empty())
        return;
    const auto found = m_reviews.find(decisionKeyOf(result));
    if (found == m_reviews.end())
        return;
    result.review = found->second;
    // Someone has put the old reference back, so the change is open again.
    const bool isCopy =
        result.baseline.empty() && pathWithin(m_run.referenceFolder, result.reference);
    if (result.review.decision == Decision::Approved && result.verdict == Verdict::Fail &&
        !isCopy && hashOfFile(result.reference) == result.referenceHash)
        result.review = {Decision::Undecided, result.review.comment};
}

void Decisions::record(std::span<const PairResult> results)
{
    const fs::path folder = makeStateFolder(m_run);
    const FolderLock lock(folder);
    Reviews reviews = reviewsIn(folder);
    for (const PairResult& result : results) {
        if (result.review.isEmpty())
            reviews.erase(decisionKeyOf(result));
        else
            reviews[decisionKeyOf(result)] = result.review;
    }
    writeReviews(folder, reviews);
    m_reviews = std::move(reviews);
}

void copyDecisions(const fs::path& from, const fs::path& to)
{
    const FolderLock lock(to);
    Reviews reviews = reviewsIn(to);
    const Reviews earlier = reviewsIn(from);
    reviews.insert(earlier.begin(), earlier.end());
    // The release had a pair for each of Playwright's retries. Rejecting one rejects the shot.
    for (const auto& [key, review] : earlier) {
        if (review.decision == Decision::Rejected)
            reviews.emplace(DecisionKey{key.referenceHash, key.testHash, withoutRetry(key.name)},
                            review);
    }
    writeReviews(to, reviews);
}

std::string usualReviewer(const fs::path& folder)
{
    const char* account = std::getenv("USER");
    const std::string name = git().userName(folder / ".");
    return name.empty() && account ? account : name;
}

Review decidedNow(Decision decision, std::string comment, std::string reviewer)
{
    return {decision, std::move(comment), std::move(reviewer), timestamp()};
}

} // namespace deltascope::core
