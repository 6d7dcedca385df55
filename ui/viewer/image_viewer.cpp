#include "ui/viewer/image_viewer.h"

#include "ui/session/text.h"
#include "ui/style/theme.h"
#include "ui/viewer/annotations.h"
#include "ui/viewer/change_bands.h"
#include "ui/viewer/minimap.h"

#include <QEvent>
#include <QTimer>

namespace deltascope::ui {

ImageViewer::ImageViewer(ImageController& controller, const CriteriaModel& criteria,
                         const DisplayModel& display, MaskTool& tool, PresenterKind presenter)
    : m_controller(controller), m_criteria(criteria), m_display(display), m_tool(tool),
      m_presenter((presenter == PresenterKind::OpenGl ? makeGlPresenter : makeRasterPresenter)(
          {[this](QPainter& painter) { annotate(painter); }, [this] { return overlayFacts(); },
           [this] { refresh(); }},
          *this)),
      m_minimap(new Minimap(this))
{
    setAccessibleName(tr("Image viewer"));
    setAccessibleDescription(tr("Arrow keys move the probe, and with Ctrl the picture. Space "
                                "starts and ends a box or a stroke."));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(240, 160);
    m_presenter->widget().setAttribute(Qt::WA_TransparentForMouseEvents);

    connect(&controller, &ImageController::marksChanged, this, &ImageViewer::redraw);
    connect(&controller, &ImageController::outcomeChanged, this, &ImageViewer::refresh);
    connect(&controller, &ImageController::frameReady, this, &ImageViewer::present);
    connect(&controller, &ImageController::overviewReady, this, [this](const Frame& frame) {
        m_overviewStale = false;
        m_minimap->setFrame(frame);
    });
    // From one pair of a suite to the next, the picture must not flash.
    auto* blanking = new QTimer(this);
    blanking->setSingleShot(true);
    blanking->setInterval(200);
    connect(&controller, &ImageController::pairChanged, blanking, qOverload<>(&QTimer::start));
    connect(blanking, &QTimer::timeout, this, [this] {
        if (!m_controller.pair())
            present({});
    });
    connect(&display, &DisplayModel::changed, this, &ImageViewer::refresh);
    connect(&criteria, &CriteriaModel::changed, this, &ImageViewer::refresh);
    connect(&tool, &MaskTool::changed, this, &ImageViewer::refresh);
    connect(m_minimap, &Minimap::pointedAt, this,
            [this](QPointF at) { steer([at](Viewport& viewport) { viewport.centreOn(at); }); });
}

void ImageViewer::steer(const std::function<void(Viewport&)>& change)
{
    change(m_viewport);
    refresh();
}

std::vector<PaneMapping> ImageViewer::panes() const
{
    return panesOf(m_ordered.value_or(FrameOrder()).request, frameSize(), devicePixelRatioF());
}

PaneMapping ImageViewer::paneAt(QPointF position) const
{
    const std::vector<PaneMapping> all = panes();
    return position.x() < all.back().area.left() ? all.front() : all.back();
}

void ImageViewer::setCursorPixel(std::optional<core::Point> pixel)
{
    if (std::exchange(m_cursor, pixel) != pixel) {
        m_presenter->widget().update();
        emit cursorMoved();
    }
}

void ImageViewer::setCurrentFinding(const Finding& finding)
{
    m_currentFinding = finding;
    m_presenter->widget().update();
}

QString ImageViewer::path() const
{
    if (m_frame.device)
        return tr("CUDA-GL interop");
    const QString renderer =
        m_frame.renderedOn == kernels::Memory::Device ? tr("CUDA renderer") : tr("CPU renderer");
    return renderer +
           (m_presenter->kind() == PresenterKind::OpenGl ? tr(", OpenGL") : tr(", raster"));
}

void ImageViewer::resizeEvent(QResizeEvent* /*event*/)
{
    m_presenter->widget().resize(size());
    refresh();
}

void ImageViewer::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        refresh();
}

kernels::Size ImageViewer::frameSize() const
{
    const QSize pixels = (size() * devicePixelRatioF()).expandedTo({2, 1});
    return {pixels.width(), pixels.height()};
}

void ImageViewer::refresh()
{
    m_presenter->widget().update();
    if (!m_controller.pair() || !testAttribute(Qt::WA_Resized))
        return;
    const Display& display = m_display.current();
    const Outcome& outcome = m_controller.outcome();
    const ShownLayer shown(*m_controller.pair(), display);
    const std::span changes = core::changesOn(shown.pageIndex, outcome.result.image().changes);
    const bool realigned = display.realigns() && outcome.realigned;
    const kernels::Size size = frameSize();
    m_viewport.setImageSize(shown.extent());
    m_viewport.setPaneSize(
        QSize(static_cast<int>(size.width /
                               (display.drawn() == kernels::FrameView::SideBySide ? 2 : 1)),
              static_cast<int>(size.height)),
        qRound(captionRoom(fontMetrics()) * devicePixelRatioF()));
    m_minimap->follow(m_viewport.imageSize(), m_viewport.visibleArea());
    m_tool.setImageSize(shown.page.overlap());

    const bool onDevice = m_controller.backend() == kernels::Memory::Device;
    FrameOrder order{shown.pageIndex, shown.layerIndex,
                     requestFor(display, shown, realigned ? *outcome.realigned->outcome : outcome),
                     size, onDevice && m_presenter->takesDeviceFrames()};
    order.colourView = colourViewFor(display, shown, order.request);
    if (const core::Metric* metric = infoOf(display.view).metric;
        metric && isHeatMap(order.request.view)) {
        order.metric = metric;
        order.mapChannels = std::exchange(order.request.channels, kernels::allChannels);
        order.autoRange = display.range != HeatRange::FullScale;
    }
    order.realigned = realigned;
    order.request.placement = m_viewport.placement();
    if (display.followMoves && display.view == View::SideBySide && core::hasMoves(changes))
        order.request.testPlacement = placementInStep(m_viewport, changes);
    order.request.background = palette().dark().color().rgb();
    if (currentTheme() == Theme::Dark) {
        order.request.underlay.black = 0.2F;
        order.request.underlay.white = 0.82F;
    }
    order.request.patternSize = devicePixelRatioF() < 1.5 ? 8 : 16;
    if (std::exchange(m_ordered, order) == order)
        return;

    const FrameOrder overview =
        m_minimap->orderFor(order, sceneUnderlay(m_controller.outcome().result));
    const bool needed =
        !m_minimap->isHidden() && (m_overviewStale || m_minimap->frame().order != overview);
    m_controller.draw(order, needed ? std::optional(overview) : std::nullopt);
}

void ImageViewer::redraw()
{
    m_ordered.reset();

    m_overviewStale = true;
    refresh();
}

void ImageViewer::present(const Frame& frame)
{
    m_frame = frame;
    m_frameIsNew = true;
    m_presenter->present(frame);
    emit frameShown();
}

/// Follows the frame on show, not the viewport that runs ahead of it, so that the lines stay on
/// their pixels during a drag.
void ImageViewer::annotate(QPainter& painter)
{
    if (m_frame.empty() || !m_controller.pair())
        return;
    if (std::exchange(m_frameIsNew, false))
        QMetaObject::invokeMethod(&m_controller, &ImageController::frameIsOnScreen,
                                  Qt::QueuedConnection);
    if (m_ordered && m_ordered->size != frameSize()) // The window is on a screen of another scale.
        QMetaObject::invokeMethod(this, &ImageViewer::refresh, Qt::QueuedConnection);
    const ShownLayer shown(m_controller.pairIn(m_frame.order), m_display.current());
    const std::span findings(m_controller.outcome().findings);
    const Annotations annotations{
        .shown = shown,
        .request = m_frame.order.request,
        .picture = m_frame.image(),
        .panes = panesOf(m_frame.order.request, m_frame.order.size, devicePixelRatioF()),
        .options = m_criteria.options(),
        .findings = findings.first(m_display.current().outlines ? findings.size() : 0),
        .realigned = m_frame.order.realigned,
        .current = m_currentFinding,
        .selectedBox = m_tool.selectedBox(),
        .cursor = m_cursor,
        .brushSize = m_tool.paints() ? std::optional<double>(m_tool.brushSize()) : std::nullopt};
    annotations.paint(painter);
}

std::optional<OverlayFacts> ImageViewer::overlayFacts() const
{
    // A file without a partner is compared with itself, which must not show as a pass.
    if (!m_display.current().overlay || m_display.current().onlySide || m_frame.empty())
        return {};
    const Outcome& outcome = m_controller.outcome();
    const core::PairResult& result = outcome.result;
    const auto time = [](double milliseconds) { return tr("%1 ms").arg(milliseconds, 0, 'f', 2); };
    OverlayFacts facts{toQt(core::nameOf(result.verdict)).toUpper(),
                       verdictColour(result.verdict, Theme::Dark),
                       {{tr("Differing"), counted(result.differing)},
                        {tr("Max error"), figure(result.maxError)},
                        {tr("Rel. norm"), figure(result.relativeInfNorm)},
                        {tr("Comparison"), time(outcome.milliseconds)},
                        {tr("Frame"), time(m_frame.milliseconds)},
                        {tr("Path"), path()}},
                       {}};
    if (m_cursor)
        facts.magnified = panes().back().toWidget(centreOf(*m_cursor));
    return facts;
}

} // namespace deltascope::ui
