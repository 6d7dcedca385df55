#pragma once

#include "core/trace/plot/drawing.h"
#include "ui/plots/trace_controller.h"

#include <QWidget>

namespace deltascope::ui {

/// One signal of the controller's pair, with pan, zoom and two measuring cursors.
class TracePlot final : public QWidget {
    Q_OBJECT
public:
    explicit TracePlot(TraceController& controller);

    /// Null while there is nothing to plot.
    [[nodiscard]] const core::ChannelResult* channel() const;
    [[nodiscard]] std::size_t signal() const { return m_signal; }
    void setSignal(std::size_t signal);
    /// Always Real for a real signal.
    [[nodiscard]] core::Component component() const;
    void setComponent(core::Component component);

    [[nodiscard]] core::AxisRange range() const;
    /// Shows everything, and goes on doing so for other pairs until the user pans or zooms.
    void fit();
    /// About cursor A if that is in view, and otherwise about the middle.
    void zoomBy(double factor);
    /// Brings the rows from `first` to `last` to the middle, with room around them.
    void frameRows(core::Place first, core::Place last);

    /// What a cursor reads, if it is set.
    [[nodiscard]] std::optional<core::CursorValues> reading(std::size_t cursor) const;
    void setCursorRow(std::size_t cursor, core::Index row);

    [[nodiscard]] const Plotted& plotted() const { return m_plotted; }
    [[nodiscard]] core::PlotLayout plotLayout() const
    {
        return layoutOf(m_plotted.order.range, m_plotted.frame);
    }

signals:
    void changed(); ///< The signal, the component or a reading.

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { refresh(); }
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Drag {
        double startX;
        core::AxisRange startRange;
        std::optional<std::size_t> cursor; ///< The one being dragged. Without one, the plot pans.
        bool moved = false;
    };

    void takeModel();
    void refresh();
    void setRange(core::AxisRange wanted);
    void zoomAbout(double position, double factor);
    void placeCursor(std::size_t cursor, double x);
    void stepCursor(std::size_t cursor, int by);
    [[nodiscard]] core::PlotLayout layoutOf(core::AxisRange shown,
                                            const core::PlotFrame& frame) const
    {
        return {{width(), height()}, 1.0 * fontMetrics().height(), shown, frame};
    }
    [[nodiscard]] core::PlotArea area() const { return layoutOf(range(), {}).values; }

    TraceController& m_controller;
    std::size_t m_signal = 0;
    std::string m_signalName; ///< Follows the signal from one comparison to the next.
    core::Component m_component = core::Component::Magnitude;
    std::optional<core::AxisRange> m_range; ///< Nothing while fitted.
    std::array<std::optional<core::Place>, 2> m_cursors;
    std::optional<Drag> m_drag;
    Plotted m_plotted;
};

} // namespace deltascope::ui
