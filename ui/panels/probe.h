#pragma once

#include "ui/viewer/pixel_values.h"

#include <QWidget>

namespace deltascope::ui {

/// Reference, test and error of one pixel, a column for each channel.
class Probe final : public QWidget {
    Q_OBJECT
public:
    Probe();

    void showPixel(const core::Layer& layer, std::optional<core::Point> at);
    /// As they are drawn: in a narrow window, floats have fewer digits.
    [[nodiscard]] const std::vector<SampleValues>& samples() const { return m_samples; }
    /// Tab-separated; empty away from the image.
    [[nodiscard]] QString text() const { return accessibleDescription(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString m_position;
    std::vector<SampleValues> m_samples;
    int m_columnCharacters = 0;
};

} // namespace deltascope::ui
