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
    m_displayBar = new DisplayBar(*controls, m_controller, m_display, m_tool);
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
    strip->addWidget(m_probe, 4);
    strip->addWidget(m_legend, 3);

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
    connect(&m_controller, &ImageController::pairChanged, this, &ImageScreen::openOnChangedLayer);
    connect(&m_controller, &ImageController::outcomeChanged, this, &ImageScreen::chooseFirstView);
    m_shiftTimer.setSingleShot(true);
    m_shiftTimer.setInterval(180);
    connect(&m_shiftTimer, &QTimer::timeout, this,
            [this] { m_display.set(&Display::referenceHeld, true); });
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
    for (QAction* action : std::as_const(m_needPair))
        action->setVisible(!pair.paths.onlySide());
    if (pair.paths.onlySide())
        m_tool.setTool(Tool::Pan);
    m_viewSuitsPair = false;
    m_controller.setPair(pair.filesOfKind(core::PairKind::Image));
}

void ImageScreen::goToFinding(const Finding& finding)
{
    m_display.set(&Display::page, finding.page);
    m_display.set(&Display::layer, finding.layer.value_or(m_display.current().layer));
    const Display& display = m_display.current();
    const bool inReference =
        display.view == View::Reference ||
        (display.followMoves && display.view != View::Test && m_controller.outcome().realigned);
    const core::Rect box = finding.boxIn(inReference);
    // A change is shown with the words around it, and a region as closely as its pixels need.
    const QRectF area = toQt(finding.inReference ? core::grown(box, 24) : box);
    m_viewer->steer([&](Viewport& viewport) {
        viewport.frame(area, (finding.inReference ? 4 : 16) * devicePixelRatioF());
    });
    m_viewer->setCurrentFinding(finding);
    m_viewer->setCursorPixel(finding.inReference ? std::nullopt : std::optional(finding.at));
}

void ImageScreen::goToChannel(std::size_t /*index*/, const core::ChannelResult& channel)
{
    m_display.set(&Display::page, channel.page);
    m_display.set(&Display::layer, channel.layer);
    if (channel.maxError > 0)
        goToPixel(channel.at);
}

/// A sentence gives no page or layer, so they are those of what is known to lie at that pixel.
void ImageScreen::goToPlace(core::Point place)
{
    const std::vector<Finding> findings = m_controller.outcome().findings;
    const auto change = std::ranges::find_if(findings, [&](const Finding& each) {
        const bool isLine = place.x < 0 || place.y < 0;
        return each.inReference && (place.x < 0 || each.at.x == place.x) &&
               (place.y < 0 || each.at.y == place.y) &&
               (!isLine || each.kind < Finding::Kind::Moved);
    });
    if (change != findings.end())
        return goToFinding(*change);
    const auto box = std::ranges::find_if(findings, [&](const Finding& each) {
        return core::Point{each.box.x, each.box.y} == place && each.at != place &&
               each.box.size().area() < maskSize().area();
    });
    if (box != findings.end())
        return goToFinding(*box);
    if (place.x < 0 || place.y < 0) {
        m_viewer->steer([&](Viewport& viewport) {
            const QPointF at(static_cast<double>(place.x), static_cast<double>(place.y));
            viewport.frame(place.x < 0 ? QRectF(0, at.y(), viewport.imageSize().width(), 1)
                                       : QRectF(at.x(), 0, 1, viewport.imageSize().height()),
                           16);
        });
        return;
    }
    const std::vector<core::ChannelResult> channels = m_controller.outcome().finiteChannels();
    const auto channel = std::ranges::find_if(
        channels, [&](const auto& each) { return each.maxError > 0 && each.at == place; });
    if (const auto finding = std::ranges::find(findings, place, &Finding::at);
        finding != findings.end())
        goToFinding(*finding);
    else if (channel != channels.end())
        goToChannel(0, *channel);
    goToPixel(place);
}

void ImageScreen::stepLayer(int by)
{
    if (!m_controller.pair())
        return;
    std::set<std::pair<std::size_t, std::size_t>> changed;
    std::set<std::pair<std::size_t, std::size_t>> all;
    for (const core::ChannelResult& channel : m_controller.outcome().result.channels) {
        all.emplace(channel.page, channel.layer);
        if (channel.maxError > 0)
            changed.emplace(channel.page, channel.layer);
    }
    const ShownLayer shown(*m_controller.pair(), m_display.current());
    const std::pair here(shown.pageIndex, shown.layerIndex);
    changed.insert(here);
    all.insert(here);
    const auto& stops = changed.size() > 1 ? changed : all;
    const auto place = std::distance(stops.begin(), stops.find(here)) + by + std::ssize(stops);
    Display next = m_display.current();
    std::tie(next.page, next.layer) = *std::next(stops.begin(), place % std::ssize(stops));
    next.channel.reset();
    m_display.set(next);
}

void ImageScreen::openOnChangedLayer()
{
    if (!m_controller.pair())
        return;
    const ShownLayer shown(*m_controller.pair(), m_display.current());
    const core::PairResult& result = m_controller.outcome().result;
    const auto isShownAndChanged = [&](const core::ChannelResult& channel) {
        return channel.page == shown.pageIndex && channel.layer == shown.layerIndex &&
               channel.maxError > 0;
    };
    if (result.maxError > 0 && std::ranges::none_of(result.channels, isShownAndChanged))
        stepLayer(1);
}

void ImageScreen::setView(View view)
{
    m_viewIsChosen = true;
    m_display.set(&Display::view, view);
}

/// A heat map has no place for what was inserted, so such a pair opens side by side.
void ImageScreen::chooseFirstView()
{
    const Outcome& outcome = m_controller.outcome();
    if (m_viewIsChosen || !m_controller.pair() || outcome.stage != Outcome::Stage::Complete ||
        std::exchange(m_viewSuitsPair, true))
        return;
    const bool gained =
        std::ranges::count(outcome.findings, Finding::Kind::Inserted, &Finding::kind) > 0;
    m_display.set(&Display::view,
                  gained && outcome.realigned ? View::SideBySide : View::Difference);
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
    const kernels::FrameRequest request = requestFor(display, shown, m_controller.outcome());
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
    const bool isKey =
        type == QEvent::KeyPress || type == QEvent::KeyRelease || type == QEvent::ShortcutOverride;
    const bool isShift = isKey && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Shift;
    if (isShift && type == QEvent::KeyPress) {
        const QWidget* focus = QApplication::focusWidget();
        if (isActiveWindow() && !(focus && focus->testAttribute(Qt::WA_InputMethodEnabled)))
            m_shiftTimer.start();
    } else if (isShift ? type == QEvent::KeyRelease
                       : type == QEvent::ShortcutOverride || type == QEvent::Shortcut ||
                             type == QEvent::WindowDeactivate) {
        // With another key, Shift only changes what that key does. After the window has lost the
        // focus, the release goes elsewhere.
        m_shiftTimer.stop();
        m_display.set(&Display::referenceHeld, false);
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
    const ShownLayer shown(m_controller.pairIn(m_viewer->frame().order), m_display.current());
    m_probe->showPixel(shown.layer, m_viewer->cursorPixel());
    m_legend->describe(m_viewer->frame(), shown.page, shown.layer);
    emit layerShown(shown.pageIndex, shown.layerIndex);
    emit statusChanged();
}

} // namespace deltascope::ui
