#pragma once

#include "core/image/explain/evidence.h"
#include "core/model/result.h"

/// The pictures of a report, chosen and packed to take about as many bytes as it can spare.
namespace deltascope::core {

struct PictureSubject {
    const AlignedPair& pair;
    EvidenceOf evidenceOf;
    double maxError = 0; ///< The reported error at the top of the colour scale.
};

/// An overview of `page`, then crops of the first regions at full resolution. Where room is short
/// the later crops go, and the overview becomes JPEG and then smaller. Throws Cancelled.
[[nodiscard]] std::vector<Pictures> picturesOf(const PictureSubject& subject, std::size_t page,
                                               std::span<const Region> regions, Index bytes,
                                               const std::stop_token& stop);

/// An overview of the first page of an image that is paired with itself, stored as `side`.
[[nodiscard]] Pictures lonePicture(const AlignedPair& pair, std::string Pictures::* side,
                                   Index bytes);

} // namespace deltascope::core
