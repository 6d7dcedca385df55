#include "deltascope/kernels/frame_renderer.h"

#include "kernels/render/pane.h"
#include "kernels/render/pyramid.h"

#include <cmath>
#include <functional>

namespace deltascope::kernels {
namespace {

using namespace render;

Axis axisOf(double origin, double zoom, Index firstPixel = 0)
{
    const Index step = std::max<Index>(std::llround(Axis::one / zoom), 1);
    return {std::llround((origin + 0.5 / zoom) * Axis::one) + firstPixel * step, step};
}

Style styleOf(const FrameRequest& request, const Tables* tables)
{

    const Tone& tone = request.tone;
    const double exposure = std::exp2(tone.linear ? tone.exposure : tone.exposure / Tone::gamma);
    return {.route = tone.route,
            .gain = static_cast<float>(exposure / tone.white),
            .offset = static_cast<float>(tone.offset),
            .opacity = static_cast<float>(1 / tone.white),
            .mix = static_cast<float>(request.split),
            .linear = tone.linear,
            .patternSize = request.patternSize,
            .background = request.background,
            .tables = tables,
            .stretch = static_cast<float>(request.stretch),
            .perOctaves =
                request.stretch > 0 ? static_cast<float>(1 / std::log2(1 + request.stretch)) : 1,
            .markOutliers = request.markOutliers,
            .underlay = request.underlay};
}

template <Memory M>
Buffer<Tables, M> uploadTables(Context<M>& context)
{
    Tables tables{};
    std::ranges::copy(sequentialMap(), tables.sequential.begin());
    std::ranges::copy(divergingMap(), tables.diverging.begin());
    for (int i = 0; i <= Tables::curveSteps; ++i)
        tables.srgb[i] =
            static_cast<float>(encodeSrgb(static_cast<double>(i) / Tables::curveSteps));
    Buffer<Tables, M> buffer({1, 1});
    copy(context, HostView<const Tables>{&tables, 1, 1, 1, sizeof tables}, buffer.view());
    return buffer;
}

/// A DisplayTable in a back end's memory.
template <Memory M>
class ResidentCube {
public:
    /// Uploads the table unless it is the last one.
    Cube of(Context<M>& context, const std::shared_ptr<const DisplayTable>& table)
    {
        if (!table)
            return {};
        if (table != m_table) {
            const Index count = std::ssize(table->nodes());
            m_nodes.reshape({count, 1});
            copy(context,
                 HostView<const std::int32_t>{table->nodes().data(), count, 1, 1,
                                              count * Index{sizeof(std::int32_t)}},
                 m_nodes.view());
            m_table = table;
        }
        return {m_nodes.view().data, table->domain() == DisplayTable::Domain::Light};
    }

private:
    std::shared_ptr<const DisplayTable> m_table;
    Buffer<std::int32_t, M> m_nodes;
};

/// What frames show on top of the samples, whatever their type.
template <Memory M>
struct Overlays {
    Buffer<Tables, M> tables;
    Pyramid<PixelState, M> states;
    Pyramid<Peak, M> map;
    MaskView<M> mask;
    std::array<ResidentCube<M>, 2> cubes;
};

/// A pair of one sample type, with all that has been derived from it.
template <class T, Memory M>
class Scene {
public:
    using Image = View<const T, M>;

    Scene(Context<M>& context, Overlays<M>& overlays, Image reference, Image test, Image baseline)
        : m_context(context), m_overlays(overlays), m_reference(reference), m_test(test),
          m_overlap{0, 0, std::min(reference.width, test.width),
                    std::min(reference.height, test.height)},
          m_errors({baseline.region(m_overlap), test.region(m_overlap)})
    {
        if (reference.channels != test.channels)
            throw ShapeError("FrameRenderer: the images differ in their number of channels");
    }

    void render(const FrameRequest& request, View<Colour, M> frame)
    {
        const auto part = [&](Index from, Index to) {
            return frame.region({from, 0, to - from, frame.height});
        };
        if (request.view == FrameView::SideBySide) {
            const Index middle = frame.width / 2;
            drawPane(picturePane(request, m_reference), part(0, middle));
            FrameRequest beside = request;
            beside.placement = request.testPlacement.value_or(request.placement);
            drawPane(picturePane(beside, m_test), part(middle, frame.width));
        } else if (request.view == FrameView::Wipe) {
            const Index split =
                std::clamp<Index>(std::llround(request.split * frame.width), 0, frame.width);
            drawPane(picturePane(request, m_reference), part(0, split));
            drawPane(picturePane(request, m_test, split), part(split, frame.width));
        } else {
            drawPane(wholePane(request), frame);
        }
    }

private:
    void drawPane(const Pane<T, M>& pane, View<Colour, M> target)
    {
        if (!target.empty())
            draw(m_context, pane, target);
    }

    Pane<T, M> wholePane(const FrameRequest& request)
    {
        switch (request.view) {
        case FrameView::Reference:
            return picturePane(request, m_reference);
        case FrameView::Test:
            return picturePane(request, m_test);
        case FrameView::Min:
        case FrameView::Max:
            return picturePane(request, composite(request.view));
        default:
            return pairPane(request);
        }
    }

    Pane<T, M> picturePane(const FrameRequest& request, Pyramid<T, M>& picture, Index frameLeft = 0)
    {
        Pane<T, M> pane = paneOver(request, picture, frameLeft);
        if (request.tone.hashed && request.tone.route[0] != Tone::noChannel) {
            // The mean of identifiers means nothing, so they are never halved.
            pane.style.shading = Shading::Identifiers;
            pane.errorLevel = pane.pictureLevel = 0;
            pane.pictures[0] = picture.level(m_context, 0);
        }
        return pane;
    }

    Pane<T, M> paneOver(const FrameRequest& request, Pyramid<T, M>& picture, Index frameLeft = 0)
    {
        Pane<T, M> pane;
        pane.style = styleOf(request, m_overlays.tables.view().data);
        const std::size_t side = &picture == &m_test ? 1 : 0;
        pane.style.cubes = {m_overlays.cubes[side].of(m_context, request.tone.tables[side]),
                            m_overlays.cubes[1].of(m_context, request.tone.tables[1])};
        pane.columns = axisOf(request.placement.left, request.placement.zoom, frameLeft);
        pane.rows = axisOf(request.placement.top, request.placement.zoom);
        pane.frameLeft = frameLeft;
        while ((Axis::one << pane.errorLevel) < pane.columns.step)
            ++pane.errorLevel;
        while ((Axis::one << (pane.pictureLevel + 1)) <= pane.columns.step)
            ++pane.pictureLevel;
        pane.extents[0] = picture.size();
        pane.pictures[0] = picture.level(m_context, pane.pictureLevel);
        pane.mask = m_overlays.mask;
        return pane;
    }

    Pane<T, M> pairPane(const FrameRequest& request)
    {
        Pane<T, M> pane = paneOver(request, m_reference);
        pane.extents[1] = m_test.size();
        if (request.view == FrameView::Blend) {
            pane.style.shading = Shading::Blend;
            pane.pictures[1] = m_test.level(m_context, pane.pictureLevel);
        } else if (request.view == FrameView::Highlight) {
            pane.style.shading = Shading::States;
            pane.states = m_overlays.states.level(m_context, pane.errorLevel);
        } else if (request.view == FrameView::Map || request.view == FrameView::SignedMap) {
            pane.style.shading =
                request.view == FrameView::Map ? Shading::Magnitude : Shading::Signed;
            pane.map = m_overlays.map.level(m_context, pane.errorLevel);
            pane.weights[0] = 1 / request.range;
        } else {
            addErrors(request, pane);
        }
        return pane;
    }

    void addErrors(const FrameRequest& request, Pane<T, M>& pane)
    {
        const bool twoSided = request.view == FrameView::Signed || request.view == FrameView::Ratio;
        pane.style.shading = twoSided ? Shading::Signed : Shading::Magnitude;
        pane.errors = m_errors.level(m_context, pane.errorLevel);
        pane.overOwnReference = request.view == FrameView::PixelRelative;
        for (int c = 0; c < maxChannels; ++c) {
            const double unit = request.view == FrameView::Relative ? request.maxReference[c] : 1;
            // Never 0, which would hide the channel.
            const double weight =
                std::max(1 / (unit * request.range), std::numeric_limits<double>::min());
            pane.weights[c] = request.channels[c] ? weight : 0;
        }
        if (request.view != FrameView::Ratio)
            return;
        if (const RatioKey key{pane.errorLevel, request.rounding, request.scale};
            key != m_ratioKey) {
            m_ratio.reshape(pane.errors.test.size(), pane.errors.test.channels);
            divRound(m_context, pane.errors.test, pane.errors.reference, m_ratio.view(),
                     {request.rounding, std::integral<T> ? request.scale : 0});
            m_ratioKey = key;
        }
        pane.ratio = m_ratio.view();
        pane.ratioUnit = std::integral<T> ? std::exp2(request.scale) : 1;
    }

    Pyramid<T, M>& composite(FrameView view)
    {
        if (view != m_compositeView) {
            const Image test = m_test.level(m_context, 0).region(m_overlap);
            m_composite.reshape(test.size(), test.channels);
            copy(m_context, m_reference.level(m_context, 0).region(m_overlap), m_composite.view());
            if (view == FrameView::Min)
                minEvery(m_context, test, m_composite.view());
            else
                maxEvery(m_context, test, m_composite.view());
            m_compositeLevels.reset(m_composite.view());
            m_compositeView = view;
        }
        return m_compositeLevels;
    }

    using RatioKey = std::tuple<int, Rounding, int>; ///< Level, rounding and scale.

    Context<M>& m_context;
    Overlays<M>& m_overlays;
    Pyramid<T, M> m_reference;
    Pyramid<T, M> m_test;
    Rect m_overlap;
    ErrorPyramid<T, M> m_errors;

    std::optional<FrameView> m_compositeView;
    Buffer<T, M> m_composite;
    Pyramid<T, M> m_compositeLevels;
    std::optional<RatioKey> m_ratioKey;
    Buffer<T, M> m_ratio;
};

} // namespace

template <Memory M>
struct FrameRenderer<M>::State {
    Overlays<M> overlays;
    std::function<void(const FrameRequest&, View<Colour, M>)> render; ///< Owns the Scene.
};

template <Memory M>
FrameRenderer<M>::FrameRenderer(Context<M>& context, const AnyView<M>& reference,
                                const AnyView<M>& test, const std::optional<AnyView<M>>& baseline)
    : m_state(std::make_unique<State>())
{
    if (reference.index() != test.index() || (baseline && baseline->index() != test.index()))
        throw ShapeError("FrameRenderer: the images differ in their sample type");
    m_state->overlays.tables = uploadTables(context);
    std::visit(
        [&]<class Image>(const Image& typed) {
            using Typed = Scene<typename Image::Value, M>;
            m_state->render = std::bind_front(
                &Typed::render,
                std::make_shared<Typed>(context, m_state->overlays, typed, std::get<Image>(test),
                                        std::get<Image>(baseline.value_or(reference))));
        },
        reference);
}

template <Memory M>
FrameRenderer<M>::~FrameRenderer() = default;

template <Memory M>
void FrameRenderer<M>::setMarks(View<const PixelState, M> states, MaskView<M> mask)
{
    m_state->overlays.states.reset(states);
    m_state->overlays.mask = mask;
}

template <Memory M>
void FrameRenderer<M>::setMap(View<const float, M> map)
{
    m_state->overlays.map.reset(
        {reinterpret_cast<const Peak*>(map.data), map.width, map.height, 1, map.step});
}

template <Memory M>
void FrameRenderer<M>::render(const FrameRequest& request, View<Colour, M> frame)
{
    m_state->render(request, frame);
}

template class FrameRenderer<Memory::Host>;
#if DELTASCOPE_HAS_CUDA
template class FrameRenderer<Memory::Device>;
#endif

} // namespace deltascope::kernels
