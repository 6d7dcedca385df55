#include "ui/session/inspection.h"

#include "core/compare/channel_rules.h"
#include "core/compare/image_comparer.h"
#include "ui/session/mask_canvas.h"
#include "ui/session/recycler.h"

#include <QElapsedTimer>

#include <atomic>

namespace deltascope::ui {
namespace {

using kernels::Colour;
using kernels::Memory;

template <class Byte, class State, Memory M>
kernels::View<Byte, M> numbersOf(kernels::View<State, M> states)
{
    return {reinterpret_cast<Byte*>(states.data), states.width, states.height, 1, states.step};
}

template <Memory M>
class ResidentInspection final : public Inspection {
public:
    explicit ResidentInspection(core::AlignedPair pair)
        : m_comparer(m_compareContext, std::move(pair)),
          m_canvas(m_comparer.pair().pages.front().referenceSize)
    {
        m_compareContext.synchronize();
    }

    [[nodiscard]] const core::AlignedPair& pair() const override { return m_comparer.pair(); }
    [[nodiscard]] Memory backend() const override { return M; }

    core::PairResult compare(const Criteria& criteria, const std::stop_token& stop) override
    {
        core::Options options = criteria.options;
        if (!criteria.maskEdits.empty()) {
            m_comparer.maskPixelsChanged(m_canvas.update(criteria));
            options.maskPixels = m_canvas.pixels();
        }
        m_groups.clear();
        if (options.channelRules.empty())
            return m_comparer.compare(options, stop);
        core::PairResult result = core::compareByChannel(options, [&](const core::Options& group) {
            return m_comparer.compare(m_groups.emplace_back(group), stop);
        });
        m_groups.erase(m_groups.begin()); // That call was for no group, and had no rule applied.
        return result;
    }

    void add(core::Extra extra, core::PairResult& result, const std::stop_token& stop) override
    {
        m_comparer.add(extra, result, stop);
    }

    void showMarks(std::size_t page, const std::stop_token& stop) override
    {
        const std::shared_ptr<Marks> marks = m_markStore.take();
        marks->page = page;
        snapshot(m_comparer.states(page), marks->states);
        for (const core::Options& group : m_groups) {
            std::ignore = m_comparer.compare(group, stop);
            kernels::maxEvery(m_compareContext,
                              numbersOf<const std::uint8_t>(m_comparer.states(page)),
                              numbersOf<std::uint8_t>(marks->states.view()));
        }
        snapshot(m_comparer.mask(page), marks->mask);
        m_compareContext.synchronize();
        m_newestMarks = marks;
    }

    void hideMarks() override { m_newestMarks = std::shared_ptr<const Marks>(); }

    Frame render(const FrameOrder& order) override
    {
        QElapsedTimer timer;
        timer.start();
        const auto pixels = m_frameStore.take();
        pixels->reshape(order.size);
        rendererFor(order).render(order.request, pixels->view());

        Frame frame{order, {}, {}, M, 0};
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
    /// A copy, because the comparer overwrites its own while frames are being drawn.
    struct Marks {
        std::size_t page = 0;
        kernels::Buffer<kernels::PixelState, M> states;
        kernels::Buffer<std::uint8_t, M> mask;
    };

    template <class T>
    void snapshot(kernels::View<const T, M> source, kernels::Buffer<T, M>& target)
    {
        target.reshape(source.size());
        kernels::copy(m_compareContext, source, target.view());
    }

    kernels::FrameRenderer<M>& rendererFor(const FrameOrder& order)
    {
        if (const std::pair wanted(order.page, order.layer); !m_renderer || wanted != m_rendered) {
            const core::ResidentLayer<M>& layer = m_comparer.layer(order.page, order.layer);
            m_renderer.emplace(m_renderContext, layer.reference, layer.test, layer.nearest);
            m_rendered = wanted;
            m_shownMarks.reset();
        }
        std::shared_ptr<const Marks> marks = m_newestMarks;
        if (marks && marks->page != order.page)
            marks.reset();
        if (marks != m_shownMarks) {
            m_shownMarks = marks;
            if (marks)
                m_renderer->setMarks(marks->states.view(), marks->mask.view());
            else
                m_renderer->setMarks({}, {});
        }
        return *m_renderer;
    }

    kernels::Context<M> m_compareContext;
    core::ImageComparer<M> m_comparer;
    /// Of the latest comparison by channel. The last is the one that add() explains.
    std::vector<core::Options> m_groups;
    MaskCanvas m_canvas;
    Recycler<Marks> m_markStore;

    std::atomic<std::shared_ptr<const Marks>> m_newestMarks; // The two threads meet only here.

    kernels::Context<M> m_renderContext;
    std::shared_ptr<const Marks> m_shownMarks;
    std::pair<std::size_t, std::size_t> m_rendered; ///< The renderer's page and layer.
    std::optional<kernels::FrameRenderer<M>> m_renderer;
    Recycler<kernels::Buffer<Colour, M>> m_frameStore;
    Recycler<kernels::HostBuffer<Colour>> m_downloadStore;
};

} // namespace

std::shared_ptr<Inspection> Inspection::create(core::AlignedPair pair,
                                               [[maybe_unused]] Memory backend)
{
#if DELTASCOPE_HAS_CUDA
    if (backend == Memory::Device)
        return std::make_shared<ResidentInspection<Memory::Device>>(std::move(pair));
#endif
    return std::make_shared<ResidentInspection<Memory::Host>>(std::move(pair));
}

} // namespace deltascope::ui
