#include "core/compare/page_comparer.h"

#include "core/compare/verdict.h"
#include "deltascope/kernels/ssim.h"

#include <cmath>

namespace deltascope::core {

namespace {

using kernels::View;

template <Memory M>
kernels::AnyView<M> cropped(const kernels::AnyView<M>& view, Size size)
{
    return std::visit([&](auto typed) -> kernels::AnyView<M> { return typed.region(rectOf(size)); },
                      view);
}

/// Files with equal bytes share their samples.
bool isOneImage(const AlignedPage& page)
{
    return std::ranges::all_of(page.layers, [](const Layer& layer) {
        return layer.integer && layer.reference.bytes().data == layer.test.bytes().data;
    });
}

} // namespace

template <Memory M>
PageComparer<M>::PageComparer(kernels::Context<M>& context, const AlignedPage& page)
    : m_context(context), m_page(page), m_layers(page.layers.size())
{
    for (std::size_t i = 0; i < m_layers.size(); ++i) {
        const Layer& layer = page.layers[i];
        m_layers[i].views = {hold(layer.reference), hold(layer.test), {}};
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
    m_mask = withBoxes(m_context, mask.viewFor(m_page), options, m_page.overlap(), m_boxes);
    for (std::size_t i = 0; i < m_layers.size(); ++i) {
        throwIfStopped(stop);
        MeasuredLayer& layer = m_layers[i];
        layer.channels = comparedChannels(m_page.layers[i], options);
        layer.figures = {};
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
kernels::StateCounts PageComparer<M>::classify(const Options& options, const std::stop_token& stop)
{
    m_evidence.reset();
    m_classified = false;
    if (std::ranges::none_of(m_layers, &MeasuredLayer::unequal))
        return {};

    // Equal layers stay in the list, because a shifted pixel must match in them too.
    std::vector<kernels::AnyComparedLayer<M>> compared;
    for (std::size_t i = 0; i < m_layers.size(); ++i) {
        const MeasuredLayer& layer = m_layers[i];
        if (layer.channels.none())
            continue;
        std::visit(
            [&]<class T>(View<const T, M> reference) {
                using Typed = View<const T, M>;
                compared.emplace_back(kernels::ComparedLayer<T, M>{
                    reference, std::get<Typed>(layer.views.test),
                    std::get<Typed>(layer.views.nearest.value_or(Typed{})), layer.tiles.view(),
                    rulesFor(m_page.layers[i], layer.figures, options)});
            },
            layer.views.reference);
    }
    std::ignore = states();
    m_statesAreStale = true;
    const kernels::StateCounts counts =
        kernels::classify<M>(m_context, compared, m_mask, options.shift, m_states.view(), stop);
    throwIfStopped(stop);
    return counts;
}

template <Memory M>
View<const kernels::PixelState, M> PageComparer<M>::states()
{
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
std::optional<double> PageComparer<M>::ssim(std::size_t layer, int channel)
{
    const Size size = m_page.overlap();
    const MeasuredLayer& measured = m_layers.at(layer);
    if (std::min(size.width, size.height) < kernels::ssimWindow)
        return std::nullopt;
    if (measured.figures.channels.at(channel).maxError == 0)
        return 1;
    const ResidentLayer<M>& views = measured.views;
    const std::optional<double> mean =
        kernels::ssim<M>(m_context, cropped<M>(views.nearest.value_or(views.reference), size),
                         cropped<M>(views.test, size), channel, m_page.layers[layer].white, m_mask);
    // Only equal channels score 1, and samples so large that the sums overflow score least.
    return mean && std::isfinite(*mean) ? std::min(*mean, std::nextafter(1.0, 0.0)) : -1;
}

template <Memory M>
const Evidence& PageComparer<M>::evidence()
{
    if (!m_evidence) {
        std::vector<kernels::ChannelSet> channels;
        channels.reserve(m_layers.size());
        for (const MeasuredLayer& layer : m_layers)
            channels.push_back(layer.channels);
        m_evidence = Evidence{&m_page, onHost(m_context, states(), m_hostStates),
                              onHost(m_context, m_mask, m_hostMask), std::move(channels)};
    }
    return *m_evidence;
}

template class PageComparer<Memory::Host>;
#if DELTASCOPE_HAS_CUDA
template class PageComparer<Memory::Device>;
#endif

} // namespace deltascope::core
