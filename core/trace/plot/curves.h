#pragma once

#include "core/trace/plot/canvas.h"
#include "core/trace/plot/spectra.h"

/// What is drawn inside a plot's rectangle.
namespace deltascope::core {

/// Tells overlaid signals apart, and states.
[[nodiscard]] Paint seriesPaint(std::size_t number);

/// In the columns of the `dense` cells, only the curve's least and greatest values are joined.
void drawCurve(Canvas& canvas, const PlotArea& area, const PlotFrame& frame, PlotCurve curve,
               Paint paint, double width, std::span<const DensityCell> dense = {});

/// The more samples, the stronger the paint.
void drawDensity(Canvas& canvas, const PlotArea& area, const PlotFrame& frame,
                 std::span<const DensityCell> cells, Paint paint);

void drawBand(Canvas& canvas, const PlotArea& area, const PlotFrame& frame, PlotCurve band,
              Ink ink);

/// Shades what fails, at least three pixels wide.
void drawFailures(Canvas& canvas, const PlotArea& area, const PlotFrame& frame,
                  Ink ink = Ink::Failing);

/// A box for each stretch with one word, and a grey one where a pixel has several.
void drawStates(Canvas& canvas, const PlotArea& area, const PlotFrame& frame, PlotCurve curve,
                const WordList& words);

/// For a share of the spectrogram's levels, from 0 to 1.
[[nodiscard]] Paint levelPaint(double share);

void drawSpectrogram(Canvas& canvas, const PlotArea& area, const Spectrogram& spectrogram);

} // namespace deltascope::core
