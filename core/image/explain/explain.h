#pragma once

#include "core/image/explain/evidence.h"
#include "core/model/result.h"

namespace deltascope::core {

/// The first explanation that holds for every compared pixel, if any does. `unequalPages` are
/// those with a pixel that is not Same. Throws Cancelled.
[[nodiscard]] std::optional<Diagnosis> diagnose(const AlignedPair& pair, const PairResult& result,
                                                std::span<const Change> changes,
                                                const std::set<std::size_t>& unequalPages,
                                                const EvidenceOf& evidenceOf,
                                                const std::stop_token& stop);

inline constexpr std::size_t maxRegionsPerPage = 50;

/// Disjoint boxes that hold every differing pixel of a page, the worst first. The more scattered
/// the pixels are, the wider the gaps that a box bridges.
[[nodiscard]] std::vector<Region> regionsOn(const Evidence& evidence, std::size_t page);

void sortWorstFirst(std::vector<Region>& regions);

/// Takes a stretch of pixels in one row, and its largest error.
using StretchTaker = std::function<void(Rect stretch, double error)>;

/// Gathers the stretches that `find(band, take)` gives for each band of the boxes of `area` into at
/// most maxRegionsPerPage disjoint regions. Bands are searched in parallel.
[[nodiscard]] std::vector<Region>
gatherRegions(std::span<const Rect> area, Size image,
              const std::function<void(Rect band, const StretchTaker& take)>& find);

/// The failed result's options with a rule added that names the diagnosed cause, if it then passes.
/// `passes` compares the pair anew.
[[nodiscard]] std::optional<Options> suggest(const AlignedPair& pair, const PairResult& result,
                                             std::span<const Change> changes,
                                             const std::optional<Diagnosis>& diagnosis,
                                             const std::function<bool(const Options&)>& passes);

struct PictureSubject {
    const AlignedPair& pair;
    EvidenceOf evidenceOf;
    double maxError = 0; ///< The reported error at the top of the colour scale.
    std::span<const Change> changes;
};

/// An overview of `page`, then crops of the gravest changes or the first regions. Where room is
/// short the later crops go, and the overview becomes JPEG and then smaller. Throws Cancelled.
[[nodiscard]] std::vector<Pictures> picturesOf(const PictureSubject& subject, std::size_t page,
                                               std::span<const Region> regions, Index bytes,
                                               const std::stop_token& stop);

/// An overview of the first page of an image that is paired with itself, stored as `side`.
[[nodiscard]] Pictures lonePicture(const AlignedPair& pair, std::string Pictures::* side,
                                   Index bytes);

} // namespace deltascope::core
