#pragma once

#include "core/model/result.h"

#include <QWidget>

namespace deltascope::ui {

/// Unequal pixels by their error. The counts are on a log scale, so that a lone outlier shows.
class HistogramView final : public QWidget {
    Q_OBJECT
public:
    HistogramView();

    void setHistogram(std::optional<core::ErrorHistogram> histogram);
    [[nodiscard]] const std::optional<core::ErrorHistogram>& histogram() const
    {
        return m_histogram;
    }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    [[nodiscard]] QRectF plotArea() const;
    [[nodiscard]] QString caption() const;

    std::optional<core::ErrorHistogram> m_histogram;
    std::optional<std::size_t> m_pointedBin;
};

} // namespace deltascope::ui
