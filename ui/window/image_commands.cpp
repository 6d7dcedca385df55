#include "ui/window/image_screen.h"

#include "ui/panels/display_bar.h"
#include "ui/panels/probe.h"
#include "ui/panels/view_bar.h"
#include "ui/session/text.h"
#include "ui/style/icons.h"
#include "ui/style/widgets.h"
#include "ui/viewer/viewer_input.h"

#include <QActionGroup>
#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

namespace deltascope::ui {

void ImageScreen::addViewCommands(QToolBar& views)
{
    QMenu& menu = addMenu(tr("&View"));
    auto* group = new QActionGroup(this);
    for (const ViewInfo& info : allViews()) {
        if (info.view == View::Difference || info.view == View::Min || info.metric)
            menu.addSeparator();
        QAction* action = addToggle(menu, info.title, QKeySequence(info.key),
                                    info.view == m_display.current().view,
                                    [this, &info](bool) { setView(info.view); });
        action->setToolTip(QString("%1: %2 (%3)").arg(info.title, info.help, info.key));
        action->setData(static_cast<int>(info.view));
        m_needPair << group->addAction(action);
    }
    views.addWidget(new ViewBar(group->actions(), m_display));
    connect(&m_display, &DisplayModel::changed, group, [this, group] {
        group->actions().at(static_cast<int>(m_display.current().view))->setChecked(true);
    });

    menu.addSeparator();
    m_needPair << addToggle(menu, tr("Outlines and markers"), Qt::Key_L, true,
                            [this](bool on) { m_display.set(&Display::outlines, on); });
    QAction* follow = addToggle(menu, tr("Follow moved content"), Qt::ALT | Qt::Key_A, true,
                                [this](bool on) { m_display.set(&Display::followMoves, on); });
    connect(&m_display, &DisplayModel::changed, follow,
            [this, follow] { follow->setChecked(m_display.current().followMoves); });
    m_needPair << follow;
    addToggle(menu, tr("Timing overlay"), Qt::Key_F3, false, [this](bool on) {
        m_display.set(&Display::overlay, on);
    })->setEnabled(DELTASCOPE_HAS_IMGUI && m_viewer->presenter().kind() == PresenterKind::OpenGl);
}

void ImageScreen::addToneCommands()
{
    QMenu& menu = addMenu(tr("&Display"));
    const auto addPair = [&](const QString& up, const QString& down, Qt::Key key,
                             const std::function<void(int)>& step) {
        addCommand(menu, up, key, [step] { step(1); });
        addCommand(menu, down, Qt::SHIFT | key, [step] { step(-1); });
    };
    const Display& now = m_display.current();
    addPair(tr("Raise exposure"), tr("Lower exposure"), Qt::Key_E, [this, &now](int by) {
        m_display.set(&Display::exposure, std::clamp(now.exposure + 0.5 * by, -64.0, 64.0));
    });
    addPair(tr("Raise offset"), tr("Lower offset"), Qt::Key_O,
            [this, &now](int by) { m_display.set(&Display::offset, now.offset + 0.1 * by); });
    addPair(tr("Double the gain"), tr("Halve the gain"), Qt::Key_G, [this, &now](int by) {
        m_display.set(&Display::gain, std::clamp(std::ldexp(now.gain, by), 1.0 / 64, 65536.0));
    });
    addCommand(menu, tr("Fit the exposure to the samples"), Qt::Key_Y, [this, &now] {
        findExtremes([this, &now](const core::ChannelStatistics& found, const core::Layer& layer) {
            m_display.set(now.fittedTo(static_cast<double>(found.min),
                                       static_cast<double>(found.max), layer,
                                       m_viewer->frame().order.request.tone.route[0]));
        });
    });
    addCommand(menu, tr("Reset the display"), Qt::Key_R,
               [this, &now] { m_display.set(now.untuned()); });
    menu.addSeparator();
    addPair(tr("Next channel"), tr("Previous channel"), Qt::Key_C,
            [this](int by) { m_displayBar->stepChannel(by); });
    addPair(tr("Next changed layer"), tr("Previous changed layer"), Qt::Key_Q,
            [this](int by) { stepLayer(by); });
    addCommand(menu, tr("Copy the probe"), QKeySequence::Copy, [this] {
        if (!m_probe->text().isEmpty())
            QGuiApplication::clipboard()->setText(m_probe->text());
    });
}

void ImageScreen::addMaskCommands(QToolBar& tools)
{
    QMenu& menu = addMenu(tr("&Mask"));
    auto* group = new QActionGroup(this);
    const auto addTool = [&](Tool tool, const QString& title, Qt::Key key, Glyph glyph) {
        QAction* action = addToggle(menu, title, key, tool == m_tool.tool(),
                                    [this, tool](bool) { m_tool.setTool(tool); });
        action->setIcon(icon(glyph));
        tools.addAction(group->addAction(action));
    };
    addTool(Tool::Pan, tr("Pan"), Qt::Key_V, Glyph::Pan);
    addTool(Tool::IgnoreBox, tr("Ignore a box"), Qt::Key_I, Glyph::IgnoreBox);
    addTool(Tool::RegionOfInterest, tr("Region of interest"), Qt::Key_W, Glyph::RegionOfInterest);
    addTool(Tool::Brush, tr("Brush"), Qt::Key_B, Glyph::Brush);
    addTool(Tool::Eraser, tr("Eraser"), Qt::Key_X, Glyph::Eraser);
    addCommand(menu, tr("Smaller brush"), Qt::Key_Comma,
               [this] { m_tool.setBrushSize(m_tool.brushSize() / 2); });
    addCommand(menu, tr("Larger brush"), Qt::Key_Period,
               [this] { m_tool.setBrushSize(m_tool.brushSize() * 2); });

    menu.addSeparator();
    addCommand(menu, tr("Delete the box"), QKeySequence::Delete, [this] {
        m_tool.deleteBox(centreOf(m_viewer->cursorPixel().value_or(core::Point{-1, -1})));
    });
    tools.addAction(addCommand(
        menu, tr("Invert the mask"), Qt::CTRL | Qt::Key_I,
        [this] { m_criteria.edit(tr("Invert the mask"), m_criteria.current().inverted()); },
        icon(Glyph::Invert)));
    addCommand(menu, tr("Clear the mask"), Qt::CTRL | Qt::Key_Delete,
               [this] { m_criteria.edit(tr("Clear the mask"), m_criteria.current().unmasked()); });
    menu.addSeparator();
    addMaskFileCommands(menu);
    m_needPair << menu.actions();
    connect(&m_tool, &MaskTool::changed, group, [this, group] {
        group->actions().at(static_cast<int>(m_tool.tool()))->setChecked(true);
    });
}

void ImageScreen::addMaskFileCommands(QMenu& menu)
{
    addCommand(menu, tr("Load a mask…"), Qt::CTRL | Qt::Key_M, [this] {
        askForFiles(*this, {tr("Load a mask")}, [this](const QStringList& files) {
            m_exporter.checkMask(files.front(), maskSize(), [this, file = toPath(files.front())] {
                Criteria next{m_criteria.options(), {}};
                next.options.mask = file;
                m_criteria.edit(tr("Load a mask"), std::move(next));
            });
        });
    });
    addCommand(menu, tr("Save the mask…"), Qt::CTRL | Qt::SHIFT | Qt::Key_M, [this] {
        askForFiles(*this, {tr("Save the mask"), QFileDialog::AnyFile, {tr("PNG (*.png)")}, "mask"},
                    [this](const QStringList& files) {
                        m_exporter.saveMask(files.front(), m_criteria.current(), maskSize());
                    });
    });
}

void ImageScreen::addGoCommands(QToolBar& tools)
{
    QMenu& menu = addMenu(tr("&Go"));
    const auto addButton = [&](const QString& text, Qt::Key key, Glyph glyph, auto run) {
        tools.addAction(addCommand(menu, text, key, run, icon(glyph)));
    };
    tools.addSeparator();
    addButton(tr("Fit"), Qt::Key_F, Glyph::Fit, [this] { m_viewer->steer(&Viewport::fit); });
    addButton(tr("Actual size"), Qt::Key_Z, Glyph::ActualSize, [this] { m_input->zoomTo(1); });
    // To whole powers of two, at which pixels are all of one size.
    const auto octave = [this] { return std::log2(m_viewer->viewport().zoom()); };
    addCommand(menu, tr("Zoom in"), Qt::Key_Plus, [this, octave] {
        m_input->zoomTo(std::exp2(std::floor(octave() + 1.01)));
    })->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    addCommand(menu, tr("Zoom out"), Qt::Key_Minus,
               [this, octave] { m_input->zoomTo(std::exp2(std::ceil(octave() - 1.01))); });
    menu.addSeparator();
    tools.addSeparator();
    addButton(tr("Previous place"), Qt::Key_P, Glyph::Previous,
              [this] { emit findingStepped(-1); });
    addButton(tr("Next place"), Qt::Key_N, Glyph::Next, [this] { emit findingStepped(1); });
    m_needPair << menu.actions().last(2);
    for (const auto& [title, key, place] :
         {std::tuple(tr("Least sample"), Qt::Key_Home, &core::ChannelStatistics::minAt),
          {tr("Greatest sample"), Qt::Key_End, &core::ChannelStatistics::maxAt}}) {
        addCommand(menu, title, Qt::CTRL | key, [this, at = place] {
            findExtremes(
                [this, at](const auto& found, const core::Layer&) { goToPixel(found.*at); });
        });
    }
}

} // namespace deltascope::ui
