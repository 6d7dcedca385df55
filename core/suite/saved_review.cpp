#include "core/suite/saved_review.h"

#include "core/base/dates.h"
#include "core/base/error.h"
#include "core/model/input.h"
#include "core/suite/decisions.h"

namespace deltascope::core {

namespace {

constexpr Index largestDecisionsFile = Index{32} << 20;
constexpr std::size_t longestComment = 10'000;
constexpr std::size_t longestReviewer = 200;

/// Throws Error unless the decision can be taken for this pair, which may be null.
void checkSaved(const DecisionKey& key, const Review& review, const PairResult* pair,
                bool testsAreAbsent)
{
    const std::string name = key.name.substr(0, 500);
    if (!pair)
        throw Error(name, "this run has no such pair",
                    "Give the folders or the result that the report was made from");
    if (pair->referenceHash != key.referenceHash || pair->testHash != key.testHash)
        throw Error(name,
                    "its files have changed since the report was made, so the decision is stale",
                    "Review it in a new report");
    if (review.comment.size() > longestComment || review.reviewer.size() > longestReviewer)
        throw Error(name, "its comment or its reviewer's name is too long",
                    "Keep them within " + countText(longestComment) + " and " +
                        countText(longestReviewer, "byte"));
    if (review.decision == Decision::Approved && pair->verdict == Verdict::Missing &&
        testsAreAbsent)
        throw Error(name,
                    "no reference has its test file, so approving would only remove references",
                    "Run the tests first");
    if (review.decision != Decision::Approved && pair->review.decision == Decision::Approved)
        throw Error(name, "it has been approved meanwhile", "Undo that approval first");
}

} // namespace

bool isDecisionsFile(const std::filesystem::path& file)
{
    const std::string start = startOfFile(file, 100).value_or("");
    return start.find("\"format\"") != std::string::npos &&
           start.find("\"decisions\"") != std::string::npos;
}

SavedReview readSavedReview(const std::filesystem::path& file, std::span<const PairResult> pairs)
{
    if (std::error_code absent;
        is_regular_file(file, absent) && file_size(file, absent) > largestDecisionsFile)
        throw Error(file.string(), "it is larger than the 32 MiB that a list of decisions may take",
                    "Name the file that the report saved");
    std::map<std::string, const PairResult*> byName;
    for (const PairResult& pair : pairs)
        byName[decisionKeyOf(pair).name] = &pair;
    const bool testsAreAbsent = lacksAllTests(pairs);
    SavedReview saved;
    for (const auto& [key, review] : readReviews(file)) {
        const PairResult* pair = byName.contains(key.name) ? byName.at(key.name) : nullptr;
        // The same file may well be applied twice.
        const bool isDone =
            pair ? pair->testHash == key.testHash && (pair->referenceHash == key.testHash ||
                                                      pair->review.decision == Decision::Approved)
                 : false;
        if (review.decision == Decision::Approved && isDone && !key.testHash.empty())
            continue;
        try {
            checkSaved(key, review, pair, testsAreAbsent);
        } catch (const Error& error) {
            saved.refused.push_back({key.name, error.what()});
            continue;
        }
        PairResult& chosen =
            (review.decision == Decision::Approved ? saved.approved : saved.annotated)
                .emplace_back(*pair);
        // A comment alone does not take back someone else's rejection.
        if (review.decision == Decision::Undecided)
            chosen.review.comment = review.comment;
        else
            chosen.review = {review.decision, review.comment, review.reviewer,
                             review.time.size() < 30 && parseDate(review.time) ? review.time
                                                                               : timestamp()};
    }
    return saved;
}

} // namespace deltascope::core
