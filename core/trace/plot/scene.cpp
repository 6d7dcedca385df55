#include "core/trace/plot/scene.h"

#include "core/trace/plot/density.h"

namespace deltascope::core {

TraceView usualView(const PlotModel& model)
{
    constexpr std::size_t mostShown = 4;
    TraceView view;
    view.shown = model.order();
    view.shown.resize(std::min(view.shown.size(), mostShown));
    view.current = view.shown.at(0);
    view.logarithmic = model.isSweep();
    const bool isResponse = view.logarithmic && model.signal(view.current).own.parts() > 1;
    view.component = isResponse ? Component::Decibels : Component::Magnitude;
    view.range = model.wholeWindow(view.logarithmic);
    return view;
}

PlotScene sceneOf(const PlotModel& model, const TraceView& view, int width,
                  const std::stop_token& stop)
{
    const bool spectral = isSpectral(view.style);
    PlotScene scene{view.style, {view.range, view.logarithmic && !spectral}, {}, 0, {}};
    for (const std::size_t number : spectral ? std::vector{view.current} : view.shown) {
        const PlottedSignal signal = model.signal(number);
        const Component component = signal.componentFor(view.component);
        PlotFrame frame = model.frame(number, component, scene.range, width, stop);
        addDensity(signal, component, frame);
        scene.current = number == view.current ? scene.frames.size() : scene.current;
        scene.frames.push_back({number, component, std::move(frame)});
    }
    const PlottedSignal current = model.signal(view.current);
    if (view.style == TraceView::Style::Spectrum)
        scene.below = spectraOf(current, view.range, view.logarithmic, width, stop);
    else if (spectral)
        scene.below = spectrogramOf(current, view.range, view.logarithmic, width, stop);
    return scene;
}

} // namespace deltascope::core
