#pragma once

#include "core/image/explain/heat_scale.h"
#include "ui/session/outcome.h"

#include <QWidget>

namespace deltascope::ui {

/// Unequal pixels by their error, with the tolerance as a line to drag. Both axes are logarithmic,
/// so that a lone outlier shows beside the noise.
class HistogramView final : public QWidget {
    Q_OBJECT

public:
    HistogramView();

    /// Null, or no errors, hides it.
    void setErrors(const core::ErrorSpread* errors, const ChannelFacts& facts);

    /// Where an error lies along the axis.
    [[nodiscard]] double positionOf(double error) const;

signals:
    void toleranceDragged(double error);
    void dragEnded();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] QRectF plotArea() const;
    [[nodiscard]] QString caption() const;
    void drawAxis(QPainter& painter) const;

    core::ErrorSpread m_errors;
    ChannelFacts m_facts;
    double m_least = 1; ///< The ends of the axis.
    double m_most = 2;
};

} // namespace deltascope::ui
