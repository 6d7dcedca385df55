#pragma once

#include "core/trace/plot/spectra.h"

namespace deltascope::core {

struct SignalFrame {
    std::size_t signal = 0;
    Component component = Component::Real;
    PlotFrame frame;
};

/// All that a TraceView shows, ready to be drawn.
struct PlotScene {
    TraceView::Style style = TraceView::Style::Stacked;
    AxisWindow range;
    std::vector<SignalFrame> frames;
    std::size_t current = 0; ///< An index into `frames`.
    /// What stands below the signals. With neither, that is the current one's error.
    std::variant<std::monostate, Spectra, Spectrogram> below;
};

/// The whole axis and the first few signals. A frequency sweep is logarithmic, and in dB.
[[nodiscard]] TraceView usualView(const PlotModel& model);

/// Whether the style shows frequencies, to which TraceView::logarithmic then applies.
[[nodiscard]] inline bool isSpectral(TraceView::Style style)
{
    return style == TraceView::Style::Spectrum || style == TraceView::Style::Spectrogram;
}

/// The view must name signals of the model, and show the current one. `width` is in pixels. Throws
/// Cancelled.
[[nodiscard]] PlotScene sceneOf(const PlotModel& model, const TraceView& view, int width,
                                const std::stop_token& stop = {});

/// For reports: the user's view, if any. Then of a failing pair the worst signals in full, a
/// close-up of the worst interval if it is short, and the worst signal's phase or spectra.
[[nodiscard]] std::vector<Plot> plotsOf(const PlotModel& model,
                                        const std::optional<TraceView>& view,
                                        const std::stop_token& stop = {});

} // namespace deltascope::core
