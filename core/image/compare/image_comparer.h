#pragma once

#include "core/image/compare/aligned_pair.h"
#include "core/model/comparer.h"
#include "deltascope/kernels/pixel_state.h"

namespace deltascope::core {

/// A layer's samples on one back end, in the sizes of Layer's members.
template <Memory M>
struct ResidentLayer {
    kernels::AnyView<M> reference;
    kernels::AnyView<M> test;
    std::optional<kernels::AnyView<M>> nearest;

    /// For a metric over the overlap, measured from the nearest accepted values if there are any.
    [[nodiscard]] MetricInput<M> metricInput(kernels::Context<M>& context,
                                             kernels::MaskView<M> mask,
                                             kernels::ChannelSet channels, double white,
                                             const Options& options) const
    {
        const auto box = [](auto view) { return rectOf(view.size()); };
        const Rect overlap = intersection(std::visit(box, reference), std::visit(box, test));
        const auto cut = [&](auto view) { return kernels::AnyView<M>(view.region(overlap)); };
        return {context,
                std::visit(cut, nearest.value_or(reference)),
                std::visit(cut, test),
                mask,
                channels,
                white,
                options};
    }
};

/// Keeps a pair resident on one back end, and compares it under any options. What a change of
/// options leaves valid is kept: a new tolerance repeats no upload and no comparison pass.
template <Memory M>
class ImageComparer final : public Comparer {
public:
    /// Uploads the pair, or on the host shares it.
    explicit ImageComparer(AlignedPair pair);
    ~ImageComparer() override;

    /// Reads the mask file when its path changes. Options::alsoAccept must be pair().accepted.
    [[nodiscard]] PairResult compare(const Options& options, const std::stop_token& stop) override;
    void explain(PairResult& result, const Extras& extras, const Trial& passes,
                 const std::stop_token& stop) override;
    void keepGroup(std::size_t number) override;
    void joinGroups(std::size_t leading) override;

    /// Says that the Options::maskPixels given last have changed in place within `area`. The next
    /// compare() measures anew, and uploads only the areas named since the one before.
    void maskPixelsChanged(Rect area);

    /// The mask, regions of interest and ignored boxes of the latest comparison as one mask over
    /// the page's overlap. Empty if there were none.
    [[nodiscard]] kernels::MaskView<M> mask(std::size_t page) const;
    /// What the latest comparison made of each pixel of the page's overlap.
    [[nodiscard]] kernels::View<const kernels::PixelState, M> states(std::size_t page);
    /// The work that fills those two is queued here.
    [[nodiscard]] kernels::Context<M>& context();

    /// These two may be read from any thread.
    [[nodiscard]] const AlignedPair& pair() const;
    [[nodiscard]] const ResidentLayer<M>& layer(std::size_t page, std::size_t layer) const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace deltascope::core
