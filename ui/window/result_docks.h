#pragma once

#include "ui/panels/figure_tables.h"
#include "ui/session/controller.h"
#include "ui/session/criteria.h"

class QDockWidget;
class QLineEdit;
class QMenu;
class QMainWindow;

namespace deltascope::ui {

class HistogramView;
class TolerancePanel;
class VerdictPanel;

/// The panels beside the page: verdict, channels, regions, tolerances and histogram.
class ResultDocks final : public QObject {
    Q_OBJECT
public:
    ResultDocks(QMainWindow& window, CriteriaModel& criteria);

    void showOutcome(const Outcome& outcome);
    void showWaiting(const QString& headline, const QString& advice);
    void stepRegion(int by) { m_regions->step(by); }
    void setKind(core::PairKind kind);
    /// For a trace that could not be read as it is.
    void offerReadingOptions();

    void addCommands(QMenu& menu);
    void resetLayout();
    /// Takes the panels away while nothing is open, and brings them back as they were.
    void setShown(bool shown);
    /// For QMainWindow::restoreState(), as the user arranged them.
    [[nodiscard]] QByteArray layout() const;

signals:
    void regionPicked(std::size_t region);
    void channelPicked(std::size_t channel);

private:
    enum class Panel { Verdict, Channels, Regions, Tolerances, Histogram };

    [[nodiscard]] QDockWidget* dockOf(Panel panel) const
    {
        return m_docks.at(static_cast<int>(panel));
    }
    void addDock(const QString& title, QWidget* content);
    void showFigures(const Outcome& outcome);

    QMainWindow& m_window;
    VerdictPanel* m_verdict;
    FigureTable* m_channels;
    FigureTable* m_regions;
    HistogramView* m_histogram;
    TolerancePanel* m_tolerances;
    QLineEdit* m_filter;
    QList<QDockWidget*> m_docks; ///< In the order of Panel.
    std::optional<QByteArray> m_hiddenLayout;
};

} // namespace deltascope::ui
