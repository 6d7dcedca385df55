#pragma once

#include "core/compare/result.h"

#include <QTreeWidget>

namespace deltascope::ui {

/// Rows of figures, each of which stands for a place to go to.
class FigureTable final : public QTreeWidget {
    Q_OBJECT
public:
    struct Content {
        QStringList titles;
        std::vector<QStringList> rows;
    };

    explicit FigureTable(const QString& name);

    /// Keeps the current row, where it still exists.
    void setContent(const Content& content);
    /// Picks the row `by` rows on, going round at the ends.
    void step(int by);

signals:
    /// By a click, Enter or step().
    void picked(std::size_t row);
};

/// A row for each of the result's channels, in their order.
[[nodiscard]] FigureTable::Content channelFigures(const core::PairResult& result);
[[nodiscard]] FigureTable::Content regionFigures(const core::PairResult& result);

} // namespace deltascope::ui
