#pragma once

#include "core/trace/plot/canvas.h"
#include "core/trace/plot/scene.h"

namespace deltascope::core {

/// Where the parts of a scene go. From the top: a legend, the signals, the error or the spectra,
/// the axis, and an overview of where each signal fails.
struct PlotLayout {
    PlotLayout(Size canvas, double lineHeight, const PlotModel& model, const PlotScene& scene,
               bool withOverview = true);

    /// From the left edge that all plots share to the right one. It has no height.
    [[nodiscard]] static PlotArea across(Size canvas, double lineHeight, AxisWindow range);

    /// The row of the overview at a height.
    [[nodiscard]] std::optional<std::size_t> overviewRowAt(double y) const;

    double line;                 ///< The height of a line of text.
    std::vector<PlotArea> areas; ///< For each frame of the scene. Overlaid ones share their box.
    PlotArea values;             ///< That of the current signal.
    PlotArea below;
    PlotArea overview;
    /// The signals of each row: one for each frame, and then any others that fail together.
    std::vector<std::vector<std::size_t>> overviewRows;
};

/// Whether a frame of the scene shares its plot with the other signals of numbers.
[[nodiscard]] bool isOverlaid(const PlotModel& model, const PlotScene& scene, std::size_t frame);

} // namespace deltascope::core
