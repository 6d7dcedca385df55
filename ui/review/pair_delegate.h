#pragma once

#include "ui/review/suite_model.h"
#include "ui/review/thumbnails.h"

#include <QAbstractItemDelegate>

namespace deltascope::ui {

/// Draws a row of the review list: the name, and beside a thumbnail the verdict, the
/// decision, the figures and the comment.
class PairDelegate final : public QAbstractItemDelegate {
public:
    PairDelegate(const SuiteModel& model, Thumbnails& thumbnails, QObject* parent)
        : QAbstractItemDelegate(parent), m_model(model), m_thumbnails(thumbnails)
    {
    }

    [[nodiscard]] static int rowHeight(const QFontMetrics& font)
    {
        return font.height() + std::max(3 * font.height(), Thumbnails::size.height()) + 14;
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option,
                                 const QModelIndex& /*index*/) const override
    {
        return {3 * Thumbnails::size.width(), rowHeight(option.fontMetrics)};
    }

private:
    const SuiteModel& m_model;
    Thumbnails& m_thumbnails;
};

} // namespace deltascope::ui
