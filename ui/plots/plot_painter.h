#pragma once

#include "ui/plots/trace_controller.h"

#include <QPalette>
#include <QRectF>

class QPainter;

namespace deltascope::ui {

/// One plot's rectangle, and the part of the axis and of the values that fills it.
struct PlotArea {
    QRectF box;
    core::AxisRange range;
    core::Bounds values;

    [[nodiscard]] double x(double position) const;
    [[nodiscard]] double y(double value) const;
    [[nodiscard]] double positionAt(double x) const
    {
        return range.from + (x - box.left()) / box.width() * range.length();
    }
};

/// The values above, and the error below on the same axis.
struct PlotLayout {
    PlotArea values;
    PlotArea errors;

    PlotLayout(QSize widget, const QFontMetrics& font, core::AxisRange range,
               const core::PlotFrame& frame);
};

struct PlotColours {
    QColor reference;
    QColor test;
    QColor error;
    QColor band;
    QColor envelope;
    QColor failing;
    QColor nonFinite;

    /// For the current theme.
    PlotColours();
};

using Curve = core::Bounds core::PlotColumn::*;

void paintCurve(QPainter& painter, const PlotArea& area, const core::PlotFrame& frame, Curve curve,
                const QColor& colour, double width);

/// The positions of the two measuring cursors, A and B.
using Cursors = std::array<std::optional<double>, 2>;

void paintPlots(QPainter& painter, const PlotLayout& layout, const Plotted& plotted,
                const Cursors& cursors, const QPalette& palette);

} // namespace deltascope::ui
