#include "core/trace/plot/drawing.h"

#include "core/base/text.h"
#include "core/trace/plot/curves.h"
#include "core/trace/plot/ticks.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <numeric>

namespace deltascope::core {

namespace {

int ticksUp(const PlotArea& area)
{
    return std::max(6, static_cast<int>(std::lround(area.height() / 36)));
}

Ticks ticksAlong(const Axis& axis, const PlotArea& area)
{
    return axisTicks(axis, area.range,
                     std::max(2, static_cast<int>(std::lround(area.width() / 90))));
}

void drawGrid(Canvas& canvas, const PlotArea& area, const Ticks& along, const Ticks& up,
              Ink frame = Ink::Frame)
{
    const auto [from, to] = area.box;
    canvas.fill({{from.x - 1, from.y - 1}, {to.x + 1, to.y + 1}}, frame);
    canvas.fill(area.box, Ink::Paper);
    for (const Tick& tick : along.ticks) {
        const double x = std::round(area.x(tick.position));
        canvas.fill({{x, from.y}, {x + 1, to.y}},
                    Paint(Ink::Grid).faded(tick.label.empty() ? 0.45 : 1));
    }
    double lastLabel = HUGE_VAL;
    for (const Tick& tick : up.ticks) {
        const double y = std::round(area.y(tick.position));
        canvas.fill({{from.x, y}, {to.x, y + 1}}, Ink::Grid);
        if (!tick.label.empty() && lastLabel - y >= 13)
            canvas.write({from.x - 6, lastLabel = y}, tick.label, Ink::Label, Anchor::End);
    }
    canvas.write({from.x + 6, from.y + 10}, up.offset, Ink::Label, Anchor::Start);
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
            canvas.fillOutline(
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
    const std::string label = errorText(channel, channel.maxError);
    const double width = canvas.widthOf(label);
    const double left = at.x > area.box.from.x + area.width() / 2 ? at.x - 10 - width : at.x + 10;
    canvas.fill({{left - 2, at.y - 7}, {left + width + 2, at.y + 8}}, Ink::Paper);
    canvas.write({left, at.y}, label, Ink::Text, Anchor::Start);
}

/// "fails, limit 5 mV", or where a lone signal is.
std::string standingOf(const PlottedSignal& signal)
{
    if (!signal.figures)
        return signal.in == PlottedSignal::In::Test ? "only in the test" : "only in the reference";
    const SignalFigures& figures = *signal.figures->signal;
    return (figures.passes ? "passes" : "fails") +
           (figures.limit == "exact" ? "" : ", limit " + figures.limit);
}

class ScenePainter {
public:
    ScenePainter(Canvas& canvas, const PlotLayout& layout, const PlotModel& model,
                 const PlotScene& scene, const Cursors& cursors)
        : m_canvas(canvas), m_layout(layout), m_model(model), m_scene(scene), m_cursors(cursors),
          m_axis(model.pair().result().trace().axis), m_along(ticksAlong(m_axis, layout.values))
    {
    }

    void draw()
    {
        std::vector<std::size_t> overlaid;
        for (std::size_t i = 0; i < m_scene.frames.size(); ++i) {
            if (isOverlaid(m_model, m_scene, i))
                overlaid.push_back(i);
            else
                drawSignal(i);
        }
        if (!overlaid.empty())
            drawOverlay(overlaid);
        std::visit([this](const auto& below) { drawBelow(below); }, m_scene.below);
        drawLegend();
        drawOverview();
        drawCursors();
    }

private:
    [[nodiscard]] PlottedSignal signalOf(std::size_t frame) const
    {
        return m_model.signal(m_scene.frames[frame].signal);
    }

    /// Where the line of text above a plot starts.
    [[nodiscard]] Spot titleAt(const PlotArea& area) const
    {
        return {area.box.from.x, area.box.from.y - 2 - m_layout.line / 2};
    }

    /// As much as fits before `end`. Moves `at` on.
    void writeOn(Spot& at, double end, std::string_view text, Ink ink)
    {
        const std::string shown = m_canvas.elided(text, end - at.x);
        m_canvas.write(at, shown, ink, Anchor::Start);
        at.x += m_canvas.widthOf(shown) + 12;
    }

    void drawValueGrid(std::size_t frame)
    {
        const PlotArea& area = m_layout.areas[frame];
        const PlottedSignal signal = signalOf(frame);
        const Ticks up =
            signal.own.words ? Ticks()
            : signal.own.dates
                ? momentTicks(area.values, ticksUp(area))
                : valueTicks(area.values, signal.unitOf(m_scene.frames[frame].component),
                             ticksUp(area));
        const bool stands = frame == m_scene.current && m_scene.frames.size() > 1;
        drawGrid(m_canvas, area, m_along, up, stands ? Ink::Label : Ink::Frame);
    }

    void drawTitle(std::size_t frame)
    {
        const PlotArea& area = m_layout.areas[frame];
        const PlottedSignal signal = signalOf(frame);
        const Component component = m_scene.frames[frame].component;
        Spot at = titleAt(area);
        writeOn(at, area.box.to.x, titleOf(signal, component), Ink::Text);
        const std::string standing = standingOf(signal);
        if (at.x + m_canvas.widthOf(standing) <= area.box.to.x)
            writeOn(at, area.box.to.x, standing,
                    signal.figures && signal.figures->signal->passes ? Ink::Allowed : Ink::Error);
        if (!m_cursors[0])
            return;
        const CursorValues values =
            m_model.valuesAt(m_scene.frames[frame].signal, component, *m_cursors[0]);
        const std::string reading =
            fmt::format("A: {} → {}", signal.valueText(component, values.reference),
                        signal.valueText(component, values.test));
        if (at.x + m_canvas.widthOf(reading) <= area.box.to.x)
            m_canvas.write({area.box.to.x, at.y}, reading, Ink::Label, Anchor::End);
    }

    void drawSignal(std::size_t index)
    {
        const PlotArea& area = m_layout.areas[index];
        const auto& [number, component, frame] = m_scene.frames[index];
        const PlottedSignal signal = signalOf(index);
        drawValueGrid(index);
        drawTitle(index);
        if (signal.own.words) {
            drawWords(area, frame, *signal.own.words);
            return;
        }
        m_canvas.clip(area.box);
        drawFailures(m_canvas, area, frame);
        drawBand(m_canvas, area, frame, &PlotColumn::band, Ink::Band);
        drawBand(m_canvas, area, frame, &PlotColumn::envelope, Ink::Envelope);
        drawDensity(m_canvas, area, frame, frame.density,
                    signal.in == PlottedSignal::In::Reference ? Ink::Reference : Ink::Test);
        // Wider, so that it still shows where the test lies right on top of it.
        drawCurve(m_canvas, area, frame, &PlotColumn::reference, Ink::Reference, 3, frame.density);
        drawCurve(m_canvas, area, frame, &PlotColumn::test, Ink::Test, 1.3, frame.density);
        // A complex signal's extremes are those of its magnitude.
        if (index == m_scene.current && signal.figures &&
            component == (signal.own.parts() > 1 ? Component::Magnitude : Component::Real))
            drawExtremes(m_canvas, area, *signal.figures->signal);
        m_canvas.clip({});
    }

    /// The reference's states above the test's, and between them where they fail.
    void drawWords(const PlotArea& area, const PlotFrame& frame, const WordList& words)
    {
        const auto part = [&](double top, double height) {
            return PlotArea{
                {{area.box.from.x, top}, {area.box.to.x, top + height}}, area.range, {}};
        };
        const double height = (area.height() - 8) / 2;
        m_canvas.clip(area.box);
        drawFailures(m_canvas, part(area.box.from.y + 2 + height, 4), frame, Ink::Error);
        m_canvas.clip({});
        for (const auto& [name, curve, top] :
             {std::tuple("Reference", &PlotColumn::reference, area.box.from.y + 2),
              {"Test", &PlotColumn::test, area.box.to.y - 2 - height}}) {
            m_canvas.write({area.box.from.x - 6, top + height / 2}, name, Ink::Label, Anchor::End);
            drawStates(m_canvas, part(top, height), frame, curve, words);
        }
    }

    /// The scale and the shading are the current signal's.
    void drawOverlay(std::span<const std::size_t> frames)
    {
        const std::size_t leading =
            std::ranges::count(frames, m_scene.current) > 0 ? m_scene.current : frames[0];
        const PlotArea& shared = m_layout.areas[leading];
        drawValueGrid(leading);
        Spot at = titleAt(shared);
        for (std::size_t left = frames.size(); const std::size_t i : frames) {
            const bool ownScale = m_layout.areas[i].values.min != shared.values.min ||
                                  m_layout.areas[i].values.max != shared.values.max;
            const double end = at.x + (shared.box.to.x - at.x) / static_cast<double>(left--);
            m_canvas.fill({{at.x, at.y - 2}, {at.x + 14, at.y + 2}}, seriesPaint(i));
            at.x += 18;
            writeOn(at, end,
                    titleOf(signalOf(i), m_scene.frames[i].component) +
                        (ownScale ? " (own scale)" : ""),
                    i == leading ? Ink::Text : Ink::Label);
        }
        m_canvas.clip(shared.box);
        drawFailures(m_canvas, shared, m_scene.frames[leading].frame);
        for (const std::size_t i : frames) {
            const PlotFrame& frame = m_scene.frames[i].frame;
            const PlotArea& area = m_layout.areas[i];
            drawDensity(m_canvas, area, frame, frame.density, seriesPaint(i).faded(0.5));
            drawCurve(m_canvas, area, frame, &PlotColumn::reference, seriesPaint(i).faded(0.3), 4,
                      frame.density);
            drawCurve(m_canvas, area, frame, &PlotColumn::test, seriesPaint(i), 1.3, frame.density);
        }
        m_canvas.clip({});
    }

    void drawAxis(const PlotArea& above, const Axis& axis, const Ticks& ticks)
    {
        const double y = above.box.to.y + 4 + m_layout.line / 2;
        for (const Tick& tick : ticks.ticks)
            m_canvas.write({above.x(tick.position), y}, tick.label, Ink::Label, Anchor::Middle);
        m_canvas.write({above.box.from.x + above.width() / 2, y + m_layout.line},
                       m_canvas.elided(axis.name + ' ' + ticks.offset, above.width()), Ink::Label,
                       Anchor::Middle);
    }

    void drawBelowTitle(const std::string& title)
    {
        Spot at = titleAt(m_layout.below);
        writeOn(at, m_layout.below.box.to.x, title, Ink::Text);
    }

    void drawRemark(std::string_view text)
    {
        const auto [from, to] = m_layout.below.box;
        m_canvas.write({std::midpoint(from.x, to.x), std::midpoint(from.y, to.y)}, text, Ink::Label,
                       Anchor::Middle);
    }

    void drawBelow(std::monostate /*error*/)
    {
        const PlotArea& area = m_layout.below;
        const PlotFrame& frame = m_scene.frames[m_scene.current].frame;
        const PlottedSignal signal = signalOf(m_scene.current);
        drawGrid(m_canvas, area, m_along,
                 signal.own.words || !signal.figures
                     ? Ticks()
                     : valueTicks(area.values, signal.own.dates ? "ns" : signal.own.unit,
                                  ticksUp(area)));
        drawAxis(area, m_axis, m_along);
        drawBelowTitle((signal.own.words ? "Where the words differ" : "|test − reference|") +
                       (m_scene.frames.size() > 1 ? " in " + signal.own.name : ""));
        if (!signal.figures) {
            drawRemark("Only one file has this signal");
            return;
        }
        m_canvas.clip(area.box);
        drawFailures(m_canvas, area, frame);
        drawDensity(m_canvas, area, frame, frame.errorDensity, Ink::Error);
        drawCurve(m_canvas, area, frame, &PlotColumn::error, Ink::Error, 1.3, frame.errorDensity);
        drawCurve(m_canvas, area, frame, &PlotColumn::allowed, Ink::Allowed, 1.3);
        drawLargestError(m_canvas, area, *signal.figures);
        m_canvas.clip({});
    }

    void drawBelow(const Spectra& spectra)
    {
        const PlotArea& area = m_layout.below;
        const Ticks frequencies = ticksAlong(spectra.scale.axis, area);
        drawAxis(m_layout.values, m_axis, m_along);
        drawGrid(m_canvas, area, frequencies, valueTicks(area.values, "dB", ticksUp(area)));
        drawAxis(area, spectra.scale.axis, frequencies);
        drawBelowTitle(fmt::format("Spectra of {}the part above, in {}",
                                   spectra.sampled ? "stretches from " : "", spectra.scale.level));
        if (spectra.frame.columns.empty())
            drawRemark("This part is silent, or too short");
        m_canvas.clip(area.box);
        drawCurve(m_canvas, area, spectra.frame, &PlotColumn::reference, Ink::Reference, 3);
        drawCurve(m_canvas, area, spectra.frame, &PlotColumn::test, Ink::Test, 1.3);
        drawCurve(m_canvas, area, spectra.frame, &PlotColumn::error, errorSpectrumPaint(), 1.3);
        m_canvas.clip({});
    }

    void drawBelow(const Spectrogram& spectrogram)
    {
        constexpr int keySteps = 18;
        const FrequencyScale& scale = spectrogram.scale;
        const PlotArea area{m_layout.below.box, m_scene.range, {0, 1}};
        Ticks up = axisTicks(scale.axis, scale.range, ticksUp(area));
        for (Tick& tick : up.ticks)
            tick.position = scale.range.shareOf(tick.position);
        drawGrid(m_canvas, area, m_along, up);
        drawAxis(area, m_axis, m_along);
        drawBelowTitle("Spectrogram of the error" +
                       (scale.axis.unit.empty() ? ", over " + scale.axis.name : ""));
        if (spectrogram.levels.empty()) {
            drawRemark("This part has no error, or is too short");
            return;
        }
        m_canvas.clip(area.box);
        drawSpectrogram(m_canvas, area, spectrogram);
        m_canvas.clip({});
        const std::string highest = fmt::format("{} {}", spectrogram.levels.max, scale.level);
        Spot at{area.box.to.x, titleAt(area).y};
        m_canvas.write(at, highest, Ink::Label, Anchor::End);
        at.x = std::round(at.x - m_canvas.widthOf(highest) - 6);
        for (int step = keySteps; step >= 0; --step, at.x -= 4)
            m_canvas.fill({{at.x - 4, at.y - 5}, {at.x, at.y + 5}},
                          levelPaint(1.0 * step / keySteps));
        m_canvas.write({at.x - 6, at.y}, fmt::format("{}", spectrogram.levels.min), Ink::Label,
                       Anchor::End);
    }

    /// The error's usual red is too close to the test's colour to share a plot with it.
    static Paint errorSpectrumPaint() { return seriesPaint(3); }

    void drawLegend()
    {
        Spot end{m_layout.values.box.to.x, 4 + m_layout.line / 2};
        const auto add = [&](bool shown, std::string_view name, Paint paint, double height) {
            if (!shown)
                return;
            m_canvas.write(end, name, Ink::Label, Anchor::End);
            end.x -= m_canvas.widthOf(name) + 34;
            m_canvas.fill({{end.x + 14, end.y - height / 2}, {end.x + 29, end.y + height / 2}},
                          paint);
        };
        PlotColumn all;
        for (const SignalFrame& each : m_scene.frames) {
            for (const PlotColumn& column : each.frame.columns)
                all.include(column);
        }
        const bool overlaid = m_scene.style == TraceView::Style::Overlaid;
        add(all.nonFinite, "NaN, Inf", Ink::NonFinite, 10);
        add(all.fails, "Fails", Ink::Failing, 10);
        add(!all.envelope.empty() && !overlaid, "Envelope", Ink::Envelope, 10);
        add(!all.band.empty() && !overlaid, "Tolerance", Ink::Band, 10);
        add(m_scene.style == TraceView::Style::Spectrum, "Error", errorSpectrumPaint(), 2);
        add(true, "Test", overlaid ? Ink::Text : Ink::Test, 2);
        add(true, "Reference", overlaid ? Paint(Ink::Text).faded(0.3) : Ink::Reference, 4);
    }

    /// Merged intervals are pale, and the worst of those that they stand for are strong.
    void drawOverview()
    {
        const PlotArea& area = m_layout.overview;
        const TraceDetails& details = m_model.pair().result().trace();
        const auto& rows = m_layout.overviewRows;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const double height = area.height() / static_cast<double>(rows.size());
            const double top = area.box.from.y + height * static_cast<double>(row) + 2;
            const double bottom = top + height - 4;
            const PlottedSignal first = m_model.signal(rows[row][0]);
            m_canvas.write({area.box.from.x - 6, std::midpoint(top, bottom)},
                           m_canvas.elided(rows[row].size() > 1
                                               ? countText(std::ssize(rows[row]), "other")
                                               : first.own.name,
                                           area.box.from.x - 8),
                           Ink::Label, Anchor::End);
            m_canvas.fill({{area.box.from.x, top}, {area.box.to.x, bottom}}, Ink::Grid);
            if (first.own.passesAsAWhole && rows[row].size() == 1)
                continue;
            for (const auto& [intervals, strength] :
                 {std::pair(&details.merged, 0.3), {&details.intervals, 1}}) {
                std::vector<Stretch> boxes;
                for (const Interval& interval : *intervals) {
                    if (std::ranges::binary_search(rows[row], interval.channel))
                        boxes.push_back(
                            {{std::max(area.x(interval.first.position) - 1, area.box.from.x), top},
                             {std::max(area.x(interval.last.position), area.box.from.x) + 1,
                              bottom}});
                }
                m_canvas.fillBoxes(boxes, Paint(Ink::Error).faded(strength));
            }
        }
        const double left = std::max(std::round(area.x(m_scene.range.from)) - 1, area.box.from.x);
        const double right = std::min(std::round(area.x(m_scene.range.to)) + 1, area.box.to.x);
        if (rows.empty() || right - left > area.width() - 2)
            return;
        const Stretch shown{{left, area.box.from.y}, {right, area.box.to.y}};
        m_canvas.fill(shown, Paint(Ink::Text).faded(0.12));
        m_canvas.fillBoxes(std::array<Stretch, 4>{{{shown.from, {left + 1, shown.to.y}},
                                                   {{right - 1, shown.from.y}, shown.to},
                                                   {shown.from, {right, shown.from.y + 1}},
                                                   {{left, shown.to.y - 1}, shown.to}}},
                           Ink::Text);
    }

    void drawCursors()
    {
        std::vector<PlotArea> crossed = m_layout.areas;
        if (m_scene.style != TraceView::Style::Spectrum)
            crossed.push_back(m_layout.below);
        for (std::size_t i = 0; i < m_cursors.size(); ++i) {
            if (!m_cursors.at(i) || !m_layout.values.shows(m_cursors.at(i)->position))
                continue;
            const double x = std::round(m_layout.values.x(m_cursors.at(i)->position));
            std::vector<Stretch> dashes;
            for (const PlotArea& area : crossed) {
                for (int y = 0; y + 4 <= area.height(); y += 7)
                    dashes.push_back({{x, area.box.from.y + y}, {x + 1, area.box.from.y + y + 4}});
            }
            m_canvas.fillBoxes(dashes, Ink::Text);
            const double bottom = crossed.back().box.to.y;
            m_canvas.fill({{x - 8, bottom - 16}, {x + 9, bottom}}, Ink::Text);
            m_canvas.write({x + 0.5, bottom - 8}, i == 0 ? "A" : "B", Ink::Paper, Anchor::Middle);
        }
    }

    Canvas& m_canvas;
    const PlotLayout& m_layout;
    const PlotModel& m_model;
    const PlotScene& m_scene;
    const Cursors& m_cursors;
    const Axis& m_axis;
    Ticks m_along;
};

} // namespace

void drawScene(Canvas& canvas, const PlotLayout& layout, const PlotModel& model,
               const PlotScene& scene, const Cursors& cursors)
{
    ScenePainter(canvas, layout, model, scene, cursors).draw();
}

std::string titleOf(const PlottedSignal& signal, Component component)
{
    constexpr std::array names{", real part", ", imaginary part", ", magnitude", ", phase",
                               ", magnitude"};
    return signal.own.name + (signal.own.parts() > 1 ? names.at(static_cast<int>(component)) : "");
}

} // namespace deltascope::core
