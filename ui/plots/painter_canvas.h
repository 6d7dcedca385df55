#pragma once

#include "core/trace/plot/canvas.h"
#include "ui/session/text.h"
#include "ui/style/theme.h"

#include <QPainter>
#include <QPalette>
#include <cmath>

namespace deltascope::ui {

[[nodiscard]] inline QRectF toQt(core::Stretch box)
{
    return {QPointF(box.from.x, box.from.y), QPointF(box.to.x, box.to.y)};
}

/// Draws plots with a QPainter, in the colours of a palette.
class PainterCanvas final : public core::Canvas {
public:
    PainterCanvas(QPainter& painter, const QPalette& palette) : m_painter(painter)
    {
        const bool dark = palette.base().color().lightness() < 128;
        const auto argb = [dark](QRgb onLight, QRgb onDark) {
            return QColor::fromRgba(dark ? onDark : onLight);
        };
        m_colours = {palette.base().color(),
                     palette.midlight().color(),
                     palette.mid().color(),
                     palette.placeholderText().color(),
                     palette.text().color(),
                     argb(0xff6aaef0, 0xff3f8fe8), // Reference
                     argb(0xffb84a00, 0xffffb347), // Test
                     verdictColour(core::Verdict::Fail),
                     argb(0xff12a05c, 0xff4ade94),  // Allowed
                     argb(0x3c12a05c, 0x3c4ade94),  // Band
                     argb(0x50a07cf0, 0x50a07cf0),  // Envelope
                     argb(0x2aff4455, 0x37ff4455),  // Failing
                     argb(0xaa00c8d0, 0xaa00c8d0)}; // NonFinite
    }

    void clip(std::optional<core::Stretch> box) override
    {
        m_painter.setClipRect(toQt(box.value_or(core::Stretch())));
        m_painter.setClipping(box.has_value());
    }

    void fillBoxes(std::span<const core::Stretch> boxes, core::Paint paint) override
    {
        m_painter.setRenderHint(QPainter::Antialiasing, false);
        const QColor colour = colourOf(paint);
        for (const core::Stretch& box : boxes)
            m_painter.fillRect(toQt(box), colour);
    }

    void fillOutline(std::span<const core::Spot> outline, core::Paint paint) override
    {
        m_painter.setRenderHint(QPainter::Antialiasing);
        QPolygonF polygon;
        for (const auto [x, y] : outline)
            polygon.emplace_back(x, y);
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(colourOf(paint));
        m_painter.drawPolygon(polygon);
    }

    void stroke(std::span<const core::Stretch> lines, core::Paint paint, double width) override
    {
        // Lines overlap at their ends, which would show if they were translucent.
        QColor colour = colourOf(paint.faded(1 / paint.opacity));
        const QColor paper = colourOf(core::Ink::Paper);
        const auto mixed = [&](float own, float under) {
            return std::lerp(under, own, static_cast<float>(paint.opacity));
        };
        colour.setRgbF(mixed(colour.redF(), paper.redF()), mixed(colour.greenF(), paper.greenF()),
                       mixed(colour.blueF(), paper.blueF()));
        m_painter.setRenderHint(QPainter::Antialiasing);
        m_painter.setPen(QPen(colour, width, Qt::SolidLine, Qt::SquareCap));
        for (const core::Stretch& line : lines) {
            if (line.from.x == line.to.x) // A rectangle is far quicker to draw than a line.
                m_painter.fillRect(
                    toQt(line).normalized().adjusted(-width / 2, -width / 2, width / 2, width / 2),
                    colour);
            else
                m_painter.drawLine(toQt(line).topLeft(), toQt(line).bottomRight());
        }
    }

    void write(core::Spot at, std::string_view text, core::Ink ink, core::Anchor anchor) override
    {
        constexpr std::array alignments{Qt::AlignLeft, Qt::AlignHCenter, Qt::AlignRight};
        m_painter.setPen(colourOf(ink));
        m_painter.drawText(QRectF(at.x, at.y, 0, 0),
                           alignments.at(static_cast<int>(anchor)) | Qt::AlignVCenter |
                               Qt::TextDontClip,
                           toQt(text));
    }

    [[nodiscard]] double widthOf(std::string_view text) const override
    {
        return m_painter.fontMetrics().horizontalAdvance(toQt(text));
    }

private:
    [[nodiscard]] QColor colourOf(core::Paint paint) const
    {
        const core::Ink* ink = std::get_if<core::Ink>(&paint.colour);
        QColor colour = ink ? m_colours.at(static_cast<int>(*ink))
                            : QColor(std::get<std::uint32_t>(paint.colour));
        colour.setAlpha(qRound(colour.alpha() * paint.opacity));
        return colour;
    }

    QPainter& m_painter;
    std::vector<QColor> m_colours; ///< In the order of core::Ink.
};

} // namespace deltascope::ui
