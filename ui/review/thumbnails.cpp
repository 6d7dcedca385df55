#include "ui/review/thumbnails.h"

#include "core/base/text.h"
#include "core/engine/comparison.h"
#include "core/trace/plot/curves.h"
#include "core/trace/plot/drawing.h"
#include "core/trace/plot/scene.h"
#include "core/trace/plot/ticks.h"
#include "ui/plots/painter_canvas.h"
#include "ui/session/inspection.h"
#include "ui/session/pair_loader.h"
#include "ui/session/text.h"
#include "ui/viewer/display.h"
#include "ui/viewer/viewport.h"

#include <QPainter>

namespace deltascope::ui {
namespace {

constexpr QSize pixels = Thumbnails::size * 2; // Sharp on a dense screen too.
constexpr QRgb backdrop = 0xffc9cdd4;

/// Moves are pale and come first, so that no other change is hidden, however small it is.
void markChanges(QImage& picture, std::span<const core::Change> changes, const PaneMapping& pane)
{
    using enum core::Change::Kind;
    QPainter painter(&picture);
    for (const auto& [kind, colour] : {std::pair(Moved, kernels::movedColour),
                                       {Inserted, kernels::unpairedColour},
                                       {Removed, kernels::removedColour},
                                       {Changed, kernels::differingColour}}) {
        QColor tint(colour);
        tint.setAlpha(kind == Moved ? 50 : 110);
        painter.setBrush(tint);
        painter.setPen(kind == Moved ? QPen(Qt::NoPen) : QPen(QColor(colour), 3));
        for (const core::Change& change : changes) {
            if (change.kind == kind && !change.faint && (kind == Moved || !change.pushed))
                painter.drawRect(pane.toWidget(toQt(change.test)));
        }
    }
}

QImage pictureOf(const core::LoadedPair& pair, const core::PairResult& listed)
{
    const auto inspection = Inspection::create(pair, kernels::Memory::Host);
    Display display;
    display.view = View::Test;
    Outcome outcome;
    const bool byChanges = listed.verdict == core::Verdict::Fail && core::showsChanges(listed);
    if (byChanges) {
        display.page = core::worstPage(listed);
    } else if (listed.verdict == core::Verdict::Fail) {
        display.view = View::Highlight;
        Criteria criteria{listed.options, {}};
        criteria.options.alsoAccept.clear();
        outcome.result = inspection->compare(criteria, {});
        display.page = core::worstPage(outcome.result);
        inspection->showMarks(display.page);
    }
    const ShownLayer shown(*pair.images(), display);
    Viewport viewport;
    viewport.setImageSize(shown.extent());
    viewport.setPaneSize(pixels);
    FrameOrder order{
        shown.pageIndex, 0, requestFor(display, shown, {}), {pixels.width(), pixels.height()}};
    order.colourView = colourViewFor(display, shown, order.request);
    order.request.placement = viewport.placement();
    order.request.background = backdrop;
    order.request.underlay = sceneUnderlay(outcome.result);
    QImage picture = inspection->render(order).image().copy();
    if (byChanges)
        markChanges(picture, core::changesOn(display.page, listed.image().changes),
                    {picture.rect(), order.request.placement});
    return picture;
}

QImage sketchOf(const core::LoadedPair& pair, const core::PairResult& listed)
{
    core::Comparison comparison(pair);
    const core::PlotModel model(comparison.traces(comparison.evaluate(listed.options)));
    const core::TraceView view = core::usualView(model);
    const core::AxisWindow range(view.range, view.logarithmic);
    const core::PlotFrame frame =
        model.frame(view.current, model.signal(view.current).componentFor(view.component), range,
                    pixels.width());
    const core::PlotArea area{
        {{}, {pixels.width(), pixels.height()}}, range, core::withMargin(frame.values)};

    QImage image(pixels, QImage::Format_RGB32);
    image.fill(Qt::white);
    QPainter painter(&image);
    PainterCanvas canvas(painter, QPalette(Qt::white));
    core::drawCurve(canvas, area, frame, &core::PlotColumn::test, core::Ink::Test, 3);
    core::drawCurve(canvas, area, frame, &core::PlotColumn::reference, core::Ink::Reference, 3);
    return image;
}

QImage thumbnailOf(const core::PairResult& listed)
{
    if (listed.kind == core::PairKind::FileBytes)
        return {};
    try {
        const core::LoadedPair pair =
            loadFiles({toQt(listed.reference), toQt(listed.test)}, listed.options).withBothSides();
        return pair.images() ? pictureOf(pair, listed) : sketchOf(pair, listed);
    } catch (const std::exception&) {
        return {}; // The row's verdict, or opening it, tells the user why.
    }
}

} // namespace

QImage Thumbnails::of(const core::PairResult& result)
{
    constexpr std::size_t mostWanted = 40; // Older ones have scrolled out of sight.
    const QString key = toQt(result.name + result.referenceHash + result.testHash +
                             core::shellLine(core::toArguments(result.options)));
    if (const QImage* made = m_made.object(key))
        return *made;
    if (result.verdict == core::Verdict::Error || key == m_making)
        return {};
    std::erase_if(m_wanted, [&](const auto& wanted) { return wanted.first == key; });
    m_wanted.emplace_front(key, result);
    if (m_wanted.size() > mostWanted)
        m_wanted.pop_back();
    if (!m_making)
        makeNext();
    return {};
}

void Thumbnails::makeNext()
{
    m_making = m_wanted.front().first;
    m_lane.run([this, listed = std::move(m_wanted.front().second)](const Lane::Job& job) {
        job.reply([this, image = thumbnailOf(listed)] {
            m_made.insert(*std::exchange(m_making, {}), new QImage(image));
            if (!m_wanted.empty())
                makeNext();
            emit ready();
        });
    });
    m_wanted.pop_front();
}

} // namespace deltascope::ui
