#include "ui/panels/probe.h"

#include "ui/session/text.h"
#include "ui/style/theme.h"

#include <QPainter>

namespace deltascope::ui {

Probe::Probe()
{
    setAccessibleName(tr("Probe"));
    setFont(figureFont());
    setFixedHeight(4 * fontMetrics().height());
}

void Probe::showPixel(const core::Layer& layer, std::optional<core::Point> at)
{
    if (at && !core::contains(core::rectOf(layer.reference.size()), *at) &&
        !core::contains(core::rectOf(layer.test.size()), *at))
        at.reset();
    m_position = at ? toQt(core::toText(*at)) : QString();
    m_samples = valuesAt(layer, at.value_or(core::Point{-1, -1}));
    m_columnCharacters = layer.integer ? 7 : 13;
    for (const SampleValues& values : m_samples) {
        const auto longest = std::max({values.channel.size(), values.reference.size(),
                                       values.test.size(), values.error.size()});
        m_columnCharacters = std::max(m_columnCharacters, static_cast<int>(longest) + 2);
    }
    setAccessibleDescription(at ? valuesAsText(layer, *at) : QString());
    update();
}

void Probe::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const int character = fontMetrics().horizontalAdvance('0');
    const int line = fontMetrics().height();
    const int titles = 14 * character;
    const QColor secondary = palette().placeholderText().color();
    const auto write = [&](QRect cell, int row, const QString& text, const QColor& colour,
                           Qt::Alignment alignment) {
        painter.setPen(colour);
        painter.drawText(cell.translated(0, row * line), alignment,
                         fontMetrics().elidedText(text, Qt::ElideMiddle, cell.width()));
    };

    const QRect first(0, 0, titles + 4 * character, line);
    write(first, 0, m_position.isEmpty() ? tr("Point at a pixel") : m_position,
          m_position.isEmpty() ? secondary : palette().text().color(), Qt::AlignLeft);
    const QStringList rowTitles{tr("Reference"), tr("Test"), tr("Error")};
    for (int row = 0; row < rowTitles.size(); ++row)
        write(first, row + 1, rowTitles[row], secondary, Qt::AlignLeft);

    const int room = (width() - titles) / std::max(static_cast<int>(m_samples.size()), 1);
    QRect cell(titles, 0, std::min(m_columnCharacters * character, room), line);
    for (const SampleValues& values : m_samples) {
        write(cell, 0, values.channel, secondary, Qt::AlignRight);
        write(cell, 1, values.reference, palette().text().color(), Qt::AlignRight);
        write(cell, 2, values.test, palette().text().color(), Qt::AlignRight);
        write(cell, 3, values.error,
              values.unequal ? verdictColour(core::Verdict::Fail) : secondary, Qt::AlignRight);
        cell.translate(cell.width(), 0);
    }
}

} // namespace deltascope::ui
