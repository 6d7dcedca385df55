#pragma once

#include "core/report/figure.h"

#include <QWidget>

namespace deltascope::ui {

/// A bar for each frame of a sequence. A click, a drag or the wheel picks one.
class FramePlot final : public QWidget {
    Q_OBJECT
public:
    struct Bar {
        QString name;
        std::optional<double> value; ///< Nothing while it is not measured, or if it cannot be.
        bool fails = false;
    };

    FramePlot();

    void setBars(std::vector<Bar> bars, const core::Figure& figure);
    void setCurrent(int frame);
    [[nodiscard]] const std::vector<Bar>& bars() const { return m_bars; }
    [[nodiscard]] int current() const { return m_current; }
    /// "shot_0031.exr: 0.25".
    [[nodiscard]] QString captionOf(int frame) const;

signals:
    void picked(int frame);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    [[nodiscard]] int count() const { return static_cast<int>(m_bars.size()); }
    [[nodiscard]] int frameAt(double x) const;
    /// How far the value is from that of equal images.
    [[nodiscard]] double distanceOf(double value) const;

    std::vector<Bar> m_bars;
    const core::Figure* m_figure = nullptr;
    int m_current = 0;
};

} // namespace deltascope::ui
