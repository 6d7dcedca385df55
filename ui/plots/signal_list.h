#pragma once

#include "ui/plots/trace_plot.h"

#include <QListWidget>

namespace deltascope::ui {

/// All signals of both files, the failing ones first. A tick plots one, and one that only a single
/// file has can be dragged onto its partner.
class SignalList final : public QListWidget {
    Q_OBJECT
public:
    SignalList(TracePlot& plot, const TraceController& controller);

    void setFilter(const QString& text);
    [[nodiscard]] QSize sizeHint() const override;

signals:
    void paired(const core::NameMap& names);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void fill();
    void showChoice();
    /// Nothing unless each file has one of the two alone.
    [[nodiscard]] std::optional<core::NameMap> pairOf(const QListWidgetItem* first,
                                                      const QListWidgetItem* second) const;

    TracePlot& m_plot;
    QString m_filter;
    const QListWidgetItem* m_dragged = nullptr;
};

} // namespace deltascope::ui
