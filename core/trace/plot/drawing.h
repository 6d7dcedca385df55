#pragma once

#include "core/trace/plot/plot_model.h"

/// How a signal is plotted, in the window and in the reports alike.

namespace deltascope::core {

/// In the canvas's pixels, from its top left.
struct Spot {
    double x = 0;
    double y = 0;
};

/// A rectangle by two corners, or a line by its ends.
struct Stretch {
    Spot from;
    Spot to;
};

/// What is being drawn. Each canvas has its own colours.
enum class Ink {
    Paper,
    Grid,
    Frame,
    Label,
    Text,
    Reference,
    Test,
    Error,
    Allowed,
    Band,
    Envelope,
    Failing,
    NonFinite
};
enum class Anchor { Start, Middle, End };

class Canvas {
public:
    virtual ~Canvas() = default;
    /// Until the next call, nothing need be drawn outside this box.
    virtual void clip(std::optional<Stretch> /*box*/) {}
    virtual void fill(Stretch box, Ink ink) = 0;
    virtual void fill(std::span<const Spot> outline, Ink ink) = 0;
    virtual void stroke(std::span<const Stretch> lines, Ink ink, double width) = 0;
    /// `at` is half way up the line.
    virtual void write(Spot at, std::string_view text, Ink ink, Anchor anchor) = 0;
    [[nodiscard]] virtual double widthOf(std::string_view text) const = 0;
};

/// One plot's rectangle, and the part of the axis and of the values that fills it.
struct PlotArea {
    Stretch box;
    AxisRange range;
    Bounds values;

    [[nodiscard]] double width() const { return box.to.x - box.from.x; }
    [[nodiscard]] double x(double position) const;
    [[nodiscard]] double y(double value) const;
    [[nodiscard]] bool shows(double position) const
    {
        return position >= range.from && position <= range.to;
    }
    [[nodiscard]] double positionAt(double x) const
    {
        return range.from + (x - box.from.x) / width() * range.length();
    }
};

/// The values above, and the error below on the same axis.
struct PlotLayout {
    PlotLayout(Size canvas, double lineHeight, AxisRange range, const PlotFrame& frame);

    double line; ///< The height of a line of text.
    PlotArea values;
    PlotArea errors;
};

using PlotCurve = Bounds PlotColumn::*;

void drawCurve(Canvas& canvas, const PlotArea& area, const PlotFrame& frame, PlotCurve curve,
               Ink ink, double width);

/// Both plots with their grids, labels and legend. Returns the room that is left for a title.
Stretch drawPlots(Canvas& canvas, const PlotLayout& layout, const PlotFrame& frame,
                  const Axis& axis, const ChannelResult& channel, Component component);

/// For reports: the worst signals in full, and a close-up of the worst interval if it is short.
[[nodiscard]] std::vector<Plot> plotsOf(const PlotModel& model,
                                        const std::optional<TraceView>& view,
                                        const std::stop_token& stop = {});

struct Tick {
    double position = 0;
    std::string label; ///< With its SI prefix and unit, such as "250 ms".
};

struct Ticks {
    std::vector<Tick> ticks;
    /// What the labels leave out, to be shown once beside them: a date, or a number that is to be
    /// added, such as "+1700000000000000000". Mostly empty.
    std::string offset;
};

/// At most `most` round positions within `range`, with labels that all differ. Allow about 100
/// pixels for each.
[[nodiscard]] Ticks axisTicks(const Axis& axis, AxisRange range, int most);

/// The same for the values of a signal.
[[nodiscard]] Ticks valueTicks(Bounds range, std::string_view unit, int most);

/// A range to draw `bounds` in: with a margin, and never empty or flat.
[[nodiscard]] Bounds withMargin(Bounds bounds);

/// The unit of a component of a signal whose own unit is `unit`.
[[nodiscard]] std::string_view unitOf(Component component, std::string_view unit);

} // namespace deltascope::core
