#include "ui/panels/row_list.h"

#include <QHeaderView>

namespace deltascope::ui {

RowList::RowList(int columns, int mostRowsInView) : m_mostRowsInView(mostRowsInView)
{
    setColumnCount(columns);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setHeaderHidden(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::TabFocus); // A click leaves the keys to the picture.
    header()->setMinimumSectionSize(20);
    for (const auto signal : {&QAbstractItemView::clicked, &QAbstractItemView::activated})
        connect(this, signal, this, [this](const QModelIndex& index) { pick(index.row()); });
}

void RowList::setRowCount(int count)
{
    while (topLevelItemCount() < count)
        (new QTreeWidgetItem(this))->setSizeHint(0, {0, rowPitch()});
    while (topLevelItemCount() > count)
        delete takeTopLevelItem(topLevelItemCount() - 1);
    setVerticalScrollBarPolicy(count > m_mostRowsInView ? Qt::ScrollBarAlwaysOn
                                                        : Qt::ScrollBarAlwaysOff);
    setFixedHeight(std::min(count, m_mostRowsInView) * rowPitch() +
                   (isHeaderHidden() ? 0 : header()->sizeHint().height()) + 2);
    setVisible(count > 0);
}

void RowList::step(int by)
{
    const int count = topLevelItemCount();
    if (count == 0)
        return;
    const int from = selectedItems().empty() ? (by > 0 ? -1 : 0) : currentIndex().row();
    const int row = (from + by + count) % count;
    setCurrentItem(topLevelItem(row));
    pick(row);
}

} // namespace deltascope::ui
