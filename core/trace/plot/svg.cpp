#include "core/trace/plot/drawing.h"
#include "core/trace/read/headings.h"

#include <fmt/core.h>

namespace deltascope::core {

namespace {

constexpr Size pictureSize{900, 440};
constexpr double lineHeight = 15;

/// In the order of Ink. Blue and orange stay apart for the colour-blind.
constexpr std::array inkColours{"#ffffff", "#e4e7eb", "#aab1bb", "#5d6773", "#3c4450",
                                "#6aaef0", "#b84a00", "#c62828", "#2e8b47", "#bfe3c6",
                                "#cdd3ee", "#fbdcdc", "#8fe3e7"};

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

struct SvgCanvas final : Canvas {
    void fill(Stretch box, Ink ink) override
    {
        fill(
            std::array<Spot, 4>{{box.from, {box.to.x, box.from.y}, box.to, {box.from.x, box.to.y}}},
            ink);
    }

    void fill(std::span<const Spot> outline, Ink ink) override
    {
        body += R"(<path d=")";
        for (const Spot& spot : outline)
            body +=
                fmt::format("{}{:.1f} {:.1f}", &spot == outline.data() ? 'M' : 'L', spot.x, spot.y);
        body += fmt::format(R"(Z" fill="{}"/>)", colourOf(ink));
    }

    void stroke(std::span<const Stretch> lines, Ink ink, double width) override
    {
        std::string steps;
        for (Spot pen{-1, -1}; const auto& [from, to] : lines) {
            if (from.x != pen.x || from.y != pen.y)
                steps += fmt::format("M{:.1f} {:.1f}", from.x, from.y);
            steps += from.x == to.x ? fmt::format("V{:.1f}", to.y)
                                    : fmt::format("L{:.1f} {:.1f}", to.x, to.y);
            pen = to;
        }
        if (!steps.empty())
            body += fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" )"
                                R"(stroke-linejoin="round" stroke-linecap="round"/>)",
                                steps, colourOf(ink), width);
    }

    void write(Spot at, std::string_view text, Ink ink, Anchor anchor) override
    {
        constexpr std::array anchors{"start", "middle", "end"};
        body += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}">{}</text>)",
                            at.x, at.y + 4, anchors.at(static_cast<int>(anchor)), colourOf(ink),
                            escaped(text));
    }

    [[nodiscard]] double widthOf(std::string_view text) const override { return 6.5 * text.size(); }
    static const char* colourOf(Ink ink) { return inkColours.at(static_cast<int>(ink)); }

    std::string body;
};

std::string svgOf(PlotFrame frame, AxisRange range, const Axis& axis, const ChannelResult& channel,
                  Component component)
{
    const PlotLayout layout(pictureSize, lineHeight, range, frame);
    // SVG Tiny cannot clip, so whatever lies beyond the range is left out.
    std::erase_if(frame.columns,
                  [&](const PlotColumn& column) { return !layout.values.shows(column.position); });
    SvgCanvas canvas;
    canvas.fill(Stretch{{}, {pictureSize.width, pictureSize.height}}, Ink::Paper);
    drawPlots(canvas, layout, frame, axis, channel, component);
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" version="1.2" baseProfile="tiny" )"
        R"(width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" )"
        R"(font-size="12"><title>{2}</title>{3}</svg>)",
        pictureSize.width, pictureSize.height, escaped(channel.name), canvas.body);
}

/// One signal over a range of the axis. Of a complex one, the magnitude.
Plot plotOf(const PlotModel& model, std::size_t signal, AxisRange range,
            const std::stop_token& stop)
{
    const PairResult& result = model.pair().result();
    const ChannelResult& channel = result.channels.at(signal);
    const Component component = channel.signal->complex ? Component::Magnitude : Component::Real;
    if (range.length() <= 0) {
        const Bounds wider = withMargin({range.from, range.from});
        range = {wider.min, wider.max};
    }
    const auto width =
        static_cast<int>(PlotLayout(pictureSize, lineHeight, range, {}).values.width());
    return {signal, channel.name + (channel.signal->complex ? ", magnitude" : ""), pictureSize,
            svgOf(model.frame(signal, component, range, width, stop), range, result.trace().axis,
                  channel, component)};
}

} // namespace

std::vector<Plot> plotsOf(const PlotModel& model, const std::optional<TraceView>&,
                          const std::stop_token& stop)
{
    constexpr std::size_t mostSignals = 6;
    const PairResult& result = model.pair().result();
    const AxisRange extent = model.pair().extent();
    std::vector<Plot> plots;
    for (const std::size_t signal : signalsWorstFirst(result)) {
        const ChannelResult& channel = result.channels[signal];
        if (plots.size() == mostSignals || (!plots.empty() && channel.signal->differing == 0))
            break;
        plots.push_back(plotOf(model, signal, extent, stop));
    }
    if (result.trace().intervals.empty())
        return plots;

    const Interval& worst = result.trace().intervals.front();
    const Grid& grid = model.pair().aligned().grid;
    const Index margin = std::max<Index>(worst.last.row - worst.first.row, 20);
    const AxisRange close{grid[std::max<Index>(worst.first.row - margin, 0)],
                          grid[std::min(worst.last.row + margin, grid.size() - 1)]};
    if (close.length() < extent.length() / 5) {
        Plot plot = plotOf(model, worst.channel, close, stop);
        plot.caption += ", around " + positionText(result.trace().axis, worst.worst.position);
        plots.insert(plots.begin() + 1, std::move(plot));
    }
    return plots;
}

} // namespace deltascope::core
