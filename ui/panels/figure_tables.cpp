#include "ui/panels/figure_tables.h"

#include "ui/session/text.h"

#include <QHeaderView>

namespace deltascope::ui {

FigureTable::FigureTable(const QString& name)
{
    setObjectName(name);
    setAccessibleName(name);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAlternatingRowColors(true);
    setHorizontalScrollMode(ScrollPerPixel);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setMinimumSectionSize(24);
    for (const auto signal : {&QAbstractItemView::clicked, &QAbstractItemView::activated})
        connect(this, signal, this, [this](const QModelIndex& index) { emit picked(index.row()); });
}

void FigureTable::setContent(const Content& content)
{
    setColumnCount(static_cast<int>(content.titles.size()));
    setHeaderLabels(content.titles);
    while (std::cmp_greater(topLevelItemCount(), content.rows.size()))
        delete takeTopLevelItem(topLevelItemCount() - 1);
    for (int row = 0; std::cmp_less(row, content.rows.size()); ++row) {
        QTreeWidgetItem* item =
            row < topLevelItemCount() ? topLevelItem(row) : new QTreeWidgetItem(this);
        for (int column = 0; column < columnCount(); ++column)
            item->setText(column, content.rows[row].value(column));
    }
}

void FigureTable::step(int by)
{
    const int count = topLevelItemCount();
    if (count == 0)
        return;
    const int from = selectedItems().empty() ? (by > 0 ? -1 : 0) : currentIndex().row();
    const int row = (from + by + count) % count;
    setCurrentItem(topLevelItem(row));
    emit picked(row);
}

FigureTable::Content channelFigures(const core::PairResult& result)
{
    FigureTable::Content content{{QObject::tr("Channel"), QObject::tr("Max error"),
                                  QObject::tr("Rel. ∞-norm"), QObject::tr("At"),
                                  QObject::tr("Mean"), QObject::tr("RMS"), QObject::tr("PSNR")},
                                 {}};
    for (const core::ChannelResult& channel : result.channels) {
        content.rows.push_back({toQt(core::labelOf(result, channel)), figure(channel.maxError),
                                figure(channel.relativeInfNorm),
                                channel.maxError > 0 ? toQt(core::toText(channel.at)) : QString(),
                                figure(channel.meanError), figure(channel.rmsError),
                                figure(channel.psnr)});
    }
    return content;
}

FigureTable::Content regionFigures(const core::PairResult& result)
{
    FigureTable::Content content{{"#", QObject::tr("Max error"), QObject::tr("Pixels"),
                                  QObject::tr("Size"), QObject::tr("At")},
                                 {}};
    for (const core::Region& region : result.regions) {
        QString at = toQt(core::toText(core::Point{region.box.x, region.box.y}));
        if (result.pages.size() > 1)
            at += ", " + toQt(result.pages[region.page].name);
        content.rows.push_back({QString::number(content.rows.size() + 1), figure(region.maxError),
                                toQt(core::countText(region.differing)),
                                toQt(core::toText(region.box.size())), at});
    }
    return content;
}

} // namespace deltascope::ui
