#pragma once

#include "core/model/result.h"
#include "core/report/report.h"

/// What reports say, as plain text, so that all formats say the same.
namespace deltascope::core {

/// Valid UTF-8 with no control characters but line feeds, which any format can hold once escaped.
[[nodiscard]] std::string readable(std::string_view text);

struct Fact {
    std::string label;
    std::string value;
};

/// The first row is the header. Empty if there is nothing to list.
using Table = std::vector<std::vector<std::string>>;

/// "3 of 200 pairs did not pass".
[[nodiscard]] std::string outcomeText(std::span<const PairResult> results);
/// "2 fail, 1 new, 197 pass".
[[nodiscard]] std::string verdictCounts(std::span<const PairResult> results);
/// "1 approved, 2 undecided", of those that need a decision or have one. Empty before any review.
[[nodiscard]] std::string decisionCounts(std::span<const PairResult> results);
/// The folders, the time, the version, the back end and so on.
[[nodiscard]] std::vector<Fact> runFacts(std::span<const PairResult> results, const RunInfo& info);

/// "a.png, b.png and 3 more".
[[nodiscard]] std::string namesText(std::span<const std::string> names, std::size_t most);
/// The notes of the pairs that passed, each once, with the names of its pairs as the label. After
/// the first `most`, one fact counts the rest.
[[nodiscard]] std::vector<Fact> passingNotes(std::span<const PairResult> results, std::size_t most);

/// Whether it did not pass, or someone has reviewed it.
[[nodiscard]] inline bool isFinding(const PairResult& result)
{
    return result.verdict != Verdict::Pass || !result.review.isEmpty();
}
/// What alone lets a pair of unequal files pass: "a tolerance", "a mask" or "a retry". Empty for
/// any other pair.
[[nodiscard]] std::string_view excuseOf(const PairResult& result);
/// "Approved by Ann on 2026-03-14 at 09:30 UTC". Empty while it is undecided.
[[nodiscard]] std::string decisionText(const Review& review);
/// That the retries differ from each other, where, and what can be done about it.
[[nodiscard]] std::string unsteadyText(const PairResult& result);

/// A pair in a line: its reasons, or why it passes.
[[nodiscard]] std::string gistOf(const PairResult& result);

/// For a row of a list: what changed, if that is known and is all that there is to the verdict.
/// Otherwise the gist.
[[nodiscard]] std::string headlineOf(const PairResult& result);
/// As arguments for the command line. Empty for an exact comparison.
[[nodiscard]] std::string optionsText(const Options& options);
/// Each file with its hash, and the options.
[[nodiscard]] std::vector<Fact> fileFacts(const PairResult& result);
/// The headline figures. Empty for a pair that was not compared.
[[nodiscard]] std::vector<Fact> figureFacts(const PairResult& result);
/// Name, largest error, its place, relative norm, mean, RMS, and PSNR or a signal's differing rows.
[[nodiscard]] std::vector<std::string> channelCells(const PairResult& result,
                                                    const ChannelResult& channel);
/// Signal, from, to, rows and largest error.
[[nodiscard]] std::vector<std::string> intervalCells(const PairResult& result,
                                                     const Interval& interval);
/// Of many channels or signals, only the `most` worst.
[[nodiscard]] Table channelTableOf(const PairResult& result, std::size_t most);
/// A change as a sentence, with its page if there are several.
[[nodiscard]] std::string changeText(const PairResult& result, const Change& change);
/// An image's changes or its regions, or a trace's intervals: the first `most`.
[[nodiscard]] Table placeTableOf(const PairResult& result, std::size_t most);
/// The first `most` header attributes that differ, with long values cut short.
[[nodiscard]] Table metadataTableOf(const PairResult& result, std::size_t most);
/// The same as sentences: "owner is Ann in the reference and absent in the test."
[[nodiscard]] std::vector<std::string> metadataLines(const PairResult& result, std::size_t most);
/// For one of the pictures after the first.
[[nodiscard]] std::string cropCaption(const PairResult& result, const Pictures& crop);
/// How pictures differ from the files: "layer Z, tone-mapped, reduced to 800x600". May be empty.
[[nodiscard]] std::string picturesCaveat(const Pictures& pictures);

/// Errors, then failures by the share that differs, then missing, new, flaky and passing pairs.
/// Names break ties.
[[nodiscard]] bool isWorse(const PairResult& first, const PairResult& second);

[[nodiscard]] std::vector<const PairResult*> worstFirst(std::span<const PairResult> results);

/// Equal for failing pairs with the same change, such as one logo on many pages, wherever on the
/// page it lies. Empty for other verdicts. It needs Extra::Regions, and survives the result JSON.
[[nodiscard]] std::string changeSignature(const PairResult& result);

} // namespace deltascope::core
