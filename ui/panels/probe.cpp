#include "ui/panels/probe.h"

#include "ui/session/text.h"
#include "ui/style/theme.h"

#include <QPainter>

namespace deltascope::ui {

namespace {

constexpr int titleCharacters = 12;

qsizetype longestValue(const std::vector<SampleValues>& samples)
{
    qsizetype longest = 0;
    for (const SampleValues& values : samples)
        longest = std::max({longest, values.reference.size(), values.test.size()});
    return longest;
}

} // namespace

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
    const core::Point pixel = at.value_or(core::Point{-1, -1});
    const int room = std::max(width() / fontMetrics().horizontalAdvance('0') - titleCharacters, 0) /
                     static_cast<int>(layer.channels.size());
    // A shorter figure says more than a long one with its middle cut out.
    m_samples = valuesAt(layer, pixel);
    for (int digits = 7; digits >= 2 && longestValue(m_samples) >= room; --digits)
        m_samples = valuesAt(layer, pixel, digits);
    m_columnCharacters = layer.integer ? 7 : 13;
    for (const SampleValues& values : m_samples) {
        const auto longest =
            std::max({values.channel.size(), values.error.size(), longestValue(m_samples)});
        m_columnCharacters = std::max(m_columnCharacters, static_cast<int>(longest) + 2);
    }
    m_columnCharacters = std::min(m_columnCharacters, room);
    setAccessibleDescription(at ? valuesAsText(layer, *at) : QString());
    update();
}

void Probe::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const int character = fontMetrics().horizontalAdvance('0');
    const int line = fontMetrics().height();
    const int titles = titleCharacters * character;
    const QColor secondary = palette().placeholderText().color();
    const auto write = [&](QRect cell, int row, const QString& text, const QColor& colour,
                           Qt::Alignment alignment) {
        painter.setPen(colour);
        painter.drawText(cell.translated(0, row * line), alignment,
                         fontMetrics().elidedText(text, Qt::ElideMiddle, cell.width()));
    };

    // The position may run on into the first column, as far as that channel's name leaves it free.
    const int spare = m_samples.empty()
                          ? 0
                          : m_columnCharacters - static_cast<int>(m_samples[0].channel.size()) - 1;
    const QRect first(0, 0, titles + std::max(spare, 0) * character, line);
    if (!m_position.isEmpty())
        write(first, 0, m_position, palette().text().color(), Qt::AlignLeft);
    else if (const QString hint = tr("Point at a pixel");
             fontMetrics().horizontalAdvance(hint) < first.width())
        write(first, 0, hint, secondary, Qt::AlignLeft);
    const QStringList rowTitles{tr("Reference"), tr("Test"), tr("Error")};
    for (int row = 0; row < rowTitles.size(); ++row)
        write(first, row + 1, rowTitles[row], secondary, Qt::AlignLeft);

    QRect cell(titles, 0, m_columnCharacters * character, line);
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
