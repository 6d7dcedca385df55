#include "ui/review/suite_model.h"

#include "core/report/wording.h"
#include "ui/session/text.h"

namespace deltascope::ui {

using core::Verdict;

namespace {

/// A framework's folder is named after the test too, but cut and less readably.
std::string rowTitle(const core::PairResult& result)
{
    return result.label.empty()
               ? result.name
               : result.label + ' ' + result.name.substr(result.name.rfind('/') + 1);
}

/// Each word keeps the separator after it, so that together they are the name.
QStringList nameWords(const std::string& name)
{
    QStringList words{QString()};
    for (const QChar letter : toQt(name)) {
        words.back() += letter;
        if (QStringView(u"/-_. ").contains(letter))
            words << QString();
    }
    return words;
}

} // namespace

QString SuiteModel::shortName(Item item, const QFontMetrics& font, int width) const
{
    QString name = toQt(rowTitle(result(item)));
    QStringList words = nameWords(rowTitle(result(item)));
    const auto shared = [this](const QString& word) { return m_nameWords.value(word); };
    while (font.horizontalAdvance(name) > width) {
        const auto commonest = std::ranges::max_element(words, {}, shared);
        const auto kept = std::ranges::count_if(words, shared);
        if (shared(*commonest) < 2 || kept < 2)
            break;
        *commonest = "…";
        name = words.join(QString());
        while (name.contains("……"))
            name.replace("……", "…");
    }
    return font.elidedText(name, Qt::ElideMiddle, width);
}

void SuiteModel::reset(std::size_t items)
{
    beginResetModel();
    m_items = std::vector<Record>(items);
    m_rows.clear();
    m_sorted.clear();
    m_groups.clear();
    m_nameWords.clear();
    endResetModel();
    emit resultsChanged();
}

void SuiteModel::add(Arrivals arrivals)
{
    std::vector<Item> shown;
    for (auto& [item, result] : arrivals) {
        Record& record = m_items.at(item);
        if (!record.result) {
            m_sorted.push_back(item);
            for (const QString& word : nameWords(rowTitle(result)))
                ++m_nameWords[word];
        }
        if (record.group && --record.group->second == 1) {
            // The pair that is left of its group now belongs among the single ones.
            for (Record& other : m_items)
                other.misplaced |= other.group == record.group;
        }
        const std::string change = core::changeSignature(result);
        record.group = change.empty() ? nullptr : &*m_groups.try_emplace(change).first;
        if (record.group)
            ++record.group->second;
        record.result = std::make_unique<core::PairResult>(std::move(result));
        record.misplaced = true;
        // A row stays even if it no longer fits the filter: the user may be looking at it.
        if (record.row < 0 && accepts(item)) {
            record.row = rowCount() + static_cast<int>(shown.size());
            shown.push_back(item);
        }
    }
    if (!shown.empty()) {
        beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(shown.size()) - 1);
        m_rows.insert(m_rows.end(), shown.begin(), shown.end());
        endInsertRows();
    }
    reorder();
    emit resultsChanged();
}

void SuiteModel::setReview(Item item, const core::Review& review)
{
    m_items.at(item).result->review = review;
    if (const QModelIndex changed = indexOf(item); changed.isValid())
        emit dataChanged(changed, changed);
}

void SuiteModel::setOrder(Order order, const core::Figure* figure)
{
    m_order = order;
    m_figure = figure;
    for (const Item item : m_sorted)
        m_items[item].misplaced = true;
    reorder();
    emit orderChanged();
}

void SuiteModel::setFilter(Show show, const QString& text)
{
    beginResetModel();
    m_show = show;
    m_text = text;
    for (const Item item : arrived())
        m_items[item].row = accepts(item) ? 0 : -1;
    numberRows();
    endResetModel();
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
    const Group* group = m_items.at(item).group;
    return group ? group->second : 1;
}

bool SuiteModel::sameChange(Item a, Item b) const
{
    return a == b || (m_items.at(a).group && m_items.at(a).group == m_items.at(b).group);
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
    const QString words =
        QStringList{toQt(pair.name + (pair.label.empty() ? "" : '\n' + pair.label)),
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
                            isUndecided(pair),
                            pair.review.decision == core::Decision::Approved,
                            pair.review.decision == core::Decision::Rejected,
                            pair.verdict == Verdict::Fail,
                            pair.verdict == Verdict::New,
                            pair.verdict == Verdict::Missing,
                            pair.verdict == Verdict::Error,
                            passes};
    return byShow.at(static_cast<std::size_t>(m_show)) &&
           (m_text.isEmpty() || toQt(pair.name + '\n' + pair.label + '\n' + pair.review.comment +
                                     (pair.flaky ? "\nflaky" : ""))
                                    .contains(m_text, Qt::CaseInsensitive));
}

/// Larger groups first. Pairs that are alone in theirs tie.
bool SuiteModel::groupBefore(Item a, Item b) const
{
    if (m_items[a].group == m_items[b].group)
        return false;
    const std::size_t size = groupSize(a);
    const std::size_t other = groupSize(b);
    return size != other ? size > other
                         : size > 1 && m_items[a].group->first < m_items[b].group->first;
}

bool SuiteModel::before(Item a, Item b) const
{
    if (m_figure) {
        const auto order =
            core::orderBy(*m_figure, m_order == Order::BestFirst, result(a), result(b));
        if (order != 0)
            return order < 0;
    }
    if (m_order == Order::BestFirst)
        return core::isWorse(result(b), result(a));
    if (m_order == Order::Name)
        return result(a).name < result(b).name;

    if (m_order == Order::SameChange && (groupBefore(a, b) || groupBefore(b, a)))
        return groupBefore(a, b);
    return core::isWorse(result(a), result(b));
}

void SuiteModel::reorder()
{
    emit layoutAboutToBeChanged({}, VerticalSortHint);
    const QModelIndexList held = persistentIndexList();
    const std::vector<Item> earlier = m_rows;

    std::vector<Item> placed;
    std::vector<Item> misplaced;
    for (const Item item : m_sorted)
        (std::exchange(m_items[item].misplaced, false) ? misplaced : placed).push_back(item);
    if (m_order == Order::SameChange) { // Groups have grown, but each is still in order within.
        const auto alone = std::ranges::stable_partition(
            placed, [this](Item item) { return groupSize(item) > 1; });
        std::stable_sort(placed.begin(), alone.begin(),
                         std::bind_front(&SuiteModel::groupBefore, this));
    }
    const auto less = std::bind_front(&SuiteModel::before, this);
    std::ranges::sort(misplaced, less);
    // A binary search for each is quicker than a merge, which would read every result.
    m_sorted.clear();
    auto rest = placed.begin();
    for (const Item item : misplaced) {
        const auto place = std::upper_bound(rest, placed.end(), item, less);
        m_sorted.insert(m_sorted.end(), std::exchange(rest, place), place);
        m_sorted.push_back(item);
    }
    m_sorted.insert(m_sorted.end(), rest, placed.end());
    numberRows();

    QModelIndexList moved;
    for (const QModelIndex& old : held)
        moved << indexOf(earlier[old.row()]);
    changePersistentIndexList(held, moved);
    emit layoutChanged({}, VerticalSortHint);
}

/// Renumbers the items that pass the filter, in their sorted order.
void SuiteModel::numberRows()
{
    m_rows.clear();
    for (const Item item : m_sorted) {
        if (int& row = m_items[item].row; row >= 0) {
            row = static_cast<int>(m_rows.size());
            m_rows.push_back(item);
        }
    }
}

QString figuresLine(const core::PairResult& result)
{
    if (result.nonFinite > 0) {
        return QObject::tr("%1 differ, %2 NaN or Inf")
            .arg(toQt(core::shareText(result.differing, result.compared)),
                 counted(result.nonFinite));
    }
    if (result.verdict == Verdict::New || result.verdict == Verdict::Missing)
        return result.verdict == Verdict::New ? QObject::tr("No reference yet")
                                              : QObject::tr("No test file");
    if (const auto metrics = core::listed(result.metrics);
        !metrics.empty() && result.maxError > 0) {
        const auto& [metric, value] = metrics.front();
        return QObject::tr("%1 %2, max error %3")
            .arg(toQt(metric->label), toQt(metric->text(value)), figure(result.maxError));
    }
    if (result.differing > 0) {
        return QObject::tr("%1 differ, by up to %2")
            .arg(toQt(core::shareText(result.differing, result.compared)), figure(result.maxError));
    }
    if (!result.reasons.empty())
        return toQt(result.reasons.front());
    return result.maxError > 0 ? QObject::tr("Max error %1").arg(figure(result.maxError))
                               : QObject::tr("Equal");
}

} // namespace deltascope::ui
