#include "core/image/explain/explain.h"

#include "core/base/machine.h"
#include "core/base/text.h"
#include "core/image/compare/verdict.h"
#include "core/image/explain/proofs.h"
#include "kernels/math/sample_error.h"

#include <fmt/core.h>

namespace deltascope::core {

namespace {

using proofs::Finding;

Finding onPage(Finding finding, const AlignedPage& page)
{
    if (finding && !page.name.empty())
        finding->sentence.insert(finding->sentence.size() - 1, fmt::format(" ({})", page.name));
    return finding;
}

Finding firstNonFinite(const Evidence& evidence, const PairResult& result, std::size_t page)
{
    Point first;
    if (evidence.allUnequal([&](Point at) {
            first = at;
            return evidence.stateAt(at) != PixelState::NonFinite;
        }))
        return std::nullopt;
    std::string fate;
    std::vector<std::string> channels;
    for (const ChannelResult& channel : result.channels) {
        if (channel.page != page)
            continue;
        const Layer& layer = evidence.page->layers[channel.layer];
        const double before = layer.expected().sample(first, channel.channel);
        const double after = layer.test.sample(first, channel.channel);
        if (kernels::math::sampleError(before, after) == 0 ||
            (std::isfinite(before) && std::isfinite(after)))
            continue;
        const bool lost = std::isfinite(after);
        const std::string own = fmt::format("{} {}", lost ? "lacks the reference's" : "has a new",
                                            std::isnan(lost ? before : after) ? "NaN" : "Inf");
        if (channels.empty() || own == fate) {
            fate = own;
            channels.push_back(channel.name);
        }
    }
    if (channels.empty())
        return std::nullopt;
    return Diagnosis{Diagnosis::Kind::NonFinite,
                     fmt::format("The test {} in {}, first at {}.", fate,
                                 channels.size() > 4 ? countText(std::ssize(channels), "channel")
                                                     : joined(channels),
                                 toText(first))};
}

Finding sizeChange(const AlignedPage& page, bool overlapIsEqual)
{

    return Diagnosis{Diagnosis::Kind::SizeChange,
                     fmt::format("The size changed from {} to {}{}.", toText(page.referenceSize),
                                 toText(page.testSize),
                                 overlapIsEqual ? ", and the overlap is unchanged" : "")};
}

/// For the first page on which content moved, or that only gained or lost rows at its end.
Finding layoutChange(const AlignedPair& pair, std::span<const Change> changes)
{
    if (changes.empty())
        return std::nullopt;
    const auto move = std::ranges::find(changes, Change::Kind::Moved, &Change::kind);
    const std::size_t page = move == changes.end() ? changes.front().page : move->page;
    const std::span onePage = changesOn(page, changes);

    // One insertion or removal of rows, and nothing else, has a kind of its own.
    const auto isCause = [](const Change& change) {
        return change.kind != Change::Kind::Moved && !change.pushed;
    };
    const auto cause = std::ranges::find_if(onePage, isCause);
    const bool spliced =
        std::ranges::count_if(changes, isCause) == 1 && cause != onePage.end() &&
        std::min(cause->reference.height, cause->test.height) == 0 &&
        std::ranges::count(withMovesJoined(changes), Change::Kind::Moved, &Change::kind) <= 1 &&
        pair.pages[page].referenceSize.width == pair.pages[page].testSize.width;
    if (!spliced && move == changes.end())
        return std::nullopt;
    using enum Diagnosis::Kind;
    const auto kind = !spliced                                ? Layout
                      : cause->kind == Change::Kind::Inserted ? RowsInserted
                                                              : RowsRemoved;
    return onPage(Diagnosis{kind, summaryOf(onePage)}, pair.pages[page]);
}

/// From the first to the last pixel of a row that is not Same.
Rect unequalPartOf(const Evidence& evidence, Index y)
{
    std::array<Evidence::PixelRun, 2> ends;
    evidence.forUnequalRuns(y, [&](const Evidence::PixelRun& run) {
        if (ends.front().states.empty())
            ends.front() = run;
        ends.back() = run;
    });
    Rect part;
    for (const Evidence::PixelRun& run : ends)
        Evidence::forUnequalIn(
            run, [&](Point at, PixelState) { part = boundingBox(part, {at.x, y, 1, 1}); });
    return part;
}

proofs::Case caseOf(const Evidence& evidence, const PairResult& result, std::size_t page)
{
    proofs::Case subject{evidence, {}, 0, result.differing + result.excused, {}};
    std::ranges::copy_if(
        result.channels, std::back_inserter(subject.changed),
        [&](const ChannelResult& channel) { return channel.page == page && channel.maxError > 0; });
    subject.compared = std::min(result.compared, evidence.size().area());

    std::vector<Rect> rows(evidence.size().height);
    parallelRows(evidence.size(), [&](Index y) { rows[y] = unequalPartOf(evidence, y); });
    for (const Rect& row : rows)
        subject.bounds = boundingBox(subject.bounds, row);
    return subject;
}

Finding firstProof(const proofs::Case& subject, const std::stop_token& stop)
{
    using namespace proofs;
    for (const auto proof : {hiddenColour, alphaOnly, offset, channelsSwapped, moved, flipped,
                             rounding, antialiasing, gain}) {
        throwIfStopped(stop);
        if (Finding finding = proof(subject))
            return finding;
    }
    return std::nullopt;
}

} // namespace

std::optional<Diagnosis> diagnose(const AlignedPair& pair, const PairResult& result,
                                  std::span<const Change> changes,
                                  const std::set<std::size_t>& unequalPages,
                                  const EvidenceOf& evidenceOf, const std::stop_token& stop)
{
    for (const std::size_t page : unequalPages) {
        if (result.nonFinite == 0)
            break;
        if (Finding finding = firstNonFinite(evidenceOf(page), result, page))
            return onPage(finding, pair.pages[page]);
    }
    Finding layout = layoutChange(pair, changes);
    for (const AlignedPage& page : pair.pages) {
        if (page.referenceSize != page.testSize)
            return layout ? layout : onPage(sizeChange(page, result.maxError == 0), page);
    }
    // The other explanations speak of the whole pair, so they need one changed page and one
    // reference.
    if (unequalPages.size() != 1 || !pair.accepted.empty() ||
        !structuralFaults(pair, result.options).empty() ||
        (layout && layout->kind != Diagnosis::Kind::Layout))
        return layout;
    const std::size_t page = *unequalPages.begin();
    const proofs::Case subject = caseOf(evidenceOf(page), result, page);
    const Finding proven = subject.changed.empty() ? std::nullopt : firstProof(subject, stop);
    return proven ? onPage(proven, pair.pages[page]) : layout;
}

} // namespace deltascope::core
