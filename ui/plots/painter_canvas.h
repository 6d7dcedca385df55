#pragma once

#include "core/trace/plot/drawing.h"

#include <QPainter>
#include <QPalette>

namespace deltascope::ui {

/// Draws plots with a QPainter, in the colours of a palette.
class PainterCanvas final : public core::Canvas {
public:
    PainterCanvas(QPainter& painter, const QPalette& palette);

    void clip(std::optional<core::Stretch> box) override;
    void fill(core::Stretch box, core::Ink ink) override;
    void fill(std::span<const core::Spot> outline, core::Ink ink) override;
    void stroke(std::span<const core::Stretch> lines, core::Ink ink, double width) override;
    void write(core::Spot at, std::string_view text, core::Ink ink, core::Anchor anchor) override;
    [[nodiscard]] double widthOf(std::string_view text) const override;

private:
    [[nodiscard]] const QColor& colourOf(core::Ink ink) const
    {
        return m_colours.at(static_cast<int>(ink));
    }

    QPainter& m_painter;
    std::vector<QColor> m_colours; ///< In the order of core::Ink.
};

[[nodiscard]] inline QRectF toQt(core::Stretch box)
{
    return {QPointF(box.from.x, box.from.y), QPointF(box.to.x, box.to.y)};
}

} // namespace deltascope::ui
