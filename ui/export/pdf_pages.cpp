#include "ui/export/pdf_pages.h"

#include "ui/session/text.h"

#include <QTextLayout>

#include <deque>

namespace deltascope::ui {
namespace {

constexpr double footerHeight = 22;
constexpr double gutter = 6;
/// Text is laid out at this many pixels a point, since font sizes are whole pixels.
constexpr double fineness = 10;

QFont fontOf(const PdfPages::Style& style)
{
    QFont font(style.fixedPitch ? "monospace" : "sans-serif");
    font.setStyleHint(style.fixedPitch ? QFont::Monospace : QFont::SansSerif);
    font.setPixelSize(qRound(style.size * fineness));
    font.setBold(style.bold);
    font.setHintingPreference(QFont::PreferNoHinting);
    // Without ligatures, names can be searched for and copied.
    font.setStyleStrategy(QFont::StyleStrategy(QFont::PreferNoShaping));
    return font;
}

/// Every line is at the top, to be placed when it is drawn.
void wrap(QTextLayout& layout, const std::string& text, const PdfPages::Style& style, double width)
{
    layout.setText(toQt(core::readable(text)).replace('\n', QChar::LineSeparator));
    layout.setFont(fontOf(style));
    QTextOption option(style.flushRight ? Qt::AlignRight : Qt::AlignLeft);
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout.setTextOption(option);
    layout.setCacheEnabled(true);
    layout.beginLayout();
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine())
        line.setLineWidth(width * fineness);
    layout.endLayout();
}

void drawLine(QPainter& painter, const QTextLine& line, QPointF at, const QColor& colour)
{
    painter.save();
    painter.scale(1 / fineness, 1 / fineness);
    painter.setPen(colour);
    line.draw(&painter, at * fineness);
    painter.restore();
}

} // namespace

PdfPages::PdfPages(QIODevice& device, const QString& title, QString footer)
    : m_writer(&device), m_footer(std::move(footer))
{
    m_writer.setTitle(title);
    m_writer.setCreator("Deltascope");
    m_writer.setResolution(72);
    m_writer.setPageSize(QPageSize(QPageSize::A4));
    m_writer.setPageMargins({44, 44, 44, 28}, QPageLayout::Point);
    m_painter.begin(&m_writer);
    drawFooter();
}

void PdfPages::newPage()
{
    m_writer.newPage();
    m_y = 0;
    ++m_page;
    drawFooter();
}

double PdfPages::roomLeft() const
{
    return m_writer.height() - footerHeight - m_y - 1;
}

bool PdfPages::keepRoom(double height)
{
    const bool full = m_y > 0 && m_y + height > m_writer.height() - footerHeight;
    if (full)
        newPage();
    return full;
}

QRectF PdfPages::take(double height)
{
    keepRoom(height);
    m_y += height;
    return {0, m_y - height, width(), height};
}

void PdfPages::row(const std::vector<Cell>& cells, bool ruled)
{
    std::deque<QTextLayout> layouts;
    int lines = 0;
    double height = 0;
    for (const Cell& cell : cells) {
        wrap(layouts.emplace_back(), cell.text, cell.style,
             cell.share * width() - (&cell == &cells.back() ? 0 : gutter));
        lines = std::max(lines, layouts.back().lineCount());
        height = std::max(height, cell.style.size * 1.4);
    }
    // A short row stays whole, and a long one runs on over pages.
    keepRoom(height * std::min(lines, 6));
    for (int index = 0; index < lines; ++index) {
        QPointF at = take(height).topLeft();
        for (std::size_t c = 0; c < cells.size(); ++c) {
            if (index < layouts[c].lineCount())
                drawLine(m_painter, layouts[c].lineAt(index), at, cells[c].style.colour);
            at.rx() += cells[c].share * width();
        }
    }
    if (ruled) {
        m_painter.fillRect(QRectF(0, m_y + 1, width(), 0.4), line);
        skip(4);
    }
}

void PdfPages::label(const QRectF& box, const std::string& text, const Style& style)
{
    QTextLayout layout;
    wrap(layout, text, style, box.width());
    drawLine(m_painter, layout.lineAt(0), box.topLeft(), style.colour);
}

void PdfPages::drawFooter()
{
    const QRectF box(0, m_writer.height() - 10, width(), 10);
    label(box, m_footer.toStdString(), {.size = 7, .colour = dim});
    label(box, "Page " + std::to_string(m_page), {.size = 7, .colour = dim, .flushRight = true});
}

} // namespace deltascope::ui
