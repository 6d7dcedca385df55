#pragma once

#include "core/image/compare/page_comparer.h"
#include "core/image/explain/renders.h"
#include "core/model/comparer.h"

#include <deque>

namespace deltascope::core {

/// Keeps a pair resident on one back end, and compares it under any options. What a change of
/// options leaves valid is kept: a new tolerance repeats no upload and no comparison pass.
template <Memory M>
class ImageComparer final : public Comparer {
public:
    /// Uploads the pair, or on the host shares it.
    explicit ImageComparer(AlignedPair aligned);

    /// Reads the mask file when its path changes. Options::alsoAccept must be pair().accepted.
    [[nodiscard]] PairResult compare(const Options& options, const std::stop_token& stop) override;
    void explain(PairResult& result, const Extras& extras, const Trial& passes,
                 const std::stop_token& stop) override;
    [[nodiscard]] GroupResult compareGroup(std::size_t number, const Options& group,
                                           std::span<const Options> shiftedWith,
                                           const std::stop_token& stop) override;
    void joinGroups(std::size_t leading) override;

    /// Says that the Options::maskPixels given last have changed in place within `area`. The next
    /// compare() measures anew, and uploads only the areas named since the one before.
    void maskPixelsChanged(Rect area) { m_mask.markChanged(area); }
    /// Does the upload that the first compare() with these Options::maskPixels would do.
    void uploadMask(const std::shared_ptr<const Mask>& pixels) { m_mask.upload(m_context, pixels); }

    /// The mask, regions of interest and ignored boxes of the latest comparison as one mask over
    /// the page's overlap. Empty if there were none.
    [[nodiscard]] kernels::MaskView<M> mask(std::size_t page) const
    {
        // After a failed compare() a page's mask may be gone.
        return m_measured ? m_pages.at(page).mask() : kernels::MaskView<M>{};
    }
    /// What the latest comparison made of each pixel of the page's overlap.
    [[nodiscard]] kernels::View<const kernels::PixelState, M> states(std::size_t page)
    {
        return m_pages.at(page).states();
    }
    /// The latest comparison of a page, in host memory. On the device it costs a download.
    [[nodiscard]] const EvidenceOf& evidenceOf() const { return m_evidenceOf; }

    /// Where the work that fills mask() and states() is queued.
    [[nodiscard]] kernels::Context<M>& context() { return m_context; }

    /// The pair and its layers may be read from any thread.
    [[nodiscard]] const AlignedPair& pair() const { return m_pair; }
    [[nodiscard]] const ResidentLayer<M>& layer(std::size_t page, std::size_t layer) const
    {
        return m_pages.at(page).layer(layer);
    }

private:
    /// What one comparison, or several groups together, have left for explain().
    struct Findings {
        std::vector<Options> groups;
        std::set<std::size_t> unequalPages{};
        std::map<std::size_t, std::vector<Region>> regions{}; ///< By page, once they are known.
        std::optional<std::vector<Change>> changes{};
        std::optional<std::optional<Diagnosis>> diagnosis{}; ///< Set once it has been looked for.
        std::map<std::size_t, std::optional<NoiseAnalysis>> noise{}; ///< By page, likewise.
    };

    void measure(const Options& options, const std::stop_token& stop);
    /// For each page, the other channels in which a shifted pixel must match.
    using ShiftRules = std::vector<std::vector<LayerRules>>;
    [[nodiscard]] PairResult compareWith(const Options& options, const ShiftRules& shiftedWith,
                                         const std::stop_token& stop);
    void addPage(std::size_t index, const ShiftRules& shiftedWith, PairResult& result,
                 const std::stop_token& stop);
    void addMetric(const Metric& metric, PairResult& result, const std::stop_token& stop);
    void addNorms(const PairResult& result, ImageDetails& details);
    const std::vector<Region>& pixelRegionsOf(const PairResult& result, std::size_t page);
    /// Those, or for a noisy render the blocks that are biased.
    std::vector<Region> regionsOf(const PairResult& result, const std::stop_token& stop);
    const std::vector<Change>& changesOf(const PairResult& result, const std::stop_token& stop);
    const std::optional<Diagnosis>& diagnosisOf(const PairResult& result,
                                                const std::stop_token& stop);

    [[nodiscard]] std::optional<Options>
    suggestionFor(const PairResult& result, const Trial& passes, const std::stop_token& stop);
    /// Null if the page shows no sign of noise, and no limit on bias asks for it.
    const NoiseAnalysis* noiseOf(std::size_t page, const PairResult& result);

    kernels::Context<M> m_context;
    const AlignedPair m_pair;
    std::deque<PageComparer<M>> m_pages;
    const EvidenceOf m_evidenceOf = [this](std::size_t page) -> auto& {
        return m_pages[page].evidence();
    };
    ResidentMask<M> m_mask;
    std::optional<Options> m_measured; ///< What the pages' figures are for.
    Options m_whole;                   ///< Of the latest compare(), which also precedes the groups.
    Findings m_latest;
    Findings m_kept;
};

} // namespace deltascope::core
