#pragma once

#include "ui/panels/row_list.h"
#include "ui/session/outcome.h"

namespace deltascope::ui {

/// Each channel's or signal's largest error and relative infinity norm, as bars against its
/// tolerance. The changed ones come first, under their layer's verdict, and the equal ones fold.
class ChannelBars final : public RowList {
    Q_OBJECT

public:
    /// Lengths are shares of the column's width.
    struct Bar {
        QString text;
        double length = 0;
        std::optional<double> tolerance{};
        std::optional<double> unmasked{};
        bool within = false;
    };

    struct Row {
        enum class Kind { Layer, Channel, Fold };

        Kind kind = Kind::Channel;
        QString name;
        std::size_t channel = 0; ///< In the result. For a layer, its worst.
        std::array<Bar, 2> bars{};
        std::optional<core::Verdict> verdict{}; ///< A layer's.
        QString remark{};
    };

    ChannelBars();

    void showOutcome(const Outcome& outcome);
    /// Leaves only the rows whose names contain `text`.
    void setFilter(const QString& text);
    [[nodiscard]] const std::vector<Row>& rows() const { return m_rows; }

signals:
    void picked(std::size_t channel);
    void menuAsked(std::size_t channel, QPoint onScreen);

protected:
    void drawRow(QPainter* painter, const QStyleOptionViewItem& option,
                 const QModelIndex& index) const override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void pick(int row) override;
    void refresh();
    void drawBar(QPainter& painter, const QRect& cell, const Bar& bar) const;

    std::vector<Row> m_changed;
    std::vector<Row> m_equal;
    std::vector<Row> m_rows; ///< Those on show.
    QString m_noun;
    QString m_filter;
    bool m_unfolded = false;
};

} // namespace deltascope::ui
