#include "ui/panels/figure_tables.h"

#include "core/report/wording.h"
#include "ui/session/text.h"
#include "ui/style/icons.h"

#include <QHeaderView>

namespace deltascope::ui {

namespace {

/// Some of the cells that reports have, with those first that matter most in a narrow panel.
QStringList picked(const std::vector<std::string>& cells, const std::vector<int>& columns)
{
    QStringList texts;
    for (const int column : columns)
        texts << toQt(cells.at(column));
    return texts;
}

} // namespace

FigureTable::FigureTable()
{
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
    const bool trace = result.kind == core::PairKind::Trace;
    const std::vector columns =
        trace ? std::vector{0, 1, 3, 6, 2, 5} : std::vector{0, 1, 3, 2, 4, 5, 6};
    FigureTable::Content content{picked({trace ? "Signal" : "Channel", "Max error", "At",
                                         "Rel. ∞-norm", "Mean", "RMS", trace ? "Failing" : "PSNR"},
                                        columns),
                                 {}};
    const auto order = trace ? core::signalsWorstFirst(result) : std::vector<std::size_t>();
    for (std::size_t row = 0; row < result.channels.size(); ++row) {
        const std::size_t index = trace ? order[row] : row;
        const core::ChannelResult& channel = result.channels[index];
        content.rows.push_back({index, picked(core::channelCells(result, channel), columns),
                                trace && channel.signal->differing > 0});
    }
    return content;
}

FigureTable::Content regionFigures(const core::PairResult& result)
{
    FigureTable::Content content{result.kind == core::PairKind::Trace
                                     ? QStringList{"Signal", "Max error", "From", "To"}
                                     : QStringList{"#", "Max error", "Pixels", "Size", "At"},
                                 {}};
    for (const core::Interval& interval : result.trace().intervals)
        content.rows.push_back(
            {content.rows.size(), picked(core::intervalCells(result, interval), {0, 4, 1, 2})});
    for (const core::Region& region : result.image().regions) {
        QString at = toQt(core::toText(core::Point{region.box.x, region.box.y}));
        if (result.pages.size() > 1)
            at += ", " + toQt(result.pages[region.page].name);
        content.rows.push_back(
            {content.rows.size(),
             {QString::number(content.rows.size() + 1), figure(region.maxError),
              counted(region.differing), toQt(core::toText(region.box.size())), at}});
    }
    return content;
}

} // namespace deltascope::ui
