#pragma once

#include "core/compare/aligned_pair.h"
#include "core/compare/result.h"
#include "deltascope/kernels/pixel_state.h"

#include <stop_token>

namespace deltascope::core {

/// A layer's samples on one back end, in the sizes of Layer's members.
template <Memory M>
struct ResidentLayer {
    kernels::AnyView<M> reference;
    kernels::AnyView<M> test;
    std::optional<kernels::AnyView<M>> nearest;
};

/// Keeps a pair resident on one back end, and compares it under any options. What a change of
/// options leaves valid is kept: a new tolerance repeats no upload and no comparison pass.
///
/// One thread at a time. Besides the exceptions named, every call may throw kernels::CudaError.
template <Memory M>
class ImageComparer {
public:
    /// Uploads the pair, or on the host shares it. The context must outlive the comparer.
    ImageComparer(kernels::Context<M>& context, AlignedPair pair);
    ~ImageComparer();
    ImageComparer(const ImageComparer&) = delete;
    ImageComparer& operator=(const ImageComparer&) = delete;

    /// The verdict and the figures. Reads the mask file when its path changes. When alsoAccept
    /// differs from pair().accepted, reads those files and replaces pair() and every view.
    /// Throws Error if the options do not fit the pair, and Cancelled; both leave it usable.
    [[nodiscard]] PairResult compare(const Options& options, const std::stop_token& stop = {});

    /// Says that the Options::maskPixels given last have changed in place within `area`. The next
    /// compare() measures anew, and uploads only the areas named since the one before.
    void maskPixelsChanged(Rect area);

    /// Adds one costly part to `result`, which must come from the latest compare(). Does nothing
    /// where there is nothing to say, as with the regions of equal images. Throws Cancelled.
    void add(Extra extra, PairResult& result, const std::stop_token& stop = {});

    /// Extra::Pictures in about `bytes`, for a report that other pairs share.
    void addPictures(Index bytes, PairResult& result, const std::stop_token& stop = {});

    /// The latest comparison of a page at full size, as a PNG file: differing pixels by their
    /// error and excused ones in blue, over the faded reference.
    [[nodiscard]] std::string differencePng(std::size_t page);

    /// These two may be read from any thread, as long as no compare() changes alsoAccept.
    [[nodiscard]] const AlignedPair& pair() const;
    [[nodiscard]] const ResidentLayer<M>& layer(std::size_t page, std::size_t layer) const;

    /// The mask, regions of interest and ignored boxes of the latest compare() as one mask over the
    /// page's overlap. Empty if there were none.
    [[nodiscard]] kernels::MaskView<M> mask(std::size_t page) const;

    /// What the latest compare() made of each pixel of the page's overlap.
    [[nodiscard]] kernels::View<const kernels::PixelState, M> states(std::size_t page);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace deltascope::core
