#include "ui/session/inspection.h"

#include "core/engine/comparison.h"
#include "deltascope/kernels/extremes.h"
#include "ui/session/colour_views.h"
#include "ui/session/mask_canvas.h"
#include "ui/session/recycler.h"

#include <QElapsedTimer>

#include <mutex>

namespace deltascope::ui {
namespace {

using kernels::Colour;
using kernels::Memory;

template <Memory M>
class ResidentInspection final : public Inspection {
public:
    explicit ResidentInspection(core::LoadedPair pair)
        : m_comparison(std::move(pair), M), m_images(m_comparison.images<M>()),
          m_canvas(m_images.pair().pages.front().referenceSize)
    {
        // The first stroke then uploads only what it paints.
        if constexpr (M == Memory::Device) {
            m_canvas.update({});
            m_images.uploadMask(m_canvas.pixels());
        }
    }

    [[nodiscard]] const core::LoadedPair& pair() const override { return m_comparison.pair(); }
    [[nodiscard]] Memory backend() const override { return M; }

    core::PairResult compare(const Criteria& criteria, const std::stop_token& stop) override
    {
        m_options = criteria.options;
        if (!criteria.maskEdits.empty()) {
            m_images.maskPixelsChanged(m_canvas.update(criteria));
            m_options.maskPixels = m_canvas.pixels();
        }
        return m_comparison.evaluate(m_options, stop);
    }

    void explain(core::PairResult& result, const core::Extras& extras,
                 const std::stop_token& stop) override
    {
        m_comparison.explain(result, extras, stop);
    }

    core::Survey survey(const core::PairResult& result, const std::stop_token& stop) override
    {
        return core::surveyOf(result, m_images.evidenceOf(), stop);
    }

    void showMarks(std::size_t page) override
    {
        const std::shared_ptr<Snapshot> marks = m_snapshotStore.take();
        marks->page = page;
        marks->options = m_options;
        snapshot(m_images.states(page), marks->states);
        snapshot(m_images.mask(page), marks->mask);
        m_images.context().synchronize();
        publish(marks);
    }

    void hideMarks() override { publish({}); }

    Frame render(const FrameOrder& order) override
    {
        QElapsedTimer timer;
        timer.start();
        const auto pixels = m_frameStore.take();
        pixels->reshape(order.size);
        kernels::FrameRenderer<M>& renderer = rendererFor(order);
        kernels::FrameRequest request = order.request;
        const std::string problem = addDisplayTables(m_images.pair(), order, request);

        if (order.metric && order.autoRange && m_mapLargest > 0)
            request.range *= m_mapLargest;
        renderer.render(request, pixels->view());

        Frame frame{order, {}, {}, M, 0, request.range, problem};
        if constexpr (M == Memory::Host) {
            frame.host = pixels;
        } else if (order.stayOnDevice) {
            m_renderContext.synchronize();
            frame.device = pixels;
        } else {
            const auto download = m_downloadStore.take();
            download->reshape(order.size);
            kernels::copy(m_renderContext, pixels->view(), download->view());
            frame.host = download;
        }
        frame.milliseconds = static_cast<double>(timer.nsecsElapsed()) / 1e6;
        return frame;
    }

private:
    /// What a comparison made of a page. A copy, because the next one runs while frames are drawn.
    struct Snapshot {
        std::size_t page = 0;
        core::Options options;
        kernels::Buffer<kernels::PixelState, M> states;
        kernels::Buffer<std::uint8_t, M> mask;
    };

    template <class T>
    void snapshot(kernels::View<const T, M> source, kernels::Buffer<T, M>& target)
    {
        target.reshape(source.size());
        kernels::copy(m_images.context(), source, target.view());
    }

    void publish(std::shared_ptr<const Snapshot> marks)
    {
        const std::scoped_lock lock(m_newestMutex);
        m_newestMarks.swap(marks);
    }

    std::shared_ptr<const Snapshot> newestMarks(std::size_t page)
    {
        const std::scoped_lock lock(m_newestMutex);
        return m_newestMarks && m_newestMarks->page == page ? m_newestMarks : nullptr;
    }

    void measureMap(const FrameOrder& order, const Snapshot& marks)
    {
        const core::AlignedPage& page = m_images.pair().pages[order.page];
        const core::Layer& layer = page.layers[order.layer];
        m_map.reshape(page.overlap());
        kernels::fill(m_renderContext, kernels::detail::bytesOf(m_map.view()), std::byte{});
        const kernels::ChannelSet present((1 << layer.channels.size()) - 1);
        core::MetricInput<M> input =
            m_images.layer(order.page, order.layer)
                .metricInput(m_renderContext, marks.mask.view(), order.mapChannels & present,
                             layer.white, marks.options);
        input.map = m_map.view();
        std::ignore = order.metric->measure(input);
        const kernels::Range<float> range =
            kernels::minMax(m_renderContext, input.map.readOnly())[0];
        m_mapLargest = std::max(range.max, -range.min);
        m_renderer->setMap(input.map.readOnly());
    }

    kernels::FrameRenderer<M>& rendererFor(const FrameOrder& order)
    {
        const std::shared_ptr<const Snapshot> marks = newestMarks(order.page);
        const std::pair wanted(order.page, order.layer);
        const bool anew = std::exchange(m_rendered, wanted) != wanted || !m_renderer;
        if (anew) {
            const core::ResidentLayer<M>& layer = m_images.layer(order.page, order.layer);
            m_renderer.emplace(m_renderContext, layer.reference, layer.test, layer.nearest);
        }
        if (anew || marks != m_shownMarks)
            m_mapped = {};
        if (const std::pair map(order.metric, order.mapChannels); order.metric && map != m_mapped) {
            const Snapshot none;
            measureMap(order, marks ? *marks : none);
            m_mapped = map;
        }
        if (std::exchange(m_shownMarks, marks) != marks || anew) {
            if (marks)
                m_renderer->setMarks(marks->states.view(), marks->mask.view());
            else
                m_renderer->setMarks({}, {});
        }
        return *m_renderer;
    }

    core::Comparison m_comparison;
    core::ImageComparer<M>& m_images;
    core::Options m_options; ///< Of the latest comparison.
    MaskCanvas m_canvas;
    Recycler<Snapshot> m_snapshotStore;

    // The two threads meet only here.
    std::mutex m_newestMutex;
    std::shared_ptr<const Snapshot> m_newestMarks;

    kernels::Context<M> m_renderContext;
    std::shared_ptr<const Snapshot> m_shownMarks;
    std::pair<std::size_t, std::size_t> m_rendered; ///< The renderer's page and layer.
    std::pair<const core::Metric*, kernels::ChannelSet> m_mapped; ///< What m_map holds.
    kernels::Buffer<float, M> m_map;

    double m_mapLargest = 0;
    std::optional<kernels::FrameRenderer<M>> m_renderer;
    Recycler<kernels::Buffer<Colour, M>> m_frameStore;
    Recycler<kernels::HostBuffer<Colour>> m_downloadStore;
};

} // namespace

std::shared_ptr<Inspection> Inspection::create(core::LoadedPair pair, Memory backend)
{
    if (backend == Memory::Device)
        return std::make_shared<ResidentInspection<core::deviceOrHost>>(std::move(pair));
    return std::make_shared<ResidentInspection<Memory::Host>>(std::move(pair));
}

} // namespace deltascope::ui
