#pragma once

#include "ui/review/suite_model.h"

#include <QTableWidget>
#include <QTimer>

namespace deltascope::ui {

/// The figures of a reference's candidates side by side, in the order of the list. A click on a
/// heading sorts both.
class CandidateTable final : public QTableWidget {
    Q_OBJECT
public:
    explicit CandidateTable(SuiteModel& pairs);

    void setCurrent(std::optional<SuiteModel::Item> item);
    [[nodiscard]] bool busy() const { return m_delay.isActive(); }

signals:
    void picked(SuiteModel::Item item);
    void busyChanged();

private:
    void sortByHeading(int column);
    void fill();
    void fillFigures(int column, std::span<const core::PairResult* const> results);
    void markCurrent();

    SuiteModel& m_pairs;
    std::vector<SuiteModel::Item> m_items; ///< Of the rows.
    std::vector<const core::Figure*> m_figures;
    std::optional<SuiteModel::Item> m_current;
    QTimer m_delay;
};

} // namespace deltascope::ui
