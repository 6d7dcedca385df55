#include "ui/window/frame_strip.h"

#include "core/suite/sequence.h"
#include "ui/session/text.h"
#include "ui/style/icons.h"
#include "ui/style/widgets.h"
#include "ui/window/image_screen.h"

#include <QComboBox>
#include <QGridLayout>

namespace deltascope::ui {

namespace {

/// Two or three numbered screenshots are seldom a sequence.
constexpr std::size_t fewestNumberedFrames = 4;
constexpr std::chrono::milliseconds frameTime(1000 / 24);

} // namespace

FrameStrip::FrameStrip(Workspace& workspace, ImageScreen& screen, QMenu& menu)
    : m_workspace(workspace), m_screen(screen),
      m_figures(named(new QComboBox, tr("Figure by frame"))), m_plot(new FramePlot)
{
    setObjectName("footer");
    for (const core::Figure& each : core::allFigures())
        m_figures->addItem(toQt(each.label));
    m_figures->setCurrentText(toQt(core::figureNamed("max_error")->label));
    m_figures->setFocusPolicy(Qt::TabFocus);
    m_figures->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_figures->setMinimumContentsLength(9);

    menu.addSeparator();
    m_commands << addCommand(
        menu, tr("Previous frame"), Qt::Key_Less, [this] { step(-1); }, icon(Glyph::StepBack));
    m_play = addToggle(menu, tr("Play the frames"), Qt::ALT | Qt::Key_P, false,
                       [this](bool on) { m_play->setIcon(icon(on ? Glyph::Pause : Glyph::Play)); });
    m_play->setIcon(icon(Glyph::Play));
    m_commands << m_play
               << addCommand(
                      menu, tr("Next frame"), Qt::Key_Greater, [this] { step(1); },
                      icon(Glyph::StepOn));

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(8, 4, 12, 4);
    grid->setSpacing(2);
    for (int column = 0; QAction * command : std::as_const(m_commands)) {
        auto* button = named(new QToolButton, command->text());
        button->setDefaultAction(command);
        button->setFocusPolicy(Qt::TabFocus);
        grid->addWidget(button, 1, column++, Qt::AlignHCenter);
    }
    grid->addWidget(m_figures, 0, 0, 1, 3);
    grid->setColumnMinimumWidth(3, 8);
    grid->addWidget(m_plot, 0, 4, 2, 1);
    grid->setColumnStretch(4, 1);

    m_playback.setInterval(frameTime);
    m_refreshDelay.setSingleShot(true);
    connect(&m_playback, &QTimer::timeout, this, &FrameStrip::advance);
    connect(m_play, &QAction::toggled, this,
            [this](bool on) { on ? m_playback.start() : m_playback.stop(); });
    connect(m_plot, &FramePlot::picked, this,
            [this](int frame) { step(frame - m_plot->current()); });
    connect(m_figures, &QComboBox::currentIndexChanged, this, &FrameStrip::refresh);
    connect(&workspace, &Workspace::pairChanged, this, &FrameStrip::refresh);
    connect(&screen.controller(), &Controller::outcomeChanged, this, &FrameStrip::refresh);
    connect(&screen.display(), &DisplayModel::changed, this, [this] {
        if (m_items.empty())
            m_plot->setCurrent(static_cast<int>(m_screen.display().current().page));
    });
    connect(&m_refreshDelay, &QTimer::timeout, this, &FrameStrip::refresh);
    connect(&workspace.review().model(), &SuiteModel::resultsChanged, &m_refreshDelay,
            qOverload<>(&QTimer::start));
    connect(&workspace.review(), &SuiteReview::closing, this, [this] {
        m_items.clear();
        m_plot->setBars({}, figure());
    });
    refresh();
}

const core::Figure& FrameStrip::figure() const
{
    return core::allFigures()[m_figures->currentIndex()];
}

/// Pages with names of their own are the parts of one picture.
bool FrameStrip::showsAnimation() const
{
    const auto& files = m_workspace.pair().files;
    if (!files || !files->images())
        return false;
    const std::vector<core::AlignedPage>& pages = files->images()->pages;
    return pages.size() > 1 && pages[1].name == "page 2";
}

void FrameStrip::refresh()
{
    const std::optional<SuiteReview::Item> item = m_workspace.item();
    const bool animation = showsAnimation();
    m_items.clear();
    if (item && !animation && !m_workspace.review().suite()->isOfCandidates())
        m_items = core::sequenceOf(m_workspace.review().suite()->entries, *item);
    if (m_items.size() < fewestNumberedFrames)
        m_items.clear();
    m_screen.controller().setExtraMetric(animation ? figure().metric : nullptr);
    if (animation)
        plotPages();
    else if (!m_items.empty())
        plotSuite(*item);

    const bool hasFrames = animation || !m_items.empty();
    setVisible(hasFrames);
    for (QAction* command : std::as_const(m_commands))
        command->setVisible(hasFrames);
    if (!hasFrames && m_play->isChecked())
        m_play->trigger();
}

void FrameStrip::plotPages()
{
    const core::PairResult& result = m_screen.controller().outcome().result;
    const bool compared = m_screen.controller().pair() && !m_workspace.pair().paths.onlySide();
    const std::vector<std::optional<double>> values = figure().byPage(result);
    std::vector<FramePlot::Bar> bars(m_workspace.pair().files->images()->pages.size());
    for (std::size_t page = 0; page < bars.size(); ++page) {
        bars[page].name = tr("Frame %1").arg(page + 1);
        if (compared && page < values.size()) {
            bars[page].value = values[page];
            bars[page].fails =
                result.verdict != core::Verdict::Pass && result.pages[page].differing > 0;
        }
    }
    m_plot->setBars(std::move(bars), figure());
    m_plot->setCurrent(static_cast<int>(m_screen.display().current().page));
}

void FrameStrip::plotSuite(SuiteReview::Item shown)
{
    SuiteReview& review = m_workspace.review();
    std::vector<FramePlot::Bar> bars;
    for (const SuiteReview::Item item : m_items) {
        FramePlot::Bar& bar = bars.emplace_back();
        bar.name = toQt(review.suite()->entries[item].name).section('/', -1);
        if (review.model().has(item)) {
            bar.value = figure().of(review.model().result(item));
            bar.fails = review.model().result(item).verdict != core::Verdict::Pass;
        }
    }
    m_plot->setBars(std::move(bars), figure());
    m_plot->setCurrent(static_cast<int>(std::ranges::find(m_items, shown) - m_items.begin()));
    if (!review.running())
        review.measure(figure(), m_items);
}

/// Past the last frame comes the first.
void FrameStrip::goTo(int frame)
{
    const auto count = static_cast<int>(m_plot->bars().size());
    if (count == 0)
        return;
    frame = (frame + count) % count;
    m_plot->setCurrent(frame);
    if (m_items.empty())
        m_screen.display().set(&Display::page, frame);
    else
        emit itemPicked(m_items[frame], m_items[(frame + 1) % count]);
}

void FrameStrip::step(int by)
{
    if (m_play->isChecked())
        m_play->trigger();
    goTo(m_plot->current() + by);
}

/// No frame is skipped: where they are slow to read or to draw, playback slows down.
void FrameStrip::advance()
{
    const ImageController& controller = m_screen.controller();
    const bool awaited = m_workspace.pair().files && m_workspace.pair().files->images() &&
                         controller.awaitsFigures();
    if (!m_workspace.loader().busy() && !awaited && !controller.drawing())
        goTo(m_plot->current() + 1);
}

} // namespace deltascope::ui
