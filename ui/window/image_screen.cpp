#include "ui/window/image_screen.h"

#include "ui/panels/display_bar.h"
#include "ui/panels/legend.h"
#include "ui/panels/probe.h"
#include "ui/style/widgets.h"
#include "ui/viewer/viewer_input.h"

#include <QApplication>
#include <QGridLayout>
#include <QKeyEvent>

namespace deltascope::ui {

ImageScreen::ImageScreen(CriteriaModel& criteria, BackendChoice& backend, Exporter& exporter,
                         PresenterKind presenter)
    : m_criteria(criteria), m_exporter(exporter), m_tool(criteria), m_controller(criteria, backend),
      m_viewer(new ImageViewer(m_controller, criteria, m_display, m_tool, presenter)),
      m_input(new ViewerInput(*m_viewer, m_display, m_tool)), m_views(makeToolBar(tr("Views"))),
      m_probe(new Probe), m_legend(new Legend)
{
    QToolBar* controls = makeToolBar(tr("Display"));
    QToolBar* tools = makeToolBar(tr("Tools"), Qt::Vertical);
    m_displayBar = new DisplayBar(*controls, m_controller, criteria, m_display, m_tool);
    controls->setFixedHeight(fontMetrics().height() + 20);
    addViewCommands(*m_views);
    addToneCommands();
    addMaskCommands(*tools);
    addGoCommands(*tools);

    auto* footer = new QFrame;
    footer->setObjectName("footer");
    auto* strip = new QHBoxLayout(footer);
    strip->setContentsMargins(10, 5, 12, 4);
    strip->setSpacing(24);
    strip->addWidget(m_probe, 2);
    strip->addWidget(m_legend, 1);

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->addWidget(controls, 0, 0, 1, 2);
    grid->addWidget(tools, 1, 0);
    grid->addWidget(m_viewer, 1, 1);
    grid->addWidget(footer, 2, 0, 1, 2);
    grid->setRowStretch(1, 1);
    grid->setColumnStretch(1, 1);
    setFocusProxy(m_viewer);

    connect(&m_controller, &ImageController::pairChanged, &m_extremesLane, &Lane::cancel);
    connect(m_viewer, &ImageViewer::frameShown, this, &ImageScreen::updateFooter);
    connect(m_viewer, &ImageViewer::cursorMoved, this, &ImageScreen::updateFooter);
    connect(&m_display, &DisplayModel::changed, this, &ImageScreen::followDisplay);
    m_flipTimer.setInterval(500);
    connect(&m_flipTimer, &QTimer::timeout, this, [this] {
        m_display.set(&Display::flipOnReference, !m_display.current().flipOnReference);
    });
    qApp->installEventFilter(this);
}

ImageScreen::~ImageScreen()
{
    qApp->removeEventFilter(this);
    deleteWidgets();
}

void ImageScreen::setPair(const OpenPair& pair)
{
    m_display.set(&Display::onlySide, pair.paths.onlySide());
    m_controller.setPair(pair.filesOfKind(core::PairKind::Image));
}

void ImageScreen::goToRegion(std::size_t region)
{
    const std::vector<core::Region>& regions = m_controller.outcome().result.image().regions;
    if (region >= regions.size())
        return;
    const core::Region target = regions[region];
    m_display.set(&Display::page, target.page);
    m_viewer->steer(
        [&](Viewport& viewport) { viewport.frame(toQt(target.box), 16 * devicePixelRatioF()); });
    m_viewer->setCurrentRegion(region);
    m_viewer->setCursorPixel(target.at);
}

void ImageScreen::goToChannel(std::size_t channel)
{
    const core::ChannelResult target = m_controller.outcome().result.channels.at(channel);
    m_display.set(&Display::page, target.page);
    m_display.set(&Display::layer, target.layer);
    if (target.maxError > 0)
        goToPixel(target.at);
}

void ImageScreen::goToPixel(core::Point pixel)
{
    m_viewer->steer([&](Viewport& viewport) {
        viewport.zoomTo(std::max(viewport.zoom(), 16 * devicePixelRatioF()), viewport.paneCentre());
        viewport.centreOn(centreOf(pixel));
    });
    m_viewer->setCursorPixel(pixel);
}

void ImageScreen::findExtremes(
    std::function<void(const core::ChannelStatistics&, const core::Layer&)> take)
{
    if (!m_controller.pair())
        return;
    const Display& display = m_display.current();
    const ShownLayer shown(*m_controller.pair(), display);
    const kernels::FrameRequest request = requestFor(display, shown, m_controller.outcome().result);
    kernels::ChannelSet visible;
    for (const int channel : std::span(request.tone.route).first(3)) {
        if (channel != kernels::Tone::noChannel)
            visible.set(channel);
    }
    const bool reference = request.view == kernels::FrameView::Reference;
    m_extremesLane.run(
        [layer = shown.layer, reference, visible, take = std::move(take)](const Lane::Job& job) {
            job.reply([=, extremes = core::extremesOf(reference ? layer.reference : layer.test,
                                                      visible)] { take(extremes, layer); });
        });
}

QImage ImageScreen::snapshot()
{
    const std::optional<core::Point> cursor = m_viewer->cursorPixel();
    m_viewer->setCursorPixel({});
    QImage picture = m_viewer->presenter().widget().grab().toImage();
    m_viewer->setCursorPixel(cursor);
    return picture;
}

QString ImageScreen::status()
{
    if (m_viewer->frame().empty())
        return {};
    const double percent = 100 * m_viewer->frame().order.request.placement.zoom;
    return tr("%1%  ·  %2")
        .arg(QString::number(percent, percent < 10 ? 'g' : 'f', percent < 10 ? 2 : 0),
             m_viewer->path());
}

Gestures ImageScreen::gestures() const
{
    return {{tr("Hold Shift"), tr("Show the reference")},
            {tr("Wheel, pinch"), tr("Zoom at the pointer")},
            {tr("Right drag"), tr("Pan with any tool")},
            {tr("Arrows"), tr("Move the probe; with Alt by 16")},
            {tr("Ctrl+Arrows"), tr("Pan")},
            {tr("Space"), tr("Start or end a box or stroke")}};
}

bool ImageScreen::eventFilter(QObject* /*watched*/, QEvent* event)
{
    const QEvent::Type type = event->type();
    if ((type == QEvent::KeyPress || type == QEvent::KeyRelease) &&
        static_cast<QKeyEvent*>(event)->key() == Qt::Key_Shift) {
        const QWidget* focus = QApplication::focusWidget();
        const bool typing = focus && focus->testAttribute(Qt::WA_InputMethodEnabled);
        m_display.set(&Display::referenceHeld,
                      type == QEvent::KeyPress && !typing && isActiveWindow());
    } else if (type == QEvent::WindowDeactivate) {
        m_display.set(&Display::referenceHeld, false); // The release will go elsewhere.
    }
    return false;
}

core::Size ImageScreen::maskSize() const
{
    return m_controller.pair() ? m_controller.pair()->pages.front().referenceSize
                               : core::Size{1, 1};
}

void ImageScreen::followDisplay()
{
    const Display& display = m_display.current();
    m_controller.setPage(display.page);
    if (display.view != View::Flip || !display.flipTimed)
        m_flipTimer.stop();
    else if (!m_flipTimer.isActive())
        m_flipTimer.start();
}

void ImageScreen::updateFooter()
{
    if (!m_controller.pair())
        return;
    const ShownLayer shown(*m_controller.pair(), m_display.current());
    m_probe->showPixel(shown.layer, m_viewer->cursorPixel());
    m_legend->describe(m_viewer->frame(), shown.page, shown.layer);
    emit statusChanged();
}

} // namespace deltascope::ui
