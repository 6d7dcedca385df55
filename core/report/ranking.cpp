#include "core/report/wording.h"

#include "core/base/text.h"
#include "core/model/input.h"

#include <numeric>

#include <fmt/core.h>

namespace deltascope::core {

namespace {

bool sizesDiffer(const PairResult& result)
{
    return result.kind == PairKind::Image &&
           std::ranges::any_of(result.pages, [](const PageSummary& page) {
               return page.referenceSize != page.testSize;
           });
}

/// How much of a pair has changed. Where a large part of an image has, as with noise, the count
/// says little: all such pairs tie, unless a bias is proven, and their largest errors decide.
double extentOf(const PairResult& result)
{
    constexpr double largePart = 0.1;
    const double share =
        static_cast<double>(result.differing) / std::max<Index>(1, result.compared);
    if (result.kind != PairKind::Image)
        return share;
    const auto block = result.metrics.find("bias_block");
    const bool biased = result.diagnosis && result.diagnosis->kind == Diagnosis::Kind::Bias &&
                        block != result.metrics.end();
    return std::min(share, largePart) + (biased ? block->second : 0);
}

/// Noise and rounding matter less than any other change, however many pixels they touch.
int concernOf(const PairResult& result)
{
    using enum Diagnosis::Kind;
    constexpr std::array mildestFirst{Noise, Rounding, Noisier};
    if (!result.diagnosis || result.kind != PairKind::Image)
        return mildestFirst.size();
    return static_cast<int>(std::ranges::find(mildestFirst, result.diagnosis->kind) -
                            mildestFirst.begin());
}

auto severityOf(const PairResult& result)
{
    using enum Verdict;
    constexpr std::array mildestFirst{Pass, New, Missing, Fail, Error};
    const bool isNotable = result.verdict == Pass && (isApprovedChange(result) || result.flaky);
    return std::tuple(result.verdict != Pass, !result.flaky || result.verdict == Pass,
                      std::ranges::find(mildestFirst, result.verdict) - mildestFirst.begin(),
                      isNotable, result.nonFinite > 0, concernOf(result), extentOf(result),
                      sizesDiffer(result), result.relativeInfNorm);
}

/// Words that are the same for the same change, wherever it lies. Nothing if only the figures can
/// tell.
std::optional<std::string> whatChanged(const PairResult& result)
{
    using enum Diagnosis::Kind;
    // Reasons name faults that no pixel shows. Their figures depend on the rest of the picture.
    std::string text = joined(result.reasons);
    std::erase_if(text, [](unsigned char letter) { return std::isalpha(letter) == 0; });

    // These are proven for every pixel of a picture, so nothing else can have changed.
    constexpr std::array whole{Offset, Gain, ChannelsSwapped, Flipped};
    if (result.kind == PairKind::Image && result.diagnosis &&
        std::ranges::count(whole, result.diagnosis->kind) > 0)
        return text + result.diagnosis->sentence;

    std::multiset<std::string> prints;
    for (const Change& change : result.image().changes) {
        // How many pieces a move has depends on what lies around it.
        const bool isRepeat = change.pushed && prints.contains(change.fingerprint);
        if (!change.fingerprint.empty() && !isRepeat)
            prints.insert(change.fingerprint);
    }
    if (prints.empty() || prints.contains(unknownFingerprint))
        return std::nullopt;
    return std::accumulate(prints.begin(), prints.end(), text);
}

} // namespace

bool isWorse(const PairResult& first, const PairResult& second)
{
    const auto order = severityOf(first) <=> severityOf(second);
    return order == 0 ? first.name < second.name : order > 0;
}

std::vector<const PairResult*> worstFirst(std::span<const PairResult> results)
{
    std::vector<const PairResult*> order(results.size());
    std::iota(order.begin(), order.end(), results.data());
    std::ranges::stable_sort(order, [](auto* a, auto* b) { return isWorse(*a, *b); });
    return order;
}

std::string changeSignature(const PairResult& result)
{
    if (result.verdict != Verdict::Fail || isDoubtful(result))
        return {};
    if (const std::optional<std::string> what = whatChanged(result))
        return hashOf(asBytes(*what)).substr(0, 16);
    std::string text = fmt::format("{} {}", nameOf(result.kind), result.differing);
    // With no differing sample, the reasons are all that there is to the change.
    if (result.differing == 0)
        text += joined(result.reasons);
    // Nothing is known of what other bytes mean, so only the very same files are the same change.
    if (result.kind == PairKind::FileBytes)
        text += result.testHash.empty() ? result.name : result.referenceHash + result.testHash;
    for (const PageSummary& page : result.pages)
        text += fmt::format(" {},{}", page.testSize.width - page.referenceSize.width,
                            page.testSize.height - page.referenceSize.height);
    for (const ChannelResult& channel : result.channels) {
        if (channel.maxError > 0)
            text += fmt::format(" {}={:.6g}/{:.6g}", channel.name, channel.maxError,
                                channel.meanError * result.compared);
    }
    for (const Region& region : result.image().regions)
        text += fmt::format(" {}/{}", toText(region.box.size()), region.differing);
    return hashOf(asBytes(text)).substr(0, 16);
}

} // namespace deltascope::core
