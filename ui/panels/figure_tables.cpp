#include "ui/panels/figure_tables.h"

#include "core/base/units.h"
#include "ui/session/text.h"
#include "ui/style/icons.h"

#include <QHeaderView>

namespace deltascope::ui {

namespace {

FigureTable::Content signalFigures(const core::PairResult& result)
{
    FigureTable::Content content{{QObject::tr("Signal"), QObject::tr("Max error"),
                                  QObject::tr("Rel. ∞-norm"), QObject::tr("Failing"),
                                  QObject::tr("At"), QObject::tr("RMS")},
                                 {}};
    for (const std::size_t index : core::signalsWorstFirst(result)) {
        const core::ChannelResult& channel = result.channels[index];
        const core::SignalFigures& signal = *channel.signal;
        content.rows.push_back(
            {index,
             {toQt(channel.name), toQt(core::quantityText(channel.maxError, signal.unit)),
              figure(channel.relativeInfNorm), toQt(core::countText(signal.differing)),
              channel.maxError > 0 ? toQt(core::worstPlaceText(result, channel)) : QString(),
              toQt(core::quantityText(channel.rmsError, signal.unit))},
             signal.differing > 0});
    }
    return content;
}

FigureTable::Content intervalFigures(const core::PairResult& result)
{
    FigureTable::Content content{
        {QObject::tr("Signal"), QObject::tr("Max error"), QObject::tr("From"), QObject::tr("To")},
        {}};
    for (const core::Interval& interval : result.trace().intervals) {
        const core::ChannelResult& channel = result.channels[interval.channel];
        content.rows.push_back(
            {content.rows.size(),
             {toQt(channel.name), toQt(core::quantityText(interval.maxError, channel.signal->unit)),
              toQt(core::positionText(result.trace().axis, interval.first.position)),
              toQt(core::positionText(result.trace().axis, interval.last.position))}});
    }
    return content;
}

} // namespace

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
        connect(this, signal, this,
                [this](const QModelIndex& index) { emit picked(m_targets.at(index.row())); });
}

void FigureTable::setContent(Content content)
{
    m_content = std::move(content);
    refresh();
}

void FigureTable::setFilter(const QString& text)
{
    m_filter = text;
    refresh();
}

void FigureTable::refresh()
{
    // A simulator may write 100,000 signals; the filter finds the rest.
    constexpr int mostRows = 2000;
    setColumnCount(static_cast<int>(m_content.titles.size()));
    setHeaderLabels(m_content.titles);
    m_targets.clear();
    int count = 0;
    for (const Row& row : m_content.rows) {
        if (count == mostRows || !row.cells.front().contains(m_filter, Qt::CaseInsensitive))
            continue;
        QTreeWidgetItem* item =
            count < topLevelItemCount() ? topLevelItem(count) : new QTreeWidgetItem(this);
        for (int column = 0; column < columnCount(); ++column)
            item->setText(column, row.cells.value(column));
        item->setIcon(0, row.fails ? icon(Glyph::Close) : QIcon());
        m_targets.push_back(row.target);
        ++count;
    }
    while (topLevelItemCount() > count)
        delete takeTopLevelItem(topLevelItemCount() - 1);
}

void FigureTable::step(int by)
{
    const int count = topLevelItemCount();
    if (count == 0)
        return;
    const int from = selectedItems().empty() ? (by > 0 ? -1 : 0) : currentIndex().row();
    const int row = (from + by + count) % count;
    setCurrentItem(topLevelItem(row));
    emit picked(m_targets.at(row));
}

FigureTable::Content channelFigures(const core::PairResult& result)
{
    if (result.kind == core::PairKind::Trace)
        return signalFigures(result);
    FigureTable::Content content{{QObject::tr("Channel"), QObject::tr("Max error"),
                                  QObject::tr("Rel. ∞-norm"), QObject::tr("At"),
                                  QObject::tr("Mean"), QObject::tr("RMS"), QObject::tr("PSNR")},
                                 {}};
    for (const core::ChannelResult& channel : result.channels) {
        content.rows.push_back(
            {content.rows.size(),
             {toQt(core::labelOf(result, channel)), figure(channel.maxError),
              figure(channel.relativeInfNorm),
              channel.maxError > 0 ? toQt(core::toText(channel.at)) : QString(),
              figure(channel.meanError), figure(channel.rmsError), figure(channel.psnr)}});
    }
    return content;
}

FigureTable::Content regionFigures(const core::PairResult& result)
{
    if (result.kind == core::PairKind::Trace)
        return intervalFigures(result);
    FigureTable::Content content{{"#", QObject::tr("Max error"), QObject::tr("Pixels"),
                                  QObject::tr("Size"), QObject::tr("At")},
                                 {}};
    for (const core::Region& region : result.image().regions) {
        QString at = toQt(core::toText(core::Point{region.box.x, region.box.y}));
        if (result.pages.size() > 1)
            at += ", " + toQt(result.pages[region.page].name);
        content.rows.push_back(
            {content.rows.size(),
             {QString::number(content.rows.size() + 1), figure(region.maxError),
              toQt(core::countText(region.differing)), toQt(core::toText(region.box.size())), at}});
    }
    return content;
}

} // namespace deltascope::ui
