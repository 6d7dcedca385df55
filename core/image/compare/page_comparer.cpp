#include "core/image/compare/page_comparer.h"

#include "core/image/compare/verdict.h"
#include "core/image/layout/changes.h"
#include "deltascope/kernels/arithmetic.h"
#include "deltascope/kernels/norms.h"

namespace deltascope::core {

namespace {

using kernels::View;

/// Leaves the larger of each two bytes in `kept`. The first group only copies.
template <class T, Memory M>
void keepLarger(kernels::Context<M>& context, View<const T, M> latest, kernels::Buffer<T, M>& kept,
                bool first)
{
    if (first) {
        kept.reshape(latest.size());
        return copy(context, latest, kept.view());
    }
    const auto [width, height] = latest.size();
    kernels::maxEvery<std::uint8_t, M>(
        context,
        {reinterpret_cast<const std::uint8_t*>(latest.data), width, height, 1, latest.step},
        {reinterpret_cast<std::uint8_t*>(kept.view().data), width, height, 1, width});
}

/// Files with equal bytes share their samples.
bool isOneImage(const AlignedPage& page)
{
    return std::ranges::all_of(page.layers, [](const Layer& layer) {
        return layer.integer && layer.reference.bytes() == layer.test.bytes();
    });
}

} // namespace

template <Memory M>
PageComparer<M>::PageComparer(kernels::Context<M>& context, const AlignedPage& page)
    : m_context(context), m_page(page), m_layers(page.layers.size())
{
    for (std::size_t i = 0; i < m_layers.size(); ++i) {
        const Layer& layer = page.layers[i];
        m_layers[i].views = {hold(layer.reference), hold(layer.test), {}, layer.coding()};
        if (!layer.nearest.empty())
            m_layers[i].views.nearest = hold(layer.nearest);
    }
}

template <Memory M>
kernels::AnyView<M> PageComparer<M>::hold(const Pixels& pixels)
{
    return m_storage.emplace_back(m_context, pixels).view();
}

template <Memory M>
void PageComparer<M>::measure(const ResidentMask<M>& mask, const Options& options,
                              const std::stop_token& stop)
{
    m_evidence.reset();
    if (m_page.displayWindow) {
        Options overscanOnly;
        overscanOnly.ignore = {*m_page.displayWindow};
        m_mask = withBoxes<M>(m_context, {}, overscanOnly, m_page.overlap(), m_boxes);
    } else {
        m_mask = withBoxes(m_context, mask.viewFor(m_page), options, m_page.overlap(), m_boxes);
    }
    for (std::size_t i = 0; i < m_layers.size(); ++i) {
        throwIfStopped(stop);
        MeasuredLayer& layer = m_layers[i];
        layer.channels = comparedChannels(m_page.layers[i], options);
        layer.figures = {};
        layer.metrics.clear();
        layer.unequal = false;
        if (layer.channels.none())
            continue;
        if (m_mask.empty() && isOneImage(m_page))
            layer.figures.compared = m_page.overlap().area();
        else
            measureLayer(layer);
    }
}

template <Memory M>
void PageComparer<M>::measureLayer(MeasuredLayer& layer)
{
    const auto against = [&](const kernels::AnyView<M>& expected, kernels::TileFigures<M>& tiles) {
        return std::visit(
            [&]<class T>(View<const T, M> view) {
                const Rect overlap = rectOf(m_page.overlap());
                const auto test = std::get<View<const T, M>>(layer.views.test);
                return kernels::compare<T, M>(m_context, view.region(overlap), test.region(overlap),
                                              tiles, layer.channels, m_mask);
            },
            expected);
    };

    const kernels::Figures plain = against(layer.views.reference, layer.tiles);
    layer.unequal = plain.differing > 0;
    layer.figures = plain;
    if (layer.views.nearest && layer.unequal) {
        layer.figures = against(*layer.views.nearest, layer.envelopeTiles);
        for (int c = 0; c < kernels::maxChannels; ++c)
            layer.figures.channels[c].maxReference = plain.channels[c].maxReference;
    }
}

template <Memory M>
void PageComparer<M>::addRules(const Options& options, std::vector<LayerRules>& rules) const
{
    for (std::size_t i = 0; i < m_layers.size(); ++i) {
        if (m_layers[i].channels.any())
            rules.push_back({i, rulesFor(m_page.layers[i], m_layers[i].figures, options)});
    }
}

template <Memory M>
kernels::StateCounts PageComparer<M>::classify(const Options& options,
                                               std::span<const LayerRules> shiftedWith,
                                               const std::stop_token& stop)
{
    m_evidence.reset();
    m_classified = m_joined = false;
    // Equal layers stay in the list, because a shifted pixel must match in them too.
    m_grounds = {{}, options.shift};
    std::vector<LayerRules>& rules = m_grounds.rules;
    addRules(options, rules);
    const std::size_t ownLayers = rules.size();
    rules.insert(rules.end(), shiftedWith.begin(), shiftedWith.end());
    kernels::StateCounts counts;
    if (std::ranges::any_of(m_layers, &MeasuredLayer::unequal))
        counts = classifyBy(rules, ownLayers, options.shift, stop);
    if (options.allowMoves)
        excuseMoves(counts, stop);
    return counts;
}

template <Memory M>
Index PageComparer<M>::countUncovered(const Options& options, const std::stop_token& stop)
{
    std::vector<LayerRules> rules;
    addRules(options, rules);
    bool unequal = false;
    for (auto& [layer, own] : rules) {
        kernels::ChannelSet covered;
        for (const auto& [metric, limit] : listed(options.limits))
            covered |= coveredChannels(*metric, m_page.layers[layer], options);
        for (int c = 0; c < kernels::maxChannels; ++c) {
            own.compared[c] = own.compared[c] && !covered[c];
            unequal |= own.compared[c] && m_layers[layer].figures.channels[c].maxError > 0;
        }
    }
    if (!unequal)
        return 0;
    m_classified = m_joined = false;
    const kernels::StateCounts counts = classifyBy(rules, rules.size(), options.shift, stop);
    return counts.differs + counts.nonFinite;
}

template <Memory M>
kernels::StateCounts PageComparer<M>::classifyBy(std::span<const LayerRules> rules,
                                                 std::size_t ownLayers, int shift,
                                                 const std::stop_token& stop)
{
    std::vector<kernels::AnyComparedLayer<M>> compared;
    for (std::size_t i = 0; i < rules.size(); ++i) {
        const MeasuredLayer& layer = m_layers[rules[i].layer];
        View<const kernels::Figures, M> tiles;
        if (i < ownLayers)
            tiles = layer.tiles.view();
        std::visit(
            [&]<class T>(View<const T, M> reference) {
                using Typed = View<const T, M>;
                compared.emplace_back(kernels::ComparedLayer<T, M>{
                    reference, std::get<Typed>(layer.views.test),
                    std::get<Typed>(layer.views.nearest.value_or(Typed{})), tiles, rules[i].rules});
            },
            layer.views.reference);
    }
    std::ignore = states();
    m_statesAreStale = true;
    const kernels::StateCounts counts =
        kernels::classify<M>(m_context, compared, m_mask, shift, m_states.view(), stop);
    throwIfStopped(stop);

    return counts;
}

template <Memory M>
void PageComparer<M>::excuseMoves(kernels::StateCounts& counts, const std::stop_token& stop)
{
    const bool differsInPlace = counts.differs > 0;
    if (m_page.referenceSize != m_page.testSize)
        counts.differs += layout::countBeyondOverlap(evidence());
    const auto after = differsInPlace ? layout::excuseMoves(evidence(), stop) : std::nullopt;
    // An insertion counts in full, which can be more than what differs in place.
    if (!after || after->counts.differs >= counts.differs)
        return;
    copy(m_context, after->states.view(), m_states.view());
    m_context.synchronize();
    counts = after->counts;
    m_grounds.movesAreExcused = true;
    m_evidence.reset();
}

template <Memory M>
View<const kernels::PixelState, M> PageComparer<M>::states()
{
    if (m_joined)
        return m_keptStates.view();
    if (!m_classified) {
        m_states.reshape(m_page.overlap());
        if (m_statesAreStale)
            fill(m_context, m_states.view(), kernels::PixelState::Same);
        m_statesAreStale = false;
        m_classified = true;
    }
    return m_states.view();
}

template <Memory M>
std::vector<Grade> PageComparer<M>::grades()
{
    if (std::ranges::all_of(m_layers, [](const auto& layer) { return layer.channels.none(); }))
        return std::vector(m_page.overlap().area(), Grade::LeftOut);
    return gradesOf(m_page.overlap(), evidence().states, evidence().mask);
}

template <Memory M>
void PageComparer<M>::keepGroup(std::size_t number)
{
    keepLarger(m_context, states(), m_keptStates, number == 0);
    if (number == 0)
        m_keptGrounds = {{}, m_grounds.shift};
    std::ranges::copy(m_grounds.rules, std::back_inserter(m_keptGrounds.rules));
    m_keptGrounds.shift = std::min(m_keptGrounds.shift, m_grounds.shift);
    m_keptGrounds.movesAreExcused |= m_grounds.movesAreExcused;
    if (m_mask.empty())
        m_keptMask = {};
    else if (number == 0 || m_keptMask.size() == m_mask.size())
        keepLarger(m_context, m_mask, m_keptMask, number == 0);
    for (MeasuredLayer& layer : m_layers)
        layer.keptChannels = number == 0 ? layer.channels : layer.keptChannels | layer.channels;
}

template <Memory M>
void PageComparer<M>::joinGroups()
{
    m_evidence.reset();
    m_joined = true;
}

template <Memory M>
const kernels::PerChannel<MetricValues>&
PageComparer<M>::measureMetric(const Metric& metric, std::size_t layer, const Options& options,
                               kernels::ChannelSet companions)
{
    MeasuredLayer& measured = m_layers.at(layer);
    const bool fits =
        std::min(m_page.overlap().width, m_page.overlap().height) >= metric.smallestSide;
    const kernels::ChannelSet covered =
        fits ? measured.channels & coveredChannels(metric, m_page.layers[layer], options) : 0;
    const MetricKey key{metric.family, covered.to_ulong(), companions.to_ulong(),
                        options.pixelsPerDegree, options.toneMapper};
    if (const auto known = measured.metrics.find(key); known != measured.metrics.end())
        return known->second;

    kernels::ChannelSet unequal;
    for (int c = 0; c < kernels::maxChannels; ++c)
        unequal[c] = covered[c] && measured.figures.channels[c].maxError > 0;
    MetricInput<M> input =
        measured.views.metricInput(m_context, m_mask, unequal, m_page.layers[layer].white, options);
    input.companions = companions;
    input.ssimMemos = &measured.ssimMemos;
    auto figures = unequal.any() ? metric.measure(input) : kernels::PerChannel<MetricValues>();
    for (int c = 0; c < kernels::maxChannels; ++c) {
        if (covered[c] && !unequal[c])
            figures[c] = idealFigures(metric);
    }
    return measured.metrics[key] = std::move(figures);
}

template <Memory M>
void PageComparer<M>::raiseNorms(Lifted lifted, std::optional<Norms>& norms)
{
    const Rect overlap = rectOf(m_page.overlap());
    const kernels::MaskView<M> within = lifted == Lifted::Masking ? kernels::MaskView<M>() : mask();
    for (std::size_t i = 0; i < m_layers.size(); ++i) {
        const MeasuredLayer& layer = m_layers[i];
        const auto against = [&]<class T>(View<const T, M> expected) {
            return kernels::normRelInf<T, M>(
                m_context, expected.region(overlap),
                std::get<View<const T, M>>(layer.views.test).region(overlap), within);
        };
        const auto plain = std::visit(against, layer.views.reference);
        const auto errors = layer.views.nearest ? std::visit(against, *layer.views.nearest) : plain;
        for (int c = 0; c < kernels::maxChannels; ++c) {
            if (lifted == Lifted::Masking && !(m_joined ? layer.keptChannels : layer.channels)[c])
                continue;
            const Norms before = norms.value_or(Norms());
            norms = {
                std::max(before.maxError, m_page.layers[i].reported(errors[c].maxError)),
                std::max(before.relativeInfNorm,
                         kernels::RelativeError{errors[c].maxError, plain[c].maxReference}.norm())};
        }
    }
}

template <Memory M>
const Evidence& PageComparer<M>::evidence()
{
    if (!m_evidence) {
        std::vector<kernels::ChannelSet> channels;
        channels.reserve(m_layers.size());
        for (const MeasuredLayer& layer : m_layers)
            channels.push_back(m_joined ? layer.keptChannels : layer.channels);
        const Grounds& grounds = m_joined ? m_keptGrounds : m_grounds;
        m_evidence = Evidence{&m_page,
                              onHost(m_context, states(), m_hostStates),
                              onHost(m_context, mask(), m_hostMask),
                              std::move(channels),
                              grounds.rules,
                              grounds.shift,
                              grounds.movesAreExcused};
    }
    return *m_evidence;
}

template class PageComparer<Memory::Host>;
#if DELTASCOPE_HAS_CUDA
template class PageComparer<Memory::Device>;
#endif

} // namespace deltascope::core
