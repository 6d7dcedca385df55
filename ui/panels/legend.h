#pragma once

#include "core/image/compare/aligned_pair.h"
#include "ui/session/frame.h"

#include <QWidget>

namespace deltascope::ui {

/// What the colours of a frame mean, in the units of the reported errors.
class Legend final : public QWidget {
    Q_OBJECT
public:
    Legend();

    void describe(const Frame& frame, const core::AlignedPage& page, const core::Layer& layer);
    /// The figures along the colour map, from left to right. Empty in a view without one.
    [[nodiscard]] const QStringList& ticks() const { return m_ticks; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString m_title;
    const kernels::ColourMap* m_map = nullptr;
    QStringList m_ticks;
    std::vector<std::pair<QColor, QString>> m_swatches;
};

} // namespace deltascope::ui
