#pragma once

#include <QTreeWidget>

namespace deltascope::ui {

/// A list that is as tall as its rows, up to a limit, so that it scrolls with the panel around it.
class RowList : public QTreeWidget {
    Q_OBJECT

public:
    /// Picks the row `by` rows on, going round at the ends.
    void step(int by);

protected:
    RowList(int columns, int mostRowsInView);

    /// Keeps the current row, where it still exists.
    void setRowCount(int count);
    [[nodiscard]] int rowPitch() const { return fontMetrics().height() + 9; }

    /// By a click, Enter or step().
    virtual void pick(int row) = 0;

private:
    int m_mostRowsInView;
};

} // namespace deltascope::ui
