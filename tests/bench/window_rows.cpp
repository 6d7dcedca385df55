// What the window does for a frame and for an edit, timed by the clock on the wall.

#include "tests/bench/rows.h"
#include "tests/support/loaded.h"
#include "ui/session/inspection.h"
#include "ui/viewer/cuda_texture.h"
#include "ui/viewer/display.h"
#include "ui/viewer/viewport.h"

#include <QGuiApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <QOpenGLTexture>

namespace deltascope::bench {
namespace {

/// The time that a frame or an edit may take on a GPU, in microseconds.
const std::map<std::string, double> budget{{"2 ms", 2000}};

/// A pair on a back end, compared once.
struct Opened {
    std::shared_ptr<ui::Inspection> inspection;
    core::PairResult result;

    Opened(core::AlignedPair pair, Memory backend)
        : inspection(ui::Inspection::create(testing::loaded(std::move(pair)), backend)),
          result(inspection->compare({}, {}))
    {
        inspection->showMarks(0);
    }

    /// With no zoom the image is fitted.
    [[nodiscard]] ui::FrameOrder order(ui::View view, QSize frame, std::optional<double> zoom) const
    {
        ui::Display display;
        display.view = view;
        const ui::ShownLayer shown(*inspection->pair().images(), display);
        ui::Viewport viewport;
        viewport.setImageSize(shown.extent());
        viewport.setPaneSize(
            {frame.width() / (view == ui::View::SideBySide ? 2 : 1), frame.height()});
        if (zoom)
            viewport.zoomTo(*zoom, viewport.paneCentre());
        ui::FrameOrder order{
            0, 0, requestFor(display, shown, {result}), {frame.width(), frame.height()}, true};
        order.request.placement = viewport.placement();
        return order;
    }

    /// The slowest of fitted, just above half size, where most samples are read, and 1:1.
    [[nodiscard]] double slowestFrame(ui::View view, QSize size,
                                      const std::function<void(const ui::Frame&)>& present,
                                      std::optional<std::size_t> colourView = {}) const
    {
        double slowest = 0;
        for (const std::optional<double> zoom : {std::optional<double>(), {0.51}, {1.0}}) {
            ui::FrameOrder wanted = order(view, size, zoom);
            wanted.colourView = colourView;
            slowest =
                std::max(slowest, medianTime([&](int) { present(inspection->render(wanted)); }));
        }
        return slowest;
    }
};

/// The top left 1920 by 1080 pixels of a pair.
core::AlignedPair croppedToFullHd(core::AlignedPair pair)
{
    kernels::CpuContext context;
    for (core::Image* image : {&pair.reference, &pair.test}) {
        core::Page& page = image->pages.front();
        const auto whole =
            std::get<kernels::HostView<const std::uint8_t>>(page.groups.front().pixels.view());
        kernels::HostBuffer<std::uint8_t> part(fullHd.image, whole.channels);
        kernels::copy(context, whole.region(core::rectOf(fullHd.image)), part.view());
        page = core::pageOf(core::Pixels(std::move(part)), core::SampleType::UInt8);
    }
    return core::alignImages(pair.reference, pair.test);
}

void addCpuFrameRows(const std::filesystem::path& folder)
{
    const auto pairs = std::make_shared<std::vector<Opened>>();
    for (const ui::ViewInfo& info : ui::allViews()) {
        if (info.metric) // Once its map is made, it is drawn as the difference is.
            continue;
        addRow("frame/cpu/37MP", info.name.toStdString(), [pairs, folder, view = info.view] {
            if (pairs->empty()) {
                const core::AlignedPair large = testing::alignFiles(
                    folder / "www.cypress.io.png", folder / "www.cypress.io-1.png");
                *pairs = {{large, Memory::Host}, {croppedToFullHd(large), Memory::Host}};
            }
            const auto time = [view](const Opened& pair) {
                return pair.slowestFrame(view, {1920, 1080}, [](const ui::Frame&) {});
            };
            return Times{time(pairs->front()), {{"1080p pair", time(pairs->back())}}};
        });
    }
}

#if DELTASCOPE_HAS_CUDA
/// 8K RGBA floats that differ in every sample, as two runs of a noisy renderer do.
core::AlignedPair noisyPair()
{
    const auto noisy = [](unsigned seed) {
        kernels::HostBuffer<float> samples(eightK.image, 4);
        std::minstd_rand random(seed);
        std::generate_n(samples.view().data, 4 * eightK.image.area(),
                        [&] { return static_cast<float>(random() % 4096) / 4096; });
        return core::Image{
            "noise", "", {core::pageOf(core::Pixels(std::move(samples)), core::SampleType::Float)}};
    };
    return core::alignImages(noisy(1), noisy(2));
}

/// A 4K texture that CUDA writes, and the 8K pair.
class Interop {
public:
    static constexpr QSize size{3840, 2160};

    Interop()
    {
        m_surface.create();
        if (!m_context.create() || !m_context.makeCurrent(&m_surface) ||
            !ui::CudaTexture::possible())
            throw std::runtime_error("this display has no CUDA-GL interop");
        m_texture.setFormat(QOpenGLTexture::RGBA8_UNorm);
        m_texture.setSize(size.width(), size.height());
        m_texture.allocateStorage();
        m_shared.emplace(m_texture.textureId());
    }

    void present(const ui::Frame& frame)
    {
        m_shared->fill(frame.device->view());
        m_context.functions()->glFinish();
    }

    Opened pair{noisyPair(), Memory::Device};

private:
    int m_argumentCount = 0;
    QGuiApplication m_application{m_argumentCount, nullptr};
    QOffscreenSurface m_surface;
    QOpenGLContext m_context;
    QOpenGLTexture m_texture{QOpenGLTexture::Target2D};
    std::optional<ui::CudaTexture> m_shared;
};

using Edit = void (*)(ui::Criteria&, int round);

const std::vector<std::pair<const char*, Edit>> edits{
    {"abs",
     [](ui::Criteria& criteria, int round) { criteria.options.abs = {0.5 + round / 100.0}; }},
    {"rel", [](ui::Criteria& criteria, int round) { criteria.options.rel = 0.5 + round / 100.0; }},
    {"rel-inf",
     [](ui::Criteria& criteria, int round) { criteria.options.relInf = 0.5 + round / 100.0; }},
    {"yiq", [](ui::Criteria& criteria, int round) { criteria.options.yiq = 0.1 + round / 100.0; }},
    {"ignore-box", [](ui::Criteria& criteria,
                      int round) { criteria.options.ignore = {{100, 100, 2000 + round, 1000}}; }},
    {"shift",
     [](ui::Criteria& criteria, int round) {
         criteria.options.shift = 1;
         criteria.options.abs = {round / 1e4};
     }},
    {"min-ssim", [](ui::Criteria& criteria,
                    int round) { criteria.options.limits["ssim"] = 0.5 + round / 100.0; }},
    {"ignore-box-under-min-ssim",
     [](ui::Criteria& criteria, int round) {
         criteria.options.limits["ssim"] = 0.5;
         criteria.options.ignore = {{100, 100, 2000 + round, 1000}};
     }},
    {"first-stroke-and-undo",
     [](ui::Criteria& criteria, int round) {
         criteria.maskEdits.clear();
         if (round % 3 != 0)
             criteria.maskEdits.emplace_back(
                 ui::Stroke{false, 32, {QPointF(500 + 40 * round, 700)}});
     }},
    {"brush", [](ui::Criteria& criteria, int round) {
         if (round == 0)
             criteria.maskEdits.emplace_back(ui::Stroke{false, 32, {}});
         std::get<ui::Stroke>(criteria.maskEdits.back()).points.emplace_back(500 + 40 * round, 700);
     }}};

void addInteropRows()
{
    const auto interop = [made = std::make_shared<std::optional<Interop>>()]() -> Interop& {
        return *made ? **made : made->emplace();
    };
    for (const ui::ViewInfo& info : ui::allViews()) {
        if (info.metric) // Once its map is made, it is drawn as the difference is.
            continue;
        addRow("frame/cuda/8K", info.name.toStdString(), [interop, view = info.view] {
            const auto present = [&](const ui::Frame& frame) { interop().present(frame); };
            return Times{interop().pair.slowestFrame(view, Interop::size, present), budget};
        });
    }
    addRow("frame/cuda/8K", "wipe-aces", [interop] {
        const auto present = [&](const ui::Frame& frame) { interop().present(frame); };
        return Times{interop().pair.slowestFrame(ui::View::Wipe, Interop::size, present, 1),
                     budget};
    });
    for (const auto& [name, change] : edits) {
        addRow("edit/cuda/8K", name, [interop, edit = change] {
            ui::Inspection& inspection = *interop().pair.inspection;
            ui::Criteria criteria;
            return Times{medianTime([&](int round) {
                             edit(criteria, round);
                             std::ignore = inspection.compare(criteria, {});
                             inspection.showMarks(0);
                         }),
                         budget};
        });
    }
}
#endif

} // namespace

void addWindowRows([[maybe_unused]] bool withDevice)
{
    const std::filesystem::path shared =
        qEnvironmentVariable("DELTASCOPE_SHARED_DIR", "../shared").toStdString();
    if (const auto folder = shared / "cases/screenshots/odiff"; exists(folder))
        addCpuFrameRows(folder);
#if DELTASCOPE_HAS_CUDA
    if (withDevice && qEnvironmentVariableIsSet("DISPLAY"))
        addInteropRows();
#endif
}

} // namespace deltascope::bench
