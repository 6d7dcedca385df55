#pragma once

#include "core/trace/plot/plot_model.h"

/// What plots are drawn on, in the window and in the reports alike.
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

/// An ink, or a colour as 0xRRGGBB that is the same on every canvas.
struct Paint {
    Paint(Ink ink) : colour(ink) {}
    explicit Paint(std::uint32_t rgb) : colour(rgb) {}

    [[nodiscard]] Paint faded(double share) const
    {
        Paint fainter = *this;
        fainter.opacity *= share;
        return fainter;
    }

    std::variant<Ink, std::uint32_t> colour;
    double opacity = 1;
};

enum class Anchor { Start, Middle, End };

class Canvas {
public:
    virtual ~Canvas() = default;
    /// Until the next call, nothing is drawn left or right of this box.
    virtual void clip(std::optional<Stretch> box) = 0;
    /// With sharp edges, so that neighbours leave no seam.
    virtual void fillBoxes(std::span<const Stretch> boxes, Paint paint) = 0;
    virtual void fillOutline(std::span<const Spot> outline, Paint paint) = 0;
    virtual void stroke(std::span<const Stretch> lines, Paint paint, double width) = 0;
    /// `at` is half way up the line.
    virtual void write(Spot at, std::string_view text, Ink ink, Anchor anchor) = 0;
    [[nodiscard]] virtual double widthOf(std::string_view text) const = 0;

    void fill(Stretch box, Paint paint) { fillBoxes({&box, 1}, paint); }
    /// As much of the text as fits, which may be nothing. A cut one keeps its end.
    [[nodiscard]] std::string elided(std::string_view text, double width) const;
};

/// One plot's rectangle, and the part of the axis and of the values that fills it.
struct PlotArea {
    Stretch box;
    AxisWindow range;
    Bounds values;

    [[nodiscard]] double width() const { return box.to.x - box.from.x; }
    [[nodiscard]] double height() const { return box.to.y - box.from.y; }
    [[nodiscard]] double x(double position) const;
    [[nodiscard]] double y(double value) const;
    [[nodiscard]] bool shows(double position) const
    {
        return position >= range.from && position <= range.to;
    }
    [[nodiscard]] double shareAt(double x) const { return (x - box.from.x) / width(); }
    [[nodiscard]] double positionAt(double x) const { return range.positionAt(shareAt(x)); }
};

} // namespace deltascope::core
