#pragma once

#include "core/report/figure.h"

#include <QAbstractListModel>
#include <QFontMetrics>

#include <unordered_map>

namespace deltascope::ui {

/// The results of a suite as far as they have arrived, sorted and filtered. It does both itself, as
/// a proxy model would not stay smooth with 50,000 rows coming in.
class SuiteModel final : public QAbstractListModel {
    Q_OBJECT
public:
    /// A pair's place in its suite, which unlike its row never changes.
    using Item = std::size_t;
    using Arrivals = std::vector<std::pair<Item, core::PairResult>>;

    enum class Order { WorstFirst, Name, SameChange, BestFirst };
    enum class Show {
        All,
        NotPassing,
        Undecided,
        Approved,
        Rejected,
        Failing,
        New,
        Missing,
        Errors,
        Passing
    };

    void reset(std::size_t items);
    /// New results, or newer ones for their items.
    void add(Arrivals arrivals);
    void setReview(Item item, const core::Review& review);

    /// With a figure, the pairs that have it come first, from the worst or from the best.
    void setOrder(Order order, const core::Figure* figure = nullptr);
    [[nodiscard]] Order order() const { return m_order; }
    [[nodiscard]] const core::Figure* orderingFigure() const { return m_figure; }
    /// `text` is looked for in names and comments.
    void setFilter(Show show, const QString& text);

    [[nodiscard]] Item itemAt(int row) const { return m_rows.at(row); }
    /// Invalid if the item has not arrived or is filtered out.
    [[nodiscard]] QModelIndex indexOf(Item item) const { return index(m_items.at(item).row); }
    [[nodiscard]] const core::PairResult& result(Item item) const
    {
        return *m_items.at(item).result;
    }
    [[nodiscard]] bool has(Item item) const { return m_items.at(item).result != nullptr; }
    /// The name within `width`, less the words that it shares with the most other pairs.
    [[nodiscard]] QString shortName(Item item, const QFontMetrics& font, int width) const;
    /// All that have arrived, filtered out or not.
    [[nodiscard]] std::vector<Item> arrived() const;
    [[nodiscard]] std::size_t expected() const { return m_items.size(); }
    /// How many pairs have the item's change, itself included.
    [[nodiscard]] std::size_t groupSize(Item item) const;
    [[nodiscard]] bool sameChange(Item a, Item b) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

signals:
    void resultsChanged();
    void orderChanged();

private:
    /// A core::changeSignature(), and how many pairs have it.
    using Group = std::pair<const std::string, std::size_t>;

    struct Record {
        std::unique_ptr<core::PairResult> result;
        Group* group = nullptr; ///< Null for a pair that has no change to share.
        int row = -1;
        bool misplaced = false; ///< In m_sorted.
    };

    [[nodiscard]] bool accepts(Item item) const;
    [[nodiscard]] bool groupBefore(Item a, Item b) const;
    [[nodiscard]] bool before(Item a, Item b) const;
    /// Moves the misplaced items to their places, and the rows with them.
    void reorder();
    void numberRows();

    std::vector<Record> m_items;
    std::vector<Item> m_sorted; ///< All that have arrived, filtered out or not.
    std::vector<Item> m_rows;
    std::unordered_map<std::string, std::size_t> m_groups;
    QHash<QString, int> m_nameWords; ///< How many names have each word.
    Order m_order = Order::WorstFirst;
    const core::Figure* m_figure = nullptr;
    Show m_show = Show::All;
    QString m_text;
};

/// Whether the pair waits for a decision.
[[nodiscard]] inline bool isUndecided(const core::PairResult& pair)
{
    return pair.verdict != core::Verdict::Pass && pair.review.decision == core::Decision::Undecided;
}

/// Whether it was missing and has been approved, so that neither of its files is left.
[[nodiscard]] inline bool isRemoved(const core::PairResult& pair)
{
    return pair.verdict == core::Verdict::Missing &&
           pair.review.decision == core::Decision::Approved;
}

/// A result's figures, or its reason, in one short line.
[[nodiscard]] QString figuresLine(const core::PairResult& result);

} // namespace deltascope::ui
