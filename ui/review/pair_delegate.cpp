#include "ui/review/pair_delegate.h"

#include "ui/session/text.h"
#include "ui/style/theme.h"

#include <QPainter>

namespace deltascope::ui {

void PairDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const
{
    const SuiteModel::Item item = m_model.itemAt(index.row());
    const core::PairResult& result = m_model.result(item);
    const QPalette& palette = option.palette;
    painter->save();
    painter->fillRect(option.rect, palette.base()); // Over the view's own mark of a selection.
    painter->fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), palette.midlight());
    if (option.state.testFlag(QStyle::State_Selected)) {
        QColor tint = palette.color(QPalette::Active, QPalette::Highlight);
        painter->fillRect(QRect(option.rect.topLeft(), QSize(3, option.rect.height())), tint);
        tint.setAlpha(45);
        painter->fillRect(option.rect, tint);
    }

    const int height = option.fontMetrics.height();
    const QRect title(option.rect.left() + 9, option.rect.top() + 4, option.rect.width() - 14,
                      height);
    painter->setPen(palette.text().color());
    painter->drawText(title, Qt::TextSingleLine,
                      m_model.shortName(item, option.fontMetrics, title.width()));

    const QRect picture(title.bottomLeft() + QPoint(0, 4), Thumbnails::size);
    painter->fillRect(picture.adjusted(-1, -1, 1, 1), palette.mid());
    painter->setRenderHint(QPainter::SmoothPixmapTransform);
    painter->drawImage(picture, m_thumbnails.of(result));

    const QRect first(QPoint(picture.right() + 9, picture.top()),
                      QSize(option.rect.right() - picture.right() - 15, height));
    QRect line = first;
    const auto write = [&](const QString& text, const QColor& colour) {
        painter->setPen(colour);
        painter->drawText(line, Qt::AlignLeft | Qt::TextSingleLine,
                          option.fontMetrics.elidedText(text, Qt::ElideRight, line.width()));
        line.setLeft(line.left() + option.fontMetrics.horizontalAdvance(text) + 7);
    };
    const QColor secondary = palette.placeholderText().color();

    write(toQt(core::nameOf(result.verdict)).toUpper(), verdictColour(result.verdict));
    if (isDoubtful(result))
        write(result.flaky ? tr("flaky") : tr("unsteady"), verdictColour(core::Verdict::Missing));
    if (result.review.decision == core::Decision::Approved)
        write(tr("✓ approved"), verdictColour(core::Verdict::Pass));
    if (result.review.decision == core::Decision::Rejected)
        write(tr("✗ rejected"), verdictColour(core::Verdict::Fail));
    if (m_model.groupSize(item) > 1)
        write(tr("%1 alike").arg(m_model.groupSize(item)), palette.link().color());
    line = first.translated(0, height);
    write(figuresLine(result), secondary);
    line = first.translated(0, 2 * height);
    if (!result.review.comment.empty())
        write("“" + toQt(result.review.comment).simplified() + "”", palette.text().color());
    painter->restore();
}

} // namespace deltascope::ui
