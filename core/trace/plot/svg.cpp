#include "core/trace/plot/svg.h"

#include "core/trace/compare/aligned_traces.h"
#include "core/trace/plot/ticks.h"
#include "core/trace/read/headings.h"

#include <fmt/core.h>

namespace deltascope::core {

namespace {

constexpr Size pictureSize{900, 400};
constexpr double left = 90;
constexpr double right = 850;

// Blue and orange stay apart for the colour-blind.
constexpr std::string_view referenceColour = "#1f6fd0";
constexpr std::string_view testColour = "#e8760c";
constexpr std::string_view errorColour = "#c62828";
constexpr std::string_view failColour = "#fbdcdc";
constexpr std::string_view bandColour = "#bfe3c6";
constexpr std::string_view allowedColour = "#2e8b47";
constexpr std::string_view envelopeColour = "#cdd3ee";
constexpr std::string_view gridColour = "#e4e7eb";
constexpr std::string_view inkColour = "#3c4450";

std::string escaped(std::string_view text)
{
    std::string safe;
    for (const char letter : validText(text)) {
        if (letter == '&' || letter == '<' || letter == '>')
            safe += fmt::format("&#{};", static_cast<int>(letter));
        else
            safe += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
    return safe;
}

/// The upper or the lower plot.
struct Pane {
    double top = 0;
    double bottom = 0;
    Bounds range;

    [[nodiscard]] double y(double value) const
    {
        const double share = (value - range.min) / (range.max - range.min);
        return bottom - std::clamp(share, 0.0, 1.0) * (bottom - top);
    }
};

/// SVG Tiny cannot clip, so whatever lies beyond the range is left out.
class Drawing {
public:
    Drawing(PlotFrame frame, AxisRange range) : m_frame(std::move(frame)), m_range(range)
    {
        std::erase_if(m_frame.columns, [&](const PlotColumn& column) {
            return column.position < range.from || column.position > range.to;
        });
    }

    std::string draw(const Axis& axis, const ChannelResult& channel, Component component)
    {
        const Pane values{34, 250, withMargin(m_frame.values)};
        const Pane errors{276, 356, {0, withMargin(m_frame.errors).max}};
        const Ticks ticks = axisTicks(axis, m_range, 9);
        const std::string& unit = channel.signal->unit;
        box(0, 0, pictureSize.width, pictureSize.height, "#ffffff");
        background(values, ticks, valueTicks(values.range, unitOf(component, unit), 7));
        background(errors, ticks, valueTicks(errors.range, unit, 4));
        area(values, &PlotColumn::band, bandColour);
        area(values, &PlotColumn::envelope, envelopeColour);
        curve(values, &PlotColumn::reference, referenceColour, 2.2);
        curve(values, &PlotColumn::test, testColour, 1.2);
        curve(errors, &PlotColumn::allowed, allowedColour, 1);
        curve(errors, &PlotColumn::error, errorColour, 1.2);
        markErrors(errors, channel);
        for (const Tick& tick : ticks.ticks)
            text(x(tick.position), errors.bottom + 16, tick.label, "middle");
        text((left + right) / 2, errors.bottom + 36, axis.name, "middle");
        text(right, errors.bottom + 36, ticks.offset, "end");
        text(left, errors.top - 6, "error", "start");
        legend();
        return fmt::format(
            R"(<svg xmlns="http://www.w3.org/2000/svg" version="1.2" baseProfile="tiny" )"
            R"(width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" )"
            R"(font-size="12"><title>{2}</title>{3}</svg>)",
            pictureSize.width, pictureSize.height, escaped(channel.name), m_body);
    }

private:
    using Member = Bounds PlotColumn::*;

    [[nodiscard]] double x(double position) const
    {
        return left + (position - m_range.from) / m_range.length() * (right - left);
    }

    [[nodiscard]] bool has(Member member) const
    {
        return std::ranges::any_of(
            m_frame.columns, [=](const PlotColumn& column) { return !(column.*member).empty(); });
    }

    void box(double x0, double y0, double x1, double y1, std::string_view colour)
    {
        m_body +=
            fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"/>)",
                        x0, y0, x1 - x0, y1 - y0, colour);
    }

    void path(const std::string& steps, std::string_view fill, std::string_view stroke,
              double width)
    {
        if (!steps.empty())
            m_body += fmt::format(R"(<path d="{}" fill="{}" stroke="{}" stroke-width="{}" )"
                                  R"(stroke-linejoin="round" stroke-linecap="round"/>)",
                                  steps, fill, stroke, width);
    }

    void text(double atX, double atY, std::string_view words, std::string_view anchor)
    {
        if (!words.empty())
            m_body +=
                fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}">{}</text>)",
                            atX, atY, anchor, inkColour, escaped(words));
    }

    void background(const Pane& pane, const Ticks& across, const Ticks& up)
    {
        const auto& columns = m_frame.columns;
        for (auto first = columns.begin(); first != columns.end();) {
            const auto end = std::find_if(first, columns.end(), [&](const PlotColumn& column) {
                return column.fails != first->fails;
            });
            if (first->fails)
                box(x(first->position) - 2, pane.top, x(end[-1].position) + 2, pane.bottom,
                    failColour);
            first = end;
        }
        std::string lines;
        for (const Tick& tick : across.ticks)
            lines += fmt::format("M{:.1f} {}V{}", x(tick.position), pane.top, pane.bottom);
        for (const Tick& tick : up.ticks) {
            lines += fmt::format("M{} {:.1f}H{}", left, pane.y(tick.position), right);
            text(left - 6, pane.y(tick.position) + 4, tick.label, "end");
        }
        text(left + 40, pane.top - 6, up.offset, "start");
        path(lines, "none", gridColour, 1);
        path(fmt::format("M{} {}V{}H{}", left, pane.top, pane.bottom, right), "none", inkColour, 1);
    }

    void curve(const Pane& pane, Member member, std::string_view colour, double width)
    {
        std::string steps;
        std::optional<double> last;
        for (const PlotColumn& column : m_frame.columns) {
            const Bounds bounds = column.*member;
            if (bounds.empty()) {
                last.reset();
                continue;
            }
            const bool rising = !last || *last - bounds.min < bounds.max - *last;
            steps += fmt::format("{}{:.1f} {:.1f}", last ? 'L' : 'M', x(column.position),
                                 pane.y(rising ? bounds.min : bounds.max));
            // A step of no length lets a lone sample show as a dot.
            if (!last || bounds.min < bounds.max)
                steps += fmt::format("V{:.1f}", pane.y(rising ? bounds.max : bounds.min));
            last = rising ? bounds.max : bounds.min;
        }
        path(steps, "none", colour, width);
    }

    void area(const Pane& pane, Member member, std::string_view colour)
    {
        const auto isGap = [=](const PlotColumn& column) { return (column.*member).empty(); };
        const auto& columns = m_frame.columns;
        std::string steps;
        for (auto first = columns.begin();
             (first = std::find_if_not(first, columns.end(), isGap)) != columns.end();) {
            const auto end = std::find_if(first, columns.end(), isGap);
            for (auto at = first; at != end; ++at)
                steps += fmt::format("{}{:.1f} {:.1f}", at == first ? 'M' : 'L', x(at->position),
                                     pane.y(((*at).*member).max));
            for (auto at = end; at-- != first;)
                steps +=
                    fmt::format("L{:.1f} {:.1f}", x(at->position), pane.y(((*at).*member).min));
            steps += 'Z';
            first = end;
        }
        path(steps, colour, colour, 1);
    }

    /// A ring on the largest error, and a bar for each infinite one.
    void markErrors(const Pane& pane, const ChannelResult& channel)
    {
        std::string bars;
        for (const PlotColumn& column : m_frame.columns) {
            if (column.nonFinite)
                bars += fmt::format("M{:.1f} {}V{}", x(column.position), pane.top, pane.bottom);
        }
        path(bars, "none", errorColour, 2);
        const double worst = channel.signal->worst.position;
        if (channel.maxError > 0 && worst >= m_range.from && worst <= m_range.to)
            m_body +=
                fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="4" fill="none" stroke="{}"/>)",
                            x(worst), pane.y(channel.maxError), inkColour);
    }

    void legend()
    {
        double end = right;
        const auto entry = [&](bool shown, std::string_view name, std::string_view colour) {
            if (!shown)
                return;
            const double start = end - 7.0 * static_cast<double>(name.size()) - 18;
            box(start, 12, start + 12, 22, colour);
            text(start + 17, 21, name, "start");
            end = start - 14;
        };
        entry(std::ranges::any_of(m_frame.columns, &PlotColumn::fails), "fails", failColour);
        entry(has(&PlotColumn::envelope), "accepted", envelopeColour);
        entry(has(&PlotColumn::band), "tolerance", bandColour);
        entry(true, "test", testColour);
        entry(true, "reference", referenceColour);
    }

    PlotFrame m_frame;
    AxisRange m_range;
    std::string m_body;
};

Component usualComponent(const ChannelResult& channel)
{
    return channel.signal->complex ? Component::Magnitude : Component::Real;
}

} // namespace

Plot plotOf(const PlotModel& model, std::size_t signal, Component component, AxisRange range,
            const std::stop_token& stop)
{
    constexpr std::array parts{", real part", ", imaginary part", ", magnitude", ", phase"};
    const PairResult& result = model.pair().result();
    const ChannelResult& channel = result.channels.at(signal);
    if (range.length() <= 0) {
        const Bounds wider = withMargin({range.from, range.from});
        range = {wider.min, wider.max};
    }
    Drawing drawing(model.frame(signal, component, range, static_cast<int>(right - left), stop),
                    range);
    return {signal,
            channel.name +
                (channel.signal->complex ? parts.at(static_cast<std::size_t>(component)) : ""),
            pictureSize, drawing.draw(result.trace().axis, channel, component)};
}

std::vector<Plot> plotsOf(const PlotModel& model, const std::stop_token& stop)
{
    constexpr std::size_t mostSignals = 6;
    const PairResult& result = model.pair().result();
    const AxisRange extent = model.pair().extent();
    std::vector<Plot> plots;
    for (const std::size_t signal : signalsWorstFirst(result)) {
        const ChannelResult& channel = result.channels[signal];
        if (plots.size() == mostSignals || (!plots.empty() && channel.signal->differing == 0))
            break;
        plots.push_back(plotOf(model, signal, usualComponent(channel), extent, stop));
    }
    if (result.trace().intervals.empty())
        return plots;

    const Interval& worst = result.trace().intervals.front();
    const Grid& grid = model.pair().aligned().grid;
    const Index margin = std::max<Index>(worst.last.row - worst.first.row, 20);
    const AxisRange close{grid[std::max<Index>(worst.first.row - margin, 0)],
                          grid[std::min(worst.last.row + margin, grid.size() - 1)]};
    if (close.length() < extent.length() / 5) {
        Plot plot = plotOf(model, worst.channel, usualComponent(result.channels[worst.channel]),
                           close, stop);
        plot.caption += ", around " + positionText(result.trace().axis, worst.worst.position);
        plots.insert(plots.begin() + 1, std::move(plot));
    }
    return plots;
}

} // namespace deltascope::core
