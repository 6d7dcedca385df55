#include "core/trace/plot/curves.h"

#include "core/trace/words.h"

#include <cmath>
#include <numeric>

namespace deltascope::core {

namespace {

using Columns = std::span<const PlotColumn>;

/// Calls `draw` with each unbroken run of the columns that `belongs`.
void forRuns(const PlotFrame& frame, const std::function<bool(const PlotColumn&)>& belongs,
             const std::function<void(Columns)>& draw)
{
    const auto end = frame.columns.end();
    for (auto first = std::ranges::find_if(frame.columns, belongs); first != end;) {
        const auto last = std::find_if_not(first, end, belongs);
        draw({first, last});
        first = std::find_if(last, end, belongs);
    }
}

auto has(PlotCurve curve)
{
    return [curve](const PlotColumn& column) { return !(column.*curve).empty(); };
}

/// Up to where a column's values count: for a held signal, that is the next column.
double endOf(const PlotFrame& frame, const PlotColumn& column)
{
    return frame.held && &column != &frame.columns.back() ? (&column)[1].position : column.position;
}

/// Adds boxes for the runs of equal shades in a column of cells, which are listed upwards.
void addShades(Stretch column, std::span<const int> shades, std::span<std::vector<Stretch>> boxes)
{
    const auto edge = [&](std::size_t cell) {
        return std::round(
            std::lerp(column.to.y, column.from.y,
                      static_cast<double>(cell) / static_cast<double>(shades.size())));
    };
    for (std::size_t first = 0, end = 0; first < shades.size(); first = end) {
        while (end < shades.size() && shades[end] == shades[first])
            ++end;
        if (shades[first] > 0 && edge(end) < edge(first))
            boxes[shades[first]].push_back(
                {{std::round(column.from.x), edge(end)}, {std::round(column.to.x), edge(first)}});
    }
}

} // namespace

Paint seriesPaint(std::size_t number)
{
    constexpr auto colours = std::to_array<std::uint32_t>(
        {0x2f86e0, 0xe8820c, 0x21a366, 0xb061d8, 0x17b0c2, 0xd9568f, 0xa89a16, 0x9a7358});
    return Paint(colours.at(number % colours.size()));
}

/// As a bar for each column and the shortest line from one to the next, because one long line
/// through dense noise takes seconds to draw.
void drawCurve(Canvas& canvas, const PlotArea& area, const PlotFrame& frame, PlotCurve curve,
               Paint paint, double width, std::span<const DensityCell> dense)
{
    const bool dots = frame.perSample && std::ssize(frame.columns) < area.width() / 10;
    std::vector<bool> outlined(frame.columns.size());
    for (const DensityCell& cell : dense)
        std::fill_n(outlined.begin() + cell.firstColumn, DensityCell::columns, true);
    std::vector<Stretch> bars;
    std::vector<Stretch> links;
    std::array<std::vector<Stretch>, 2> edges;
    forRuns(frame, has(curve), [&](Columns run) {
        for (std::size_t i = 0; i < run.size(); ++i) {
            const Bounds here = run[i].*curve;
            const double x = area.x(run[i].position);
            const PlotColumn& before = run[i == 0 ? 0 : i - 1];
            const Bounds last = before.*curve;
            const double lastX = area.x(before.position);
            if (outlined[&run[i] - frame.columns.data()]) {
                edges[0].push_back({{lastX, area.y(last.min)}, {x, area.y(here.min)}});
                edges[1].push_back({{lastX, area.y(last.max)}, {x, area.y(here.max)}});
                continue;
            }
            if (dots || run.size() == 1 || here.min < here.max)
                bars.push_back({{x, area.y(here.max)}, {x, area.y(here.min)}});
            const double from = std::clamp(std::midpoint(here.min, here.max), last.min, last.max);
            const bool barsTouch =
                here.min < from && from < here.max && last.min < last.max && x - lastX <= width;
            if (i == 0 || barsTouch)
                continue;
            const Spot start{lastX, area.y(from)};
            const Spot corner{x, start.y};
            if (frame.held)
                links.push_back({start, corner});
            links.push_back(
                {frame.held ? corner : start, {x, area.y(std::clamp(from, here.min, here.max))}});
        }
    });
    for (const std::vector<Stretch>& edge : edges)
        canvas.stroke(edge, paint, width);
    canvas.stroke(links, paint, width);
    canvas.stroke(bars, paint, dots ? width + 3 : width);
}

void drawDensity(Canvas& canvas, const PlotArea& area, const PlotFrame& frame,
                 std::span<const DensityCell> cells, Paint paint)
{
    constexpr int steps = 6;
    std::array<std::vector<Stretch>, steps + 1> boxes;
    for (const DensityCell& cell : cells) {
        const std::size_t last = cell.firstColumn + DensityCell::columns - 1;
        const std::size_t next = std::min(last + 1, frame.columns.size() - 1);
        const double end = std::min(area.x(frame.columns[next].position),
                                    area.x(frame.columns[last].position) + 2);
        std::vector<int> shades(cell.shares.size());
        std::ranges::transform(cell.shares, shades.begin(), [](float share) {
            return static_cast<int>(std::ceil(share * steps));
        });
        addShades(
            {{area.x(frame.columns[cell.firstColumn].position) - 0.4, area.y(cell.values.max)},
             {end - 0.4, area.y(cell.values.min)}},
            shades, boxes);
    }
    for (int shade = 1; shade <= steps; ++shade)
        canvas.fillBoxes(boxes.at(shade), paint.faded(0.75 * shade / steps));
}

void drawBand(Canvas& canvas, const PlotArea& area, const PlotFrame& frame, PlotCurve band, Ink ink)
{
    forRuns(frame, has(band), [&](Columns run) {
        std::vector<Spot> outline;
        std::vector<Spot> lower;
        for (const PlotColumn& column : run) {
            const std::array ends{column.position, endOf(frame, column)};
            for (const double position : std::span(ends).first(frame.held ? 2 : 1)) {
                outline.push_back({area.x(position), area.y((column.*band).max)});
                lower.push_back({area.x(position), area.y((column.*band).min)});
            }
        }
        outline.insert(outline.end(), lower.rbegin(), lower.rend());
        canvas.fillOutline(outline, ink);
    });
}

void drawFailures(Canvas& canvas, const PlotArea& area, const PlotFrame& frame, Ink ink)
{
    for (const auto flag : {&PlotColumn::fails, &PlotColumn::nonFinite}) {
        std::vector<Stretch> boxes;
        forRuns(frame, flag, [&](Columns run) {
            const double left = area.x(run.front().position) - 1.5;
            if (boxes.empty() || left > boxes.back().to.x)
                boxes.push_back({{left, area.box.from.y}, area.box.to});
            boxes.back().to.x = area.x(endOf(frame, run.back())) + 1.5;
        });
        canvas.fillBoxes(boxes, flag == &PlotColumn::fails ? ink : Ink::NonFinite);
    }
}

void drawStates(Canvas& canvas, const PlotArea& area, const PlotFrame& frame, PlotCurve curve,
                const WordList& words)
{
    constexpr double mixed = -1;
    const auto codeOf = [&](const PlotColumn& column) {
        return (column.*curve).min == (column.*curve).max ? (column.*curve).min : mixed;
    };
    const Spot top = area.box.from;
    const Spot bottom = area.box.to;
    forRuns(frame, has(curve), [&](Columns run) {
        for (auto first = run.begin(), end = first; first != run.end(); first = end) {
            const double code = codeOf(*first);
            end = std::find_if(first, run.end(),
                               [&](const PlotColumn& column) { return codeOf(column) != code; });
            // The last row lasts no time, and must show all the same.
            const double left = std::max(area.x(first->position), top.x);
            const double right =
                std::min(end == run.end() ? area.x(run.back().position) + 5 : area.x(end->position),
                         bottom.x);
            if (right < left)
                continue;
            const bool silent = code != mixed && words.at(static_cast<std::size_t>(code)).empty();
            canvas.fill(
                {{left, top.y}, {std::max(right - (right - left > 4 ? 1 : 0), left + 1), bottom.y}},
                code == mixed ? Paint(Ink::Label)
                : silent      ? Paint(Ink::Grid)
                              : seriesPaint(static_cast<std::size_t>(code)).faded(0.42));
            if (code != mixed && !silent && right - left > 12)
                canvas.write({std::midpoint(left, right), std::midpoint(top.y, bottom.y)},
                             canvas.elided(wordText(words, code), right - left - 4), Ink::Text,
                             Anchor::Middle);
        }
    });
}

Paint levelPaint(double share)
{
    // From night blue through purple and orange to pale yellow, ever lighter.
    constexpr auto stops =
        std::to_array<std::uint32_t>({0x0b0a24, 0x4b1a7a, 0xb03676, 0xf7834e, 0xfcf4b8});
    const double place = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    std::uint32_t rgb = 0;
    for (const int shift : {0, 8, 16})
        rgb |= static_cast<std::uint32_t>(std::lerp(stops.at(below) >> shift & 255,
                                                    stops.at(below + 1) >> shift & 255,
                                                    place - static_cast<double>(below)))
               << shift;
    return Paint(rgb);
}

void drawSpectrogram(Canvas& canvas, const PlotArea& area, const Spectrogram& spectrogram)
{
    constexpr int steps = 18;
    const auto& columns = spectrogram.columns;
    const Bounds levels = spectrogram.levels;
    if (levels.empty())
        return;
    const auto edge = [&](std::size_t column) {
        return area.x(std::lerp(spectrogram.along.from, spectrogram.along.to,
                                static_cast<double>(column) / static_cast<double>(columns.size())));
    };
    std::array<std::vector<Stretch>, steps + 1> boxes;
    boxes[0] = {{{std::round(edge(0)), area.box.from.y},
                 {std::round(edge(columns.size())), area.box.to.y}}};
    for (std::size_t i = 0; i < columns.size(); ++i) {
        std::array<int, Spectrogram::bands> shades{};
        for (int band = 0; band < Spectrogram::bands; ++band)
            shades.at(band) = static_cast<int>(std::lround(
                steps *
                std::max((columns[i].at(band) - levels.min) / (levels.max - levels.min), 0.0)));
        addShades({{edge(i), area.box.from.y}, {edge(i + 1), area.box.to.y}}, shades, boxes);
    }
    for (int shade = 0; shade <= steps; ++shade)
        canvas.fillBoxes(boxes.at(shade), levelPaint(1.0 * shade / steps));
}

} // namespace deltascope::core
