#include "resources/samples/samples.h"

#include <QPainter>

#include <cmath>

namespace deltascope::samples {
namespace {

constexpr QRgb ink = 0x1f2937;
constexpr QRgb faintInk = 0x6b7280;
constexpr QRgb accent = 0x4f46e5;

void write(QPainter& painter, QPoint at, const QString& text, int size, QRgb colour,
           bool bold = false)
{
    QFont font("DejaVu Sans");
    font.setPixelSize(size);
    font.setBold(bold);
    painter.setFont(font);
    painter.setPen(QColor(colour));
    painter.drawText(at, text);
}

void fillRounded(QPainter& painter, const QRect& box, QRgb colour, int radius = 10)
{
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(colour));
    painter.drawRoundedRect(box, radius, radius);
}

void drawSidebar(QPainter& painter)
{
    painter.fillRect(0, 0, 220, 800, QColor(0x1e1b4b));
    write(painter, {28, 54}, "Greenhouse", 22, 0xffffff, true);
    fillRounded(painter, {16, 94, 188, 40}, accent, 8);
    int y = 120;
    for (const char* item : {"Overview", "Beds", "Watering", "Sensors", "Harvest", "Settings"})
        write(painter, {32, std::exchange(y, y + 48)}, item, 16, 0xe0e7ff);
}

void drawTiles(QPainter& painter, bool regressed)
{
    const std::array<std::pair<QString, QString>, 3> tiles{
        {{"Air temperature", "23.4 °C"},
         {"Water used today", regressed ? "1,248 l" : "1,284 l"},
         {"Healthy beds", "46 of 48"}}};
    int x = 252;
    for (const auto& [title, value] : tiles) {
        fillRounded(painter, {x, 96, 316, 112}, 0xffffff);
        write(painter, {x + 24, 132}, title, 15, faintInk);
        write(painter, {x + 24, 180}, value, 32, ink, true);
        x += 340;
    }
}

void drawChart(QPainter& painter, bool regressed)
{
    fillRounded(painter, {252, 232, 996, 316}, 0xffffff);
    write(painter, {276, 268}, "Soil moisture", 17, ink, true);
    for (int y = 300; y <= 520; y += 55)
        painter.fillRect(276, y, 948, 1, QColor(0xe5e7eb));
    QPolygonF curve;
    for (int step = 0; step <= 158; ++step) {
        const double dip = regressed ? 46 * std::exp(-std::pow((step - 112) / 5.0, 2)) : 0;
        curve << QPointF(276 + 6 * step, 410 - 48 * std::sin(step / 13.0) -
                                             20 * std::sin(step / 4.7) - step / 5.0 + dip);
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(79, 70, 229, 36));
    painter.drawPolygon(QPolygonF(curve) << QPointF(1224, 520) << QPointF(276, 520));
    painter.setPen(QPen(QColor(accent), 3));
    painter.drawPolyline(curve);
}

void drawTable(QPainter& painter, bool regressed)
{
    fillRounded(painter, {252, 572, 996, 200}, 0xffffff);
    int y = 612;
    for (const QString& crop : QStringList{"Tomatoes", "Basil", "Peppers", "Cucumbers"}) {
        write(painter, {276, y}, crop, 15, ink);
        write(painter, {520, y}, QString("Watered %1 minutes ago").arg(crop.size() * 7), 15,
              faintInk);
        const int slip = regressed && crop == "Peppers" ? 2 : 0;
        fillRounded(painter, {1128 + slip, y - 19, 96, 28}, 0xd1fae5, 14);
        write(painter, {1148 + slip, y}, "Healthy", 14, 0x047857);
        y += 44;
    }
}

} // namespace

QImage dashboard(Version version)
{
    const bool regressed = version == Version::Test;
    QImage image(1280, 800, QImage::Format_RGB32);
    image.fill(QColor(0xf3f4f6));
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    drawSidebar(painter);
    write(painter, {252, 58}, "Overview", 26, ink, true);
    fillRounded(painter, {1108, 28, 140, 42}, regressed ? 0x4f58e5 : accent, 8);
    write(painter, {1134, 55}, "Water now", 16, 0xffffff);
    drawTiles(painter, regressed);
    drawChart(painter, regressed);
    drawTable(painter, regressed);
    if (regressed)
        painter.fillRect(110, 640, 1, 1, QColor(0x1e1b4e));
    return image;
}

} // namespace deltascope::samples
