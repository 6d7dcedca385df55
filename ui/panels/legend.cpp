#include "ui/panels/legend.h"

#include "core/image/explain/layer_look.h"
#include "ui/session/colour_views.h"
#include "ui/session/text.h"
#include "ui/viewer/display.h"

#include <QPainter>
#include <QTextDocument>

namespace deltascope::ui {

using kernels::FrameView;

namespace {

const kernels::ColourMap& falseColourMap()
{
    static const kernels::ColourMap map = [] {
        kernels::ColourMap colours{};
        for (std::size_t i = 0; i < colours.size(); ++i) {
            const auto [red, green, blue] =
                core::falseColourAt((2.0 * i / (colours.size() - 1) - 1) * core::falseColourStops);
            colours[i] = QColor::fromRgbF(red, green, blue).rgb();
        }
        return colours;
    }();
    return map;
}

} // namespace

Legend::Legend()
{
    setAccessibleName(tr("Legend"));
    setMinimumWidth(fontMetrics().averageCharWidth() * 36);
    setMaximumWidth(fontMetrics().averageCharWidth() * 52);
}

void Legend::describe(const Frame& frame, const core::AlignedPage& page, const core::Layer& layer)
{
    const kernels::FrameRequest& request = frame.order.request;
    const core::Metric* metric = frame.order.metric;
    const double range = frame.range;
    const core::HeatScale scale{range, request.stretch};
    const double error = metric ? range : layer.reported(range);
    const double middle = scale.errorAt(0.5) / range;
    const auto rounded = [](double value) {
        return figure(value < 1000 ? QString::number(value, 'g', 3).toDouble() : std::round(value));
    };
    m_map = &kernels::sequentialMap();
    m_ticks.clear();
    m_swatches.clear();
    switch (request.view) {
    case FrameView::Difference:
    case FrameView::Map:
        m_title = metric ? toQt(metric->mapTitle) : tr("Error in the worst channel");
        m_ticks = {"> 0", rounded(error * middle), rounded(error)};
        break;
    case FrameView::Relative:
    case FrameView::PixelRelative:
        m_title = request.view == FrameView::Relative ? tr("Error over the largest reference")
                                                      : tr("Error over the pixel's reference");
        m_ticks = {"> 0", rounded(100 * range * middle) + '%', rounded(100 * range) + '%'};
        break;
    case FrameView::Signed:
    case FrameView::SignedMap:
        m_title = metric ? toQt(metric->mapTitle) : tr("Test minus reference");
        m_map = &kernels::divergingMap();
        m_ticks = {"−" + rounded(error), "0", "+" + rounded(error)};
        break;
    case FrameView::Ratio:
        m_title = tr("Test over reference");
        m_map = &kernels::divergingMap();
        m_ticks = range < 0.01 ? QStringList{"1 − " + figure(range), "1", "1 + " + figure(range)}
                               : QStringList{figure(1 - range), "1", figure(1 + range)};
        break;
    default:
        m_title = page.referenceSize == page.testSize
                      ? toQt(core::toText(page.testSize))
                      : tr("%1 and %2")
                            .arg(toQt(core::toText(page.referenceSize)),
                                 toQt(core::toText(page.testSize)));
        m_title += ", " + toQt(core::nameOf(layer.referenceType));
        if (layer.testType != layer.referenceType)
            m_title += tr(" and %1").arg(toQt(core::nameOf(layer.testType)));
    }

    if (!m_ticks.empty() && request.stretch > 0)
        m_title += tr(", log scale");
    const core::LayerLook look =
        core::lookOf(layer, page.extent(),
                     std::min(request.tone.route[0], static_cast<int>(layer.channels.size()) - 1));
    if (m_ticks.empty() && request.view != FrameView::Highlight &&
        look.kind != core::LayerLook::Kind::Colour) {
        if (look.channel)
            m_title = toQt(layer.channels.at(*look.channel)) + ", " + m_title;
        if (request.tone.hashed)
            m_title += tr(", a colour for each value");
        else
            m_swatches = {{Qt::black, rounded(look.black)}, {Qt::white, rounded(look.white)}};
    }
    if (const std::size_t view = frame.order.colourView.value_or(0);
        view > 0 && colourViews().views.at(view).kind == core::DisplayView::Kind::FalseColour) {
        m_title = tr("Stops from middle grey");
        m_map = &falseColourMap();
        m_ticks = {"−" + figure(core::falseColourStops), "0", "+" + figure(core::falseColourStops)};
    }
    if (!frame.problem.empty())
        m_title = tr("Shown as sRGB: point here for the reason");
    setToolTip(frame.problem.empty() ? QString() : Qt::convertFromPlainText(toQt(frame.problem)));
    const core::Size overlap = page.overlap();
    if (metric && std::min(overlap.width, overlap.height) < metric->smallestSide) {
        m_title =
            tr("No map: %1 needs %2x%2 pixels").arg(toQt(metric->label)).arg(metric->smallestSide);
        m_ticks.clear();
    } else if (isHeatMap(request.view)) {
        m_swatches = {{QColor(0xa8a8a8), tr("Equal")}};
        if (request.markOutliers)
            m_swatches.emplace_back(QColor(kernels::outlierColour), tr("Off the scale"));
    }
    if (request.view == FrameView::Highlight)
        m_swatches = {{QColor(kernels::differingColour), tr("Differs")},
                      {QColor(kernels::excusedColour), tr("Excused")}};
    if (!layer.integer && !metric)
        m_swatches.emplace_back(QColor(kernels::nonFiniteColour), tr("NaN, Inf"));
    if (page.referenceSize != page.testSize &&
        (isHeatMap(request.view) || request.view == FrameView::Highlight))
        m_swatches.emplace_back(QColor(kernels::unpairedColour), tr("Unpaired"));
    setAccessibleDescription(m_title + ' ' + m_ticks.join(", "));
    update();
}

void Legend::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const int line = fontMetrics().height();
    QRect row(0, 0, width(), line);
    painter.setPen(palette().placeholderText().color());
    painter.drawText(row, Qt::AlignLeft,
                     fontMetrics().elidedText(m_title, Qt::ElideRight, width()));
    painter.setPen(palette().text().color());
    row.translate(0, line);
    if (!m_ticks.empty()) {
        const QImage ramp(reinterpret_cast<const uchar*>(m_map->data()),
                          static_cast<int>(m_map->size()), 1, QImage::Format_RGB32);
        painter.drawImage(row.adjusted(0, 3, 0, -2), ramp);
        row.translate(0, line);
        painter.drawText(row, Qt::AlignLeft, m_ticks[0]);
        painter.drawText(row, Qt::AlignHCenter, m_ticks[1]);
        painter.drawText(row, Qt::AlignRight, m_ticks[2]);
        row.translate(0, line);
    }
    // Where room is short the first swatch goes, since grey for equal pixels explains itself.
    int needed = 0;
    for (const auto& [colour, name] : m_swatches)
        needed += fontMetrics().horizontalAdvance(name) + 28;
    for (const auto& [colour, name] :
         std::span(m_swatches).subspan(!m_ticks.empty() && needed > width() ? 1 : 0)) {
        if (row.left() > 0 && row.width() < fontMetrics().horizontalAdvance(name) + 15)
            row = QRect(0, row.top() + line, width(), line);
        const QRect swatch(row.left(), row.center().y() - 4, 10, 10);
        painter.fillRect(swatch.adjusted(-1, -1, 1, 1), palette().mid());
        painter.fillRect(swatch, colour);
        painter.drawText(row.adjusted(15, 0, 0, 0), Qt::AlignLeft, name);
        row.setLeft(row.left() + fontMetrics().horizontalAdvance(name) + 28);
    }
}

} // namespace deltascope::ui
