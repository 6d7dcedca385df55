#include "ui/style/icons.h"

#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>

namespace deltascope::ui {
namespace {

using Line = QList<QPoint>;

/// On a grid of 20 by 20.
std::vector<Line> linesOf(Glyph glyph)
{
    switch (glyph) {
    case Glyph::Open:
        return {{{2, 16}, {2, 4}, {8, 4}, {10, 6}, {16, 6}, {16, 9}},
                {{2, 16}, {5, 9}, {19, 9}, {16, 16}, {2, 16}}};
    case Glyph::Export:
        return {{{3, 12}, {3, 17}, {17, 17}, {17, 12}},
                {{10, 13}, {10, 3}},
                {{6, 7}, {10, 3}, {14, 7}}};
    case Glyph::Swap:
        return {{{3, 7}, {17, 7}, {13, 3}}, {{17, 13}, {3, 13}, {7, 17}}};
    case Glyph::Close:
        return {{{5, 5}, {15, 15}}, {{15, 5}, {5, 15}}};
    case Glyph::Pan:
        return {{{5, 2}, {5, 16}, {8, 13}, {11, 18}, {13, 17}, {11, 12}, {15, 12}, {5, 2}}};
    case Glyph::IgnoreBox:
        return {{{3, 4}, {17, 4}, {17, 16}, {3, 16}, {3, 4}},
                {{3, 10}, {9, 4}},
                {{4, 16}, {16, 4}},
                {{11, 16}, {17, 10}}};
    case Glyph::RegionOfInterest:
        return {{{5, 2}, {5, 15}, {18, 15}}, {{2, 5}, {15, 5}, {15, 18}}};
    case Glyph::Brush:
        return {{{8, 10}, {16, 2}, {18, 4}, {10, 12}},
                {{8, 10}, {5, 12}, {4, 16}, {2, 18}, {8, 16}, {10, 12}, {8, 10}}};
    case Glyph::Eraser:
        return {{{18, 17}, {6, 17}, {2, 13}, {12, 3}, {18, 9}, {10, 17}}, {{7, 8}, {13, 14}}};
    case Glyph::Invert:
        return {{{3, 17}, {3, 3}, {17, 3}, {17, 17}, {3, 17}, {17, 3}},
                {{7, 17}, {17, 7}},
                {{9, 17}, {17, 9}},
                {{5, 17}, {17, 5}},
                {{11, 17}, {17, 11}},
                {{13, 17}, {17, 13}},
                {{15, 17}, {17, 15}}};
    case Glyph::Fit:
        return {{{3, 7}, {3, 3}, {7, 3}},
                {{13, 3}, {17, 3}, {17, 7}},
                {{17, 13}, {17, 17}, {13, 17}},
                {{7, 17}, {3, 17}, {3, 13}}};
    case Glyph::ActualSize:
        return {{{2, 7}, {5, 5}, {5, 15}},
                {{13, 7}, {16, 5}, {16, 15}},
                {{10, 8}, {10, 9}},
                {{10, 12}, {10, 13}}};
    case Glyph::Play:
        return {{{6, 4}, {16, 10}, {6, 16}, {6, 4}}};
    case Glyph::Pause:
        return {{{7, 4}, {7, 16}}, {{13, 4}, {13, 16}}};
    case Glyph::StepBack:
        return {{{13, 4}, {7, 10}, {13, 16}}};
    case Glyph::StepOn:
        return {{{7, 4}, {13, 10}, {7, 16}}};
    case Glyph::Previous:
        return {{{4, 13}, {10, 7}, {16, 13}}};
    case Glyph::Next:
        break;
    }
    return {{{4, 7}, {10, 13}, {16, 7}}};
}

class GlyphEngine final : public QIconEngine {
public:
    explicit GlyphEngine(Glyph glyph) : m_glyph(glyph) {}

    [[nodiscard]] QIconEngine* clone() const override { return new GlyphEngine(m_glyph); }

    void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State state) override
    {
        const QColor colour = QGuiApplication::palette().color(
            mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active,
            state == QIcon::On ? QPalette::HighlightedText : QPalette::ButtonText);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        const double scale = std::min(area.width(), area.height()) / 20.0;
        painter->translate(QRectF(area).center());
        painter->scale(scale, scale);
        painter->translate(-10, -10);
        painter->setPen(QPen(colour, 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        for (const Line& line : linesOf(m_glyph))
            painter->drawPolyline(QPolygon(line));
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap drawn(size);
        drawn.fill(Qt::transparent);
        QPainter painter(&drawn);
        paint(&painter, drawn.rect(), mode, state);
        return drawn;
    }

private:
    Glyph m_glyph;
};

} // namespace

QIcon icon(Glyph glyph)
{
    return QIcon(new GlyphEngine(glyph));
}

QImage logo(int size)
{
    QImage image(size, size, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(size / 64.0, size / 64.0);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0x14161f));
    painter.drawRoundedRect(QRectF(2, 2, 60, 60), 14, 14);

    QLinearGradient heat(29, 39, 29, 17);
    heat.setStops({{0, QColor(0x9b3fe0)}, {0.5, QColor(0xff5a5f)}, {1, QColor(0xffe45c)}});
    painter.setBrush(heat);
    painter.drawPolygon(QPolygonF(QList<QPointF>{{29, 17}, {39.5, 36}, {18.5, 36}}));
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(QColor(0xe9edf5), 4, Qt::SolidLine, Qt::RoundCap));
    painter.drawEllipse(QPointF(29, 29), 18, 18);
    painter.drawLine(QPointF(42.5, 42.5), QPointF(52, 52));
    return image;
}

} // namespace deltascope::ui
