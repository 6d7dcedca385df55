#pragma once

#include "core/image/compare/masking.h"
#include "core/image/compare/resident.h"
#include "core/image/explain/evidence.h"
#include "core/model/comparer.h"
#include "core/model/result.h"
#include "deltascope/kernels/classify.h"

namespace deltascope::core {

/// ImageComparer's work on one page: its resident layers, and what the last comparison left.
template <Memory M>
class PageComparer {
public:
    /// The context and the page must outlive this object.
    PageComparer(kernels::Context<M>& context, const AlignedPage& page);

    /// The comparison pass, which depends only on the mask, the boxes and the channels.
    void measure(const ResidentMask<M>& mask, const Options& options, const std::stop_token& stop);

    /// Adds the tolerances of the channels that measure() selected.
    void addRules(const Options& options, std::vector<LayerRules>& rules) const;

    /// Applies the tolerances to what measure() found. A shifted pixel must also match under
    /// `shiftedWith`, which is for other channels.
    [[nodiscard]] kernels::StateCounts classify(const Options& options,
                                                std::span<const LayerRules> shiftedWith,
                                                const std::stop_token& stop);

    /// Of the latest comparison. On the device it costs a download.
    [[nodiscard]] std::vector<Grade> grades();

    /// Adds the latest states, mask and channels to those of the groups before.
    void keepGroup(std::size_t number);
    /// Until the next classify(), states(), mask() and evidence() are those of all kept groups.
    void joinGroups();

    /// The pixels that differ in channels which no limit on a metric covers. Call it before
    /// classify().
    [[nodiscard]] Index countUncovered(const Options& options, const std::stop_token& stop);

    /// The figures of the metric's family, for the channels that measure() selected and that it
    /// covers. None if the page is too small. `companions` are the pair's channels of interest.
    [[nodiscard]] const kernels::PerChannel<MetricValues>&
    measureMetric(const Metric& metric, std::size_t layer, const Options& options,
                  kernels::ChannelSet companions);

    /// Raises `norms` to this page's, as they are with one kind of selection lifted.
    enum class Lifted { Masking, Channels };
    void raiseNorms(Lifted lifted, std::optional<Norms>& norms);

    /// Valid until the next measure() or classify(). On the device it costs a download.
    [[nodiscard]] const Evidence& evidence();

    [[nodiscard]] const ResidentLayer<M>& layer(std::size_t index) const
    {
        return m_layers.at(index).views;
    }
    [[nodiscard]] const kernels::Figures& figures(std::size_t layer) const
    {
        return m_layers.at(layer).figures;
    }
    [[nodiscard]] kernels::ChannelSet channels(std::size_t layer) const
    {
        return m_layers.at(layer).channels;
    }
    [[nodiscard]] kernels::MaskView<M> mask() const
    {
        return m_joined ? m_keptMask.view() : m_mask;
    }
    [[nodiscard]] kernels::View<const kernels::PixelState, M> states();

private:
    /// A family, its channels, their companions, and FLIP's settings.
    using MetricKey =
        std::tuple<std::string_view, unsigned long, unsigned long, double, kernels::ToneMapper>;

    struct MeasuredLayer {
        ResidentLayer<M> views;
        kernels::ChannelSet channels;
        kernels::ChannelSet keptChannels; ///< Of all kept groups.
        kernels::Figures figures;
        kernels::TileFigures<M> tiles;         ///< Of the test against the reference.
        kernels::TileFigures<M> envelopeTiles; ///< Against the nearest accepted values.
        bool unequal = false;
        std::map<MetricKey, kernels::PerChannel<MetricValues>> metrics; ///< Since measure().
        kernels::PerChannel<kernels::SsimMemo<M>> ssimMemos;
    };

    [[nodiscard]] kernels::AnyView<M> hold(const Pixels& pixels);
    void measureLayer(MeasuredLayer& layer);
    /// Only the first `ownLayers` give pixels a state.
    [[nodiscard]] kernels::StateCounts classifyBy(std::span<const LayerRules> rules,
                                                  std::size_t ownLayers, int shift,
                                                  const std::stop_token& stop);
    void excuseMoves(kernels::StateCounts& counts, const std::stop_token& stop);

    kernels::Context<M>& m_context;
    const AlignedPage& m_page;
    std::vector<Resident<M>> m_storage;
    std::vector<MeasuredLayer> m_layers;

    kernels::MaskView<M> m_mask;
    kernels::Buffer<std::uint8_t, M> m_boxes;
    kernels::Buffer<kernels::PixelState, M> m_states;
    bool m_statesAreStale = M == Memory::Device; ///< They must be cleared before they are used.
    bool m_classified = false;                   ///< m_states are the latest comparison's.

    /// What gave the states.
    struct Grounds {
        std::vector<LayerRules> rules;
        int shift = 0;
        bool movesAreExcused = false;
    };
    Grounds m_grounds;
    Grounds m_keptGrounds;

    kernels::Buffer<kernels::PixelState, M> m_keptStates;
    kernels::Buffer<std::uint8_t, M> m_keptMask; ///< Empty if any group has no mask.
    bool m_joined = false;

    std::optional<Evidence> m_evidence;
    Mask m_hostMask;
    kernels::HostBuffer<kernels::PixelState> m_hostStates;
};

} // namespace deltascope::core
