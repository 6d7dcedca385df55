#include "ui/review/suite_model.h"

#include "core/suite/ranking.h"
#include "ui/session/text.h"

namespace deltascope::ui {

using core::Verdict;

void SuiteModel::reset(std::size_t items)
{
    beginResetModel();
    m_items = std::vector<Record>(items);
    m_rows.clear();
    m_groupSizes.clear();
    endResetModel();
    emit resultsChanged();
}

void SuiteModel::add(Arrivals arrivals)
{
    std::size_t sorted = m_order == Order::SameChange ? 0 : m_rows.size();
    std::vector<Item> shown;
    for (auto& [item, result] : arrivals) {
        Record& record = m_items.at(item);
        if (record.result)
            --m_groupSizes[record.change];
        record.change = core::changeSignature(result);
        record.result = std::make_unique<core::PairResult>(std::move(result));
        ++m_groupSizes[record.change];
        // A row stays even if it no longer fits the filter: the user may be looking at it.
        if (record.row >= 0)
            sorted = 0;
        else if (accepts(item))
            shown.push_back(item);
    }
    if (!shown.empty()) {
        beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(shown.size()) - 1);
        m_rows.insert(m_rows.end(), shown.begin(), shown.end());
        endInsertRows();
    }
    reorder(sorted);
    emit resultsChanged();
}

void SuiteModel::setReview(Item item, const core::Review& review)
{
    m_items.at(item).result->review = review;
    if (const QModelIndex changed = indexOf(item); changed.isValid())
        emit dataChanged(changed, changed);
}

void SuiteModel::setOrder(Order order)
{
    m_order = order;
    reorder(0);
}

void SuiteModel::setFilter(Show show, const QString& text)
{
    beginResetModel();
    m_show = show;
    m_text = text;
    m_rows = arrived();
    for (Record& record : m_items)
        record.row = -1;
    std::erase_if(m_rows, [this](Item item) { return !accepts(item); });
    endResetModel();
    reorder(0);
}

QModelIndex SuiteModel::indexOf(Item item) const
{
    return index(m_items.at(item).row);
}

std::vector<SuiteModel::Item> SuiteModel::arrived() const
{
    std::vector<Item> items;
    for (Item item = 0; item < m_items.size(); ++item) {
        if (m_items[item].result)
            items.push_back(item);
    }
    return items;
}

std::size_t SuiteModel::groupSize(Item item) const
{
    const std::string& change = m_items.at(item).change;
    return change.empty() ? 1 : m_groupSizes.at(change);
}

bool SuiteModel::sameChange(Item a, Item b) const
{
    return a == b ||
           (!m_items.at(a).change.empty() && m_items.at(a).change == m_items.at(b).change);
}

int SuiteModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

QVariant SuiteModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const core::PairResult& pair = result(itemAt(index.row()));
    if (role == Qt::DisplayRole)
        return toQt(pair.name);
    if (role != Qt::AccessibleTextRole && role != Qt::ToolTipRole)
        return {};
    const QString words = QStringList{toQt(pair.name),
                                      toQt(core::nameOf(pair.verdict)) + ", " +
                                          toQt(core::nameOf(pair.review.decision)),
                                      figuresLine(pair), toQt(pair.review.comment)}
                              .join('\n')
                              .trimmed();
    return role == Qt::ToolTipRole ? plainToolTip(words) : words;
}

bool SuiteModel::accepts(Item item) const
{
    const core::PairResult& pair = result(item);
    const bool passes = pair.verdict == Verdict::Pass;
    const std::array byShow{true,
                            !passes,
                            !passes && pair.review.decision == core::Decision::Undecided,
                            pair.verdict == Verdict::Fail,
                            pair.verdict == Verdict::New,
                            pair.verdict == Verdict::Missing,
                            pair.verdict == Verdict::Error,
                            passes};
    return byShow.at(static_cast<std::size_t>(m_show)) &&
           (m_text.isEmpty() ||
            toQt(pair.name + '\n' + pair.review.comment).contains(m_text, Qt::CaseInsensitive));
}

bool SuiteModel::before(Item a, Item b) const
{
    if (m_order == Order::Name)
        return result(a).name < result(b).name;
    if (m_order == Order::MaxError && result(a).maxError != result(b).maxError)
        return result(a).maxError > result(b).maxError;
    if (m_order == Order::SameChange && groupSize(a) != groupSize(b))
        return groupSize(a) > groupSize(b);
    if (m_order == Order::SameChange && groupSize(a) > 1 && !sameChange(a, b))
        return m_items[a].change < m_items[b].change;
    return core::isWorse(result(a), result(b));
}

void SuiteModel::reorder(std::size_t sorted)
{
    emit layoutAboutToBeChanged({}, VerticalSortHint);
    const QModelIndexList held = persistentIndexList();
    const std::vector<Item> earlier = m_rows;
    const auto less = [this](Item a, Item b) { return before(a, b); };
    const auto firstNew = m_rows.begin() + static_cast<std::ptrdiff_t>(sorted);
    std::sort(firstNew, m_rows.end(), less);
    std::inplace_merge(m_rows.begin(), firstNew, m_rows.end(), less);
    for (int row = 0; row < rowCount(); ++row)
        m_items[m_rows[row]].row = row;

    QModelIndexList moved;
    for (const QModelIndex& old : held)
        moved << indexOf(earlier[old.row()]);
    changePersistentIndexList(held, moved);
    emit layoutChanged({}, VerticalSortHint);
}

QString figuresLine(const core::PairResult& result)
{
    if (result.differing > 0) {
        return QObject::tr("%1 differ, max error %2")
            .arg(toQt(core::shareText(result.differing, result.compared)), figure(result.maxError));
    }
    if (!result.reasons.empty())
        return toQt(result.reasons.front());
    return result.maxError > 0 ? QObject::tr("Max error %1").arg(figure(result.maxError))
                               : QObject::tr("Equal");
}

} // namespace deltascope::ui
