#include "core/trace/plot/drawing.h"

#include "core/base/units.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace deltascope::core {

namespace {

constexpr double farAway = 1e6; ///< A canvas's coordinates may overflow some way beyond this.

void drawGrid(Canvas& canvas, const PlotArea& area, const Ticks& along, std::string_view unit)
{
    const auto [from, to] = area.box;
    canvas.fill({{from.x - 1, from.y - 1}, {to.x + 1, to.y + 1}}, Ink::Frame);
    canvas.fill(area.box, Ink::Paper);
    for (const Tick& tick : along.ticks) {
        const double x = std::round(area.x(tick.position));
        canvas.fill({{x, from.y}, {x + 1, to.y}}, Ink::Grid);
    }
    const Ticks up = valueTicks(area.values, unit,
                                std::max(3, static_cast<int>(std::lround((to.y - from.y) / 40))));
    for (const Tick& tick : up.ticks) {
        const double y = std::round(area.y(tick.position));
        canvas.fill({{from.x, y}, {to.x, y + 1}}, Ink::Grid);
        canvas.write({from.x - 6, y}, tick.label, Ink::Label, Anchor::End);
    }
    canvas.write({from.x + 6, from.y + 10}, up.offset, Ink::Label, Anchor::Start);
}

/// Calls `draw` with each unbroken run of the columns that `belongs`.
void forRuns(const PlotFrame& frame, const std::function<bool(const PlotColumn&)>& belongs,
             const std::function<void(std::span<const PlotColumn>)>& draw)
{
    const auto end = frame.columns.end();
    for (auto first = std::ranges::find_if(frame.columns, belongs); first != end;) {
        const auto last = std::find_if_not(first, end, belongs);
        draw({first, last});
        first = std::find_if(last, end, belongs);
    }
}

/// Clips to the area, and shades what fails, at least three pixels wide.
void beginArea(Canvas& canvas, const PlotArea& area, const PlotFrame& frame)
{
    canvas.clip(area.box);
    for (const auto flag : {&PlotColumn::fails, &PlotColumn::nonFinite}) {
        forRuns(frame, flag, [&](std::span<const PlotColumn> run) {
            canvas.fill({{area.x(run.front().position) - 1.5, area.box.from.y},
                         {area.x(run.back().position) + 1.5, area.box.to.y}},
                        flag == &PlotColumn::fails ? Ink::Failing : Ink::NonFinite);
        });
    }
}

auto has(PlotCurve curve)
{
    return [curve](const PlotColumn& column) { return !(column.*curve).empty(); };
}

void drawBand(Canvas& canvas, const PlotArea& area, const PlotFrame& frame, PlotCurve band, Ink ink)
{
    forRuns(frame, has(band), [&](std::span<const PlotColumn> run) {
        std::vector<Spot> outline(2 * run.size());
        for (std::size_t i = 0; i < run.size(); ++i) {
            outline[i] = {area.x(run[i].position), area.y((run[i].*band).max)};
            outline.rbegin()[i] = {outline[i].x, area.y((run[i].*band).min)};
        }
        canvas.fill(outline, ink);
    });
}

/// A triangle that points at each trace's least and greatest sample.
void drawExtremes(Canvas& canvas, const PlotArea& area, const SignalFigures& signal)
{
    for (const auto& [extreme, ink, away] : {std::tuple(signal.referenceMax, Ink::Reference, -1.3),
                                             {signal.referenceMin, Ink::Reference, 1.3},
                                             {signal.testMax, Ink::Test, -1},
                                             {signal.testMin, Ink::Test, 1}}) {
        const Spot tip{area.x(extreme.at.position), area.y(extreme.value) + 3 * away};
        if (std::isfinite(extreme.value) && area.shows(extreme.at.position))
            canvas.fill(
                std::array<Spot, 3>{
                    {tip, {tip.x - 5, tip.y + 8 * away}, {tip.x + 5, tip.y + 8 * away}}},
                ink);
    }
}

/// A ring around it, and its figure.
void drawLargestError(Canvas& canvas, const PlotArea& area, const ChannelResult& channel)
{
    const double position = channel.signal->worst.position;
    if (channel.maxError == 0 || !area.shows(position))
        return;
    const Spot at{area.x(position), std::max(area.y(channel.maxError), area.box.from.y + 7)};
    const auto onRing = [&](double angle) {
        return Spot{at.x + 5 * std::cos(angle), at.y + 5 * std::sin(angle)};
    };
    std::array<Stretch, 12> ring;
    const double step = 2 * std::numbers::pi / ring.size();
    for (std::size_t i = 0; i < ring.size(); ++i)
        ring[i] = {onRing(i * step), onRing((i + 1) * step)};
    canvas.stroke(ring, Ink::Text, 1.3);
    const std::string label = quantityText(channel.maxError, channel.signal->unit);
    const double width = canvas.widthOf(label);
    const double left = at.x > area.box.from.x + area.width() / 2 ? at.x - 10 - width : at.x + 10;
    canvas.fill({{left - 2, at.y - 7}, {left + width + 2, at.y + 8}}, Ink::Paper);
    canvas.write({left, at.y}, label, Ink::Text, Anchor::Start);
}

/// From `end` leftward. Returns where it begins.
double drawLegend(Canvas& canvas, Spot end, const PlotFrame& frame)
{
    const auto add = [&](bool shown, std::string_view name, Ink ink, double height) {
        if (!shown)
            return;
        canvas.write(end, name, Ink::Label, Anchor::End);
        end.x -= canvas.widthOf(name) + 34;
        canvas.fill({{end.x + 14, end.y - height / 2}, {end.x + 29, end.y + height / 2}}, ink);
    };
    add(std::ranges::any_of(frame.columns, &PlotColumn::nonFinite), "NaN, Inf", Ink::NonFinite, 10);
    add(std::ranges::any_of(frame.columns, &PlotColumn::fails), "Fails", Ink::Failing, 10);
    add(std::ranges::any_of(frame.columns, has(&PlotColumn::envelope)), "Envelope", Ink::Envelope,
        10);
    add(std::ranges::any_of(frame.columns, has(&PlotColumn::band)), "Tolerance", Ink::Band, 10);
    add(true, "Test", Ink::Test, 2);
    add(true, "Reference", Ink::Reference, 3);
    return end.x;
}

} // namespace

double PlotArea::x(double position) const
{
    return std::clamp(box.from.x + (position - range.from) / range.length() * width(), -farAway,
                      farAway);
}

double PlotArea::y(double value) const
{
    // In halves, because the difference of two huge values could overflow.
    const double share = (value / 2 - values.min / 2) / (values.max / 2 - values.min / 2);
    return std::clamp(box.to.y - share * (box.to.y - box.from.y), -farAway, farAway);
}

PlotLayout::PlotLayout(Size canvas, double lineHeight, AxisRange range, const PlotFrame& frame)
    : line(lineHeight)
{
    const Stretch whole{{std::round(4.5 * line) + 10, line + 12},
                        {canvas.width - 24.0, canvas.height - 2 * line - 10}};
    const double middle = std::round(std::lerp(whole.from.y, whole.to.y, 0.62));
    values = {{whole.from, {whole.to.x, middle}}, range, withMargin(frame.values)};
    errors = {{{whole.from.x, middle + line + 12}, whole.to},
              range,
              withMargin({0, frame.errors.max > 0 ? frame.errors.max : 1})};
}

/// As a bar for each column and the shortest line from one to the next, because one long line
/// through dense noise takes seconds to draw.
void drawCurve(Canvas& canvas, const PlotArea& area, const PlotFrame& frame, PlotCurve curve,
               Ink ink, double width)
{
    const bool dots = frame.perSample && std::ssize(frame.columns) < area.width() / 10;
    std::vector<Stretch> bars;
    std::vector<Stretch> links;
    forRuns(frame, has(curve), [&](std::span<const PlotColumn> run) {
        for (std::size_t i = 0; i < run.size(); ++i) {
            const Bounds here = run[i].*curve;
            const double x = area.x(run[i].position);
            if (dots || run.size() == 1 || here.min < here.max)
                bars.push_back({{x, area.y(here.max)}, {x, area.y(here.min)}});
            if (i == 0)
                continue;
            const Bounds last = run[i - 1].*curve;
            const double from = std::clamp(std::midpoint(here.min, here.max), last.min, last.max);
            const Spot start{area.x(run[i - 1].position), area.y(from)};
            const bool barsTouch =
                here.min < from && from < here.max && last.min < last.max && x - start.x <= width;
            if (!barsTouch)
                links.push_back({start, {x, area.y(std::clamp(from, here.min, here.max))}});
        }
    });
    canvas.stroke(links, ink, width);
    canvas.stroke(bars, ink, dots ? width + 3 : width);
}

Stretch drawPlots(Canvas& canvas, const PlotLayout& layout, const PlotFrame& frame,
                  const Axis& axis, const ChannelResult& channel, Component component)
{
    const auto& [line, values, errors] = layout;
    const Ticks ticks = axisTicks(axis, values.range,
                                  std::max(2, static_cast<int>(std::lround(values.width() / 100))));
    drawGrid(canvas, values, ticks, unitOf(component, channel.signal->unit));
    drawGrid(canvas, errors, ticks, channel.signal->unit);
    const double below = errors.box.to.y + 4 + line / 2;
    for (const Tick& tick : ticks.ticks)
        canvas.write({errors.x(tick.position), below}, tick.label, Ink::Label, Anchor::Middle);
    canvas.write({errors.box.from.x + errors.width() / 2, below + line},
                 axis.name + ' ' + ticks.offset, Ink::Label, Anchor::Middle);
    canvas.write({errors.box.from.x, errors.box.from.y - 4 - line / 2}, "|test − reference|",
                 Ink::Text, Anchor::Start);

    beginArea(canvas, values, frame);
    drawBand(canvas, values, frame, &PlotColumn::band, Ink::Band);
    drawBand(canvas, values, frame, &PlotColumn::envelope, Ink::Envelope);
    // Wider, so that it still shows where the test lies right on top of it.
    drawCurve(canvas, values, frame, &PlotColumn::reference, Ink::Reference, 3);
    drawCurve(canvas, values, frame, &PlotColumn::test, Ink::Test, 1.3);
    // A complex signal's extremes are those of its magnitude.
    if (!channel.signal->complex || component == Component::Magnitude)
        drawExtremes(canvas, values, *channel.signal);
    beginArea(canvas, errors, frame);
    drawCurve(canvas, errors, frame, &PlotColumn::allowed, Ink::Allowed, 1.3);
    drawCurve(canvas, errors, frame, &PlotColumn::error, Ink::Error, 1.3);
    drawLargestError(canvas, errors, channel);
    canvas.clip({});

    const double above = values.box.from.y - 4;
    return {{values.box.from.x, above - line},
            {drawLegend(canvas, {values.box.to.x, above - line / 2}, frame), above}};
}

} // namespace deltascope::core
