#include "core/trace/plot/svg.h"

#include "core/trace/read/headings.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

namespace {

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

/// SVG Tiny cannot clip, so shapes are cut before they are written.
class SvgCanvas final : public Canvas {
public:
    void clip(std::optional<Stretch> box) override
    {
        m_left = box ? box->from.x : -HUGE_VAL;
        m_right = box ? box->to.x : HUGE_VAL;
    }

    void fillBoxes(std::span<const Stretch> boxes, Paint paint) override
    {
        const auto tenths = [](double value) { return std::round(value * 10) / 10; };
        std::string steps;
        for (const auto& [from, to] : boxes) {
            if (inside(from.x) < inside(to.x))
                steps += fmt::format("M{0} {1}H{2}V{3}H{0}Z", tenths(inside(from.x)),
                                     tenths(from.y), tenths(inside(to.x)), tenths(to.y));
        }
        if (!steps.empty())
            m_body += fmt::format(R"(<path d="{}" {} shape-rendering="crispEdges"/>)", steps,
                                  attributes("fill", paint));
    }

    void fillOutline(std::span<const Spot> outline, Paint paint) override
    {
        m_body += R"(<path d=")";
        for (const Spot& spot : outline)
            m_body += fmt::format("{}{:.1f} {:.1f}", &spot == outline.data() ? 'M' : 'L',
                                  inside(spot.x), spot.y);
        m_body += fmt::format(R"(Z" {}/>)", attributes("fill", paint));
    }

    void stroke(std::span<const Stretch> lines, Paint paint, double width) override
    {
        std::string steps;
        for (Spot pen{-1, -1}; const Stretch& line : lines) {
            if (std::max(line.from.x, line.to.x) < m_left ||
                std::min(line.from.x, line.to.x) > m_right)
                continue;
            const Spot from = cutOff(line.from, line.to);
            const Spot to = cutOff(line.to, line.from);
            if (from.x != pen.x || from.y != pen.y)
                steps += fmt::format("M{:.1f} {:.1f}", from.x, from.y);
            steps += from.x == to.x ? fmt::format("V{:.1f}", to.y)
                                    : fmt::format("L{:.1f} {:.1f}", to.x, to.y);
            pen = to;
        }
        if (!steps.empty())
            m_body += fmt::format(R"(<path d="{}" fill="none" {} stroke-width="{}" )"
                                  R"(stroke-linejoin="round" stroke-linecap="round"/>)",
                                  steps, attributes("stroke", paint), width);
    }

    void write(Spot at, std::string_view text, Ink ink, Anchor anchor) override
    {
        constexpr std::array anchors{"start", "middle", "end"};
        if (!text.empty())
            m_body += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" {}>{}</text>)",
                                  at.x, at.y + 4, anchors.at(static_cast<int>(anchor)),
                                  attributes("fill", ink), escaped(text));
    }

    [[nodiscard]] double widthOf(std::string_view text) const override
    {
        // A letter of three or four bytes is mostly twice as wide.
        double letters = 0;
        for (const unsigned char byte : text)
            letters += (byte & 0xC0) == 0x80 ? 0 : byte > 0xE2 ? 2 : 1;
        return 6.8 * letters;
    }

    [[nodiscard]] const std::string& body() const { return m_body; }

private:
    [[nodiscard]] double inside(double x) const { return std::clamp(x, m_left, m_right); }

    [[nodiscard]] Spot cutOff(Spot end, Spot other) const
    {
        const double x = inside(end.x);
        return {x, x == end.x ? end.y : std::lerp(end.y, other.y, (x - end.x) / (other.x - end.x))};
    }

    static std::string attributes(std::string_view name, Paint paint)
    {
        const Ink* ink = std::get_if<Ink>(&paint.colour);
        return fmt::format(R"({}="{}")", name,
                           ink ? inkColours.at(static_cast<int>(*ink))
                               : fmt::format("#{:06x}", std::get<std::uint32_t>(paint.colour))) +
               (paint.opacity < 1 ? fmt::format(R"( {}-opacity="{:.2f}")", name, paint.opacity)
                                  : "");
    }

    double m_left = -HUGE_VAL;
    double m_right = HUGE_VAL;
    std::string m_body;
};

} // namespace

Plot svgPlotOf(const PlotModel& model, const TraceView& view, std::string caption,
               const std::stop_token& stop)
{
    constexpr double lineHeight = 15;
    const bool isStack = view.style == TraceView::Style::Stacked;
    Size size{900, isSpectral(view.style) ? 440 : isStack ? 190 : 320};
    for (const std::size_t signal : isSpectral(view.style) ? std::vector{view.current} : view.shown)
        size.height += model.signal(signal).own.words || !isStack ? 80
                       : size.height > 300                        ? 110
                                                                  : 200;
    const PlotScene scene = sceneOf(
        model, view, static_cast<int>(PlotLayout::across(size, lineHeight, {}).width()), stop);
    const bool showsAll = scene.range == model.wholeWindow(scene.range.logarithmic);
    SvgCanvas canvas;
    canvas.fill({{}, {1.0 * size.width, 1.0 * size.height}}, Ink::Paper);
    drawScene(canvas, {size, lineHeight, model, scene, !showsAll || scene.frames.size() > 1}, model,
              scene, view.cursors);
    return {
        view.current, std::move(caption), size,
        fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" version="1.2" baseProfile="tiny" )"
                    R"(width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" )"
                    R"(font-size="12"><title>{2}</title>{3}</svg>)",
                    size.width, size.height, escaped(model.signal(view.current).own.name),
                    canvas.body())};
}

} // namespace deltascope::core
