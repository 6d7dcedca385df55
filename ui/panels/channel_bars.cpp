#include "ui/panels/channel_bars.h"

#include "core/report/wording.h"
#include "deltascope/kernels/colour_maps.h"
#include "ui/session/text.h"
#include "ui/style/theme.h"

#include <QContextMenuEvent>
#include <QHeaderView>
#include <QPainter>

#include <numeric>

namespace deltascope::ui {

namespace {

using LayerPlace = std::pair<std::size_t, std::size_t>; ///< A page and a layer.

/// Makes the rows of an outcome's channels.
class RowMaker {
public:
    explicit RowMaker(const Outcome& outcome)
        : m_outcome(outcome), m_channels(outcome.finiteChannels())
    {
        for (std::size_t i = 0; i < m_channels.size(); ++i) {
            const core::ChannelResult& channel = m_channels[i];
            double& error = m_longestError[scaleOf(i)];
            for (const core::ChannelResult* each : {&channel, unmasked(i)}) {
                if (each && std::isfinite(each->maxError))
                    error = std::max({error, each->maxError, allowed(i)});
                if (each && std::isfinite(each->relativeInfNorm))
                    m_longestNorm = std::max(m_longestNorm, each->relativeInfNorm);
            }
            double& worst = m_worstOfLayer[placeOf(i)];
            worst = std::max(worst, outcome.result.channels[i].relativeInfNorm);
        }
        m_longestNorm = std::max(m_longestNorm, outcome.result.options.relInf);
    }

    /// Signals worst first. Channels in their order, in layers that are worst first.
    [[nodiscard]] std::vector<std::size_t> order() const
    {
        if (m_outcome.result.kind == core::PairKind::Trace)
            return core::signalsWorstFirst(m_outcome.result);
        std::vector<std::size_t> indices(m_channels.size());
        std::iota(indices.begin(), indices.end(), 0);
        std::ranges::stable_sort(indices, {}, [this](std::size_t i) {
            return std::tuple(-m_worstOfLayer.at(placeOf(i)), placeOf(i), m_channels[i].channel);
        });
        return indices;
    }

    [[nodiscard]] LayerPlace placeOf(std::size_t i) const
    {
        return {m_channels[i].page, m_channels[i].layer};
    }
    [[nodiscard]] bool hasLayers() const { return m_worstOfLayer.size() > 1; }

    [[nodiscard]] bool changed(std::size_t i) const
    {
        const core::ChannelResult& channel = m_outcome.result.channels[i];
        return channel.maxError > 0 || (channel.signal && channel.signal->differing > 0) ||
               (unmasked(i) && unmasked(i)->maxError > 0);
    }

    [[nodiscard]] ChannelBars::Row layerRow(std::size_t i) const
    {
        const core::PairResult& result = m_outcome.result;
        const auto [page, layer] = placeOf(i);
        QStringList names;
        if (result.pages.size() > 1)
            names << toQt(result.pages[page].name);
        if (i < m_outcome.facts.size())
            names << toQt(m_outcome.facts[i].layer);
        ChannelBars::Row row{ChannelBars::Row::Kind::Layer, names.join(", "), i};
        for (const LayerVerdict& judged : m_outcome.layers) {
            if (judged.page != page || judged.layer != layer)
                continue;
            row.verdict = judged.verdict;
            row.remark = judged.differing > 0 ? counted(judged.differing, "pixel") : QString();
        }
        return row;
    }

    [[nodiscard]] ChannelBars::Row channelRow(std::size_t i) const
    {
        const core::ChannelResult& channel = m_channels[i];
        const bool within =
            channel.signal ? channel.signal->passes : channel.maxError <= allowed(i);
        const auto bar = [&](double core::ChannelResult::* member, double tolerance, double longest,
                             const QString& text) {
            const auto share = [&](double value) {
                return value > 0 ? std::min(value / longest, 1.0) : 0;
            };
            ChannelBars::Bar made{text, share(channel.*member), {}, {}, within};
            if (tolerance > 0 && tolerance <= longest)
                made.tolerance = share(tolerance);
            if (const core::ChannelResult* other = unmasked(i);
                other && other->*member != channel.*member) {
                made.unmasked = share(other->*member);
                made.text += QString(" (%1)").arg(figure(other->*member));
            }
            return made;
        };
        const bool labelled = !changed(i) && m_outcome.result.pages.size() > 1;
        ChannelBars::Row row{
            ChannelBars::Row::Kind::Channel,
            toQt(labelled ? core::labelOf(m_outcome.result, channel) : channel.name),
            i,
            {bar(&core::ChannelResult::maxError, allowed(i), m_longestError.at(scaleOf(i)),
                 toQt(core::channelCells(m_outcome.result, channel)[1])),
             bar(&core::ChannelResult::relativeInfNorm, allowed(i) / channel.maxReference,
                 m_longestNorm, figure(channel.relativeInfNorm))}};
        if (const core::LayerSurvey* survey = m_outcome.surveyed(channel.page, channel.layer)) {
            if (const core::Index count = survey->channels.at(channel.channel).nonFinite)
                row.remark = QObject::tr("%1 NaN").arg(counted(count));
        }
        return row;
    }

private:
    /// The channels of a layer share their units, and so a scale. Each signal has its own.
    [[nodiscard]] LayerPlace scaleOf(std::size_t i) const
    {
        return m_channels[i].signal ? LayerPlace(0, i) : placeOf(i);
    }

    [[nodiscard]] double allowed(std::size_t i) const
    {
        return i < m_outcome.facts.size() ? m_outcome.facts[i].allowed : 0;
    }

    [[nodiscard]] const core::ChannelResult* unmasked(std::size_t i) const
    {
        if (!m_outcome.unmasked)
            return nullptr;
        const auto found =
            std::ranges::find_if(m_outcome.unmasked->channels, [&](const auto& other) {
                return other.page == m_channels[i].page && other.name == m_channels[i].name;
            });
        // A NaN that the mask does not hide is counted beside the bar already.
        const bool sameNan = std::isinf(m_outcome.result.channels[i].maxError);
        return found == m_outcome.unmasked->channels.end() || sameNan ? nullptr : &*found;
    }

    const Outcome& m_outcome;
    std::vector<core::ChannelResult> m_channels;
    std::map<LayerPlace, double> m_longestError;
    std::map<LayerPlace, double> m_worstOfLayer;
    double m_longestNorm = 0;
};

} // namespace

ChannelBars::ChannelBars() : RowList(3, 14)
{
    setHeaderHidden(false);
    header()->setSectionResizeMode(QHeaderView::Stretch);
    header()->setSectionsMovable(false);
}

void ChannelBars::showOutcome(const Outcome& outcome)
{
    const RowMaker maker(outcome);
    m_changed.clear();
    m_equal.clear();
    std::optional<LayerPlace> layer;
    for (const std::size_t i : maker.order()) {
        if (maker.changed(i) && maker.hasLayers() &&
            std::exchange(layer, maker.placeOf(i)) != maker.placeOf(i))
            m_changed.push_back(maker.layerRow(i));
        (maker.changed(i) ? m_changed : m_equal).push_back(maker.channelRow(i));
    }
    m_noun = toQt(core::wordsOf(outcome.result.kind).channel);
    setHeaderLabels(
        {m_noun.left(1).toUpper() + m_noun.mid(1), tr("Max error"), tr("Relative ∞-norm")});
    refresh();
}

void ChannelBars::setFilter(const QString& text)
{
    m_filter = text;
    refresh();
}

void ChannelBars::refresh()
{
    // A simulator may write 100,000 signals; the filter finds the rest.
    constexpr std::size_t mostRows = 2000;
    m_rows.clear();
    const auto add = [this](const std::vector<Row>& rows) {
        for (const Row& row : rows) {
            if (m_rows.size() < mostRows && row.name.contains(m_filter, Qt::CaseInsensitive))
                m_rows.push_back(row);
        }
    };
    add(m_changed);
    if (!m_equal.empty() && m_filter.isEmpty())
        m_rows.push_back(
            {Row::Kind::Fold, (m_unfolded ? "▾ " : "▸ ") +
                                  counted(std::ssize(m_equal), "equal " + m_noun.toStdString())});
    if (m_unfolded || !m_filter.isEmpty())
        add(m_equal);

    setRowCount(static_cast<int>(m_rows.size()));
    for (int index = 0; const Row& row : m_rows) {
        QTreeWidgetItem& item = *topLevelItem(index++);
        item.setText(0, row.name);
        item.setText(1, row.verdict ? toQt(core::nameOf(*row.verdict)) : row.bars[0].text);
        item.setText(2, row.bars[1].text);
        item.setToolTip(0, plainToolTip(row.name));
    }
    viewport()->update();
}

void ChannelBars::pick(int row)
{
    if (m_rows.at(row).kind != Row::Kind::Fold) {
        emit picked(m_rows[row].channel);
        return;
    }
    m_unfolded = !m_unfolded;
    refresh();
}

void ChannelBars::contextMenuEvent(QContextMenuEvent* event)
{
    const QModelIndex index =
        event->reason() == QContextMenuEvent::Mouse ? indexAt(event->pos()) : currentIndex();
    if (index.isValid() && m_rows.at(index.row()).kind == Row::Kind::Channel)
        emit menuAsked(m_rows[index.row()].channel, event->globalPos());
}

void ChannelBars::drawBar(QPainter& painter, const QRect& cell, const Bar& bar) const
{
    const QRectF track(cell.left() + 5, cell.bottom() - 5, cell.width() - 14, 4);
    const auto part = [&](double share) {
        return QRectF(track.topLeft(),
                      QSizeF(share > 0 ? std::max(share * track.width(), 2.0) : 0, track.height()));
    };
    QColor colour(bar.within ? kernels::excusedColour : kernels::differingColour);
    painter.fillRect(track, palette().midlight());
    if (bar.unmasked)
        painter.fillRect(part(*bar.unmasked), palette().placeholderText());
    painter.fillRect(part(bar.length), colour);
    if (bar.tolerance)
        painter.fillRect(QRectF(part(*bar.tolerance).right() - 1, track.top() - 2, 2, 8),
                         palette().text());
    painter.setPen(palette().text().color());
    painter.drawText(cell.adjusted(5, 1, 0, 0), Qt::AlignTop,
                     fontMetrics().elidedText(bar.text, Qt::ElideRight, cell.width() - 6));
}

void ChannelBars::drawRow(QPainter* painter, const QStyleOptionViewItem& option,
                          const QModelIndex& index) const
{
    const Row& row = m_rows.at(index.row());
    painter->save();
    if (selectionModel()->isRowSelected(index.row()) && row.kind != Row::Kind::Fold) {
        QColor tint = palette().color(QPalette::Active, QPalette::Highlight);
        tint.setAlpha(45);
        painter->fillRect(option.rect, tint);
    }
    const bool channel = row.kind == Row::Kind::Channel;
    QRect rest =
        (channel ? visualRect(index.siblingAtColumn(0)) : option.rect).adjusted(5, 0, -9, 0);
    const auto writeRight = [&](const QString& text, const QColor& colour) {
        painter->setPen(colour);
        painter->drawText(rest, Qt::AlignRight | Qt::AlignVCenter, text);
        rest.setRight(rest.right() -
                      (text.isEmpty() ? 0 : painter->fontMetrics().horizontalAdvance(text) + 8));
    };
    writeRight(row.remark,
               channel ? verdictColour(core::Verdict::Fail) : palette().placeholderText().color());
    QFont font = this->font();
    font.setBold(row.kind == Row::Kind::Layer);
    painter->setFont(font);
    if (row.verdict)
        writeRight(toQt(core::nameOf(*row.verdict)).toUpper(), verdictColour(*row.verdict));
    painter->setPen(
        (row.kind == Row::Kind::Fold ? palette().placeholderText() : palette().text()).color());
    painter->drawText(rest, Qt::AlignVCenter,
                      painter->fontMetrics().elidedText(row.name, Qt::ElideLeft, rest.width()));
    for (int column = 1; channel && column <= 2; ++column)
        drawBar(*painter, visualRect(index.siblingAtColumn(column)), row.bars.at(column - 1));
    painter->restore();
}

} // namespace deltascope::ui
