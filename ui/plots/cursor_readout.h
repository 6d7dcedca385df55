#pragma once

#include "ui/plots/trace_plot.h"

#include <QFrame>

class QLabel;

namespace deltascope::ui {

/// What the two cursors read and how far apart they are, and beside that the signal's extremes.
class CursorReadout final : public QFrame {
    Q_OBJECT
public:
    CursorReadout(const TracePlot& plot, const TraceController& controller);

    /// Tab-separated lines.
    [[nodiscard]] QString text() const;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    static constexpr std::size_t rows = 4;
    static constexpr std::size_t columns = 8;

    void refresh();
    void showRow(std::size_t row, const std::optional<core::CursorValues>& values,
                 const QString& place);

    const TracePlot& m_plot;
    const TraceController& m_controller;
    std::array<std::array<QLabel*, columns>, rows> m_cells{};
};

} // namespace deltascope::ui
