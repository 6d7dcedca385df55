#pragma once

#include "core/trace/plot/drawing.h"
#include "ui/plots/trace_controller.h"

#include <QWidget>

namespace deltascope::ui {

/// Some signals of the controller's pair on one axis, with pan, zoom and two measuring cursors.
class TracePlot final : public QWidget {
    Q_OBJECT
public:
    static constexpr std::size_t mostShown = 8;

    explicit TracePlot(TraceController& controller);

    /// Null while there is nothing to plot. The other getters need one.
    [[nodiscard]] const core::PlotModel* model() const;
    [[nodiscard]] core::TraceView view() const;
    /// The view, if the user has changed anything about it.
    [[nodiscard]] std::optional<core::TraceView> adjustedView() const;
    /// Forgets all that the user has chosen.
    void reset();

    /// The signal whose error is plotted, and which the cursors read.
    [[nodiscard]] std::size_t signal() const { return m_current.number; }
    [[nodiscard]] core::PlottedSignal current() const { return model()->signal(signal()); }
    /// One that is not on show joins the others, or takes the current one's place among many.
    void setSignal(std::size_t signal);
    /// The last signal stays, and one too many takes the current one's place.
    void setShown(std::size_t signal, bool shown);

    /// That of the current signal.
    [[nodiscard]] core::Component component() const
    {
        return current().componentFor(view().component);
    }
    void setComponent(core::Component component);
    void setPlotStyle(core::TraceView::Style style);
    void setLogarithmic(bool logarithmic);

    [[nodiscard]] core::AxisWindow range() const;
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
    /// Of what is plotted, which must be something.
    [[nodiscard]] core::PlotLayout plotLayout() const;

signals:
    void changed(); ///< The view or a reading.

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { refresh(); }
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    using Style = core::TraceView::Style;

    /// The name follows a signal from one comparison to the next.
    struct NamedSignal {
        std::size_t number = 0;
        std::string name;
    };

    struct Drag {
        double startX;
        core::AxisWindow startRange;
        std::optional<std::size_t> cursor{}; ///< The one being dragged. Without one, the plot pans.
        std::optional<std::size_t> overviewRow{};
        bool moved = false;
    };

    void takeModel();
    void findSignalsAgain();
    void bringIn(std::size_t signal, std::size_t most);
    void refresh();
    [[nodiscard]] Style shownStyle() const;
    [[nodiscard]] bool isLogarithmic() const;
    [[nodiscard]] core::AxisWindow wholeRange() const;
    void setRange(core::AxisRange wanted);
    void centreOn(double position);
    void zoomAbout(double share, double factor);
    void pickInOverview(std::size_t row, double x);
    void pickSignalAt(double y);
    void placeCursor(std::size_t cursor, double x);
    void stepCursor(std::size_t cursor, int by);
    [[nodiscard]] core::PlotArea area() const;
    /// Whether what is on the screen is of the current comparison.
    [[nodiscard]] bool isUpToDate() const { return model() && m_plotted.model.get() == model(); }

    TraceController& m_controller;
    std::string m_test; ///< The file for which the signals on show were chosen.
    std::vector<NamedSignal> m_shown;
    NamedSignal m_current;
    bool m_chosen = false; ///< By the user.
    Style m_style = Style::Stacked;
    // Each is empty until the user sets it.
    std::optional<core::Component> m_component;
    std::map<Style, bool> m_logarithmic; ///< Overlaid goes by Stacked.
    std::optional<core::AxisRange> m_range;
    core::Cursors m_cursors;
    std::optional<Drag> m_drag;
    Plotted m_plotted;
};

} // namespace deltascope::ui
