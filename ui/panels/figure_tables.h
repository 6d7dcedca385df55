#pragma once

#include "core/model/result.h"

#include <QTreeWidget>

namespace deltascope::ui {

/// Rows of figures, each of which stands for a place to go to.
class FigureTable final : public QTreeWidget {
    Q_OBJECT
public:
    struct Row {
        std::size_t target; ///< What picked() says for it.
        QStringList cells;
        bool fails = false; ///< Its first cell stands out.
    };

    struct Content {
        QStringList titles;
        std::vector<Row> rows;
    };

    FigureTable();

    /// Keeps the current row, where it still exists.
    void setContent(Content content);
    /// Leaves only the rows whose first cell contains `text`.
    void setFilter(const QString& text);
    /// Picks the row `by` rows on, going round at the ends.
    void step(int by);

signals:
    /// By a click, Enter or step().
    void picked(std::size_t target);

private:
    void refresh();

    Content m_content;
    QString m_filter;
    std::vector<std::size_t> m_targets; ///< Of the rows on show.
};

/// Channels in their order, and signals worst first.
[[nodiscard]] FigureTable::Content channelFigures(const core::PairResult& result);
[[nodiscard]] FigureTable::Content regionFigures(const core::PairResult& result);

} // namespace deltascope::ui
