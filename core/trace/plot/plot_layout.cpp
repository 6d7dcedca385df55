#include "core/trace/plot/plot_layout.h"

#include "core/trace/plot/ticks.h"

#include <cmath>
#include <set>

namespace deltascope::core {

namespace {

/// Overlaid signals of one unit share a scale.
Bounds valuesShown(const PlotModel& model, const PlotScene& scene, std::size_t frame)
{
    const auto scaleOf = [&](std::size_t i) {
        const PlottedSignal signal = model.signal(scene.frames[i].signal);
        return std::pair(unitSymbol(signal.unitOf(scene.frames[i].component)), signal.own.dates);
    };
    Bounds values = scene.frames[frame].frame.values;
    for (std::size_t i = 0; isOverlaid(model, scene, frame) && i < scene.frames.size(); ++i) {
        if (isOverlaid(model, scene, i) && scaleOf(i) == scaleOf(frame))
            values.include(scene.frames[i].frame.values);
    }
    return withMargin(values);
}

std::vector<std::vector<std::size_t>> overviewRowsOf(const PlotModel& model, const PlotScene& scene)
{
    std::set<std::size_t> others;
    for (const Interval& interval : model.pair().result().trace().merged)
        others.insert(interval.channel);
    std::vector<std::vector<std::size_t>> rows;
    for (const SignalFrame& frame : scene.frames) {
        rows.push_back({frame.signal});
        others.erase(frame.signal);
    }
    if (!others.empty())
        rows.emplace_back(others.begin(), others.end());
    return rows;
}

} // namespace

bool isOverlaid(const PlotModel& model, const PlotScene& scene, std::size_t frame)
{
    return scene.style == TraceView::Style::Overlaid &&
           !model.signal(scene.frames[frame].signal).own.words;
}

PlotArea PlotLayout::across(Size canvas, double lineHeight, AxisWindow range)
{
    return {{{std::round(4.5 * lineHeight) + 10, 0}, {canvas.width - 24.0, 0}}, range, {}};
}

PlotLayout::PlotLayout(Size canvas, double lineHeight, const PlotModel& model,
                       const PlotScene& scene, bool withOverview)
    : line(lineHeight), areas(scene.frames.size())
{
    const PlotArea whole = across(canvas, line, scene.range);
    const double title = line + 6;
    double y = line + 4;
    const auto take = [&](double height) {
        const double top = y + title;
        y = top + std::round(std::max(height, 4.0));
        return Stretch{{whole.box.from.x, top}, {whole.box.to.x, y}};
    };
    if (withOverview)
        overviewRows = overviewRowsOf(model, scene);
    const double overviewHeight = (line - 2) * static_cast<double>(overviewRows.size());
    const double bottom = canvas.height - (withOverview ? overviewHeight + 8 : 0);
    overview = {{{whole.box.from.x, bottom + 2}, {whole.box.to.x, bottom + 2 + overviewHeight}},
                model.wholeWindow(scene.range.logarithmic),
                {}};

    const auto isOfWords = [&](const SignalFrame& frame) {
        return model.signal(frame.signal).own.words != nullptr;
    };
    const auto bands = static_cast<double>(std::ranges::count_if(scene.frames, isOfWords));
    const double curves = static_cast<double>(scene.frames.size()) - bands;
    const double plots = scene.style == TraceView::Style::Overlaid ? std::min(curves, 1.0) : curves;
    const double bandHeight = 2 * line + 12;
    const double axisHeight = 2 * line + 10;
    const double ownAxis = scene.style == TraceView::Style::Spectrum ? axisHeight - line / 2 : 0;
    const double room =
        bottom - y - axisHeight - ownAxis - (plots + bands + 1) * title - bands * bandHeight;
    const double belowWeight = isSpectral(scene.style) ? 2.2 : plots > 1 ? 0.8 : 0.55;
    const double plotHeight = plots > 0 ? room / (plots + belowWeight) : 0;

    std::optional<Stretch> shared;
    for (std::size_t i = 0; i < areas.size(); ++i) {
        if (isOverlaid(model, scene, i) && !shared)
            shared = take(plotHeight);
        areas[i] = {isOverlaid(model, scene, i)
                        ? *shared
                        : take(isOfWords(scene.frames[i]) ? bandHeight : plotHeight),
                    scene.range, valuesShown(model, scene, i)};
    }
    values = areas.at(scene.current);
    y += ownAxis;
    const double largest = scene.frames[scene.current].frame.errors.max;
    below = {take(room - plots * plotHeight), scene.range,
             withMargin({0, largest > 0 ? largest : 1})};
    if (const auto* spectra = std::get_if<Spectra>(&scene.below))
        below = {below.box, spectra->scale.range, withMargin(spectra->frame.values)};
}

std::optional<std::size_t> PlotLayout::overviewRowAt(double y) const
{
    const double share = (y - overview.box.from.y) / overview.height();
    if (share >= 0 && share < 1)
        return static_cast<std::size_t>(share * static_cast<double>(overviewRows.size()));
    return std::nullopt;
}

} // namespace deltascope::core
