#pragma once

#include "ui/review/suite_review.h"
#include "ui/review/thumbnails.h"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QMenu;
class QTableView;

namespace deltascope::ui {

class DecisionBox;

/// The list of a suite's pairs, with the commands that decide about them.
class ReviewPanel final : public QWidget {
    Q_OBJECT
public:
    using Item = SuiteModel::Item;

    explicit ReviewPanel(SuiteReview& review);

    /// Call whenever a suite has been opened.
    void begin();

    [[nodiscard]] QMenu& menu() { return *m_menu; }
    /// The pair to be on show.
    [[nodiscard]] std::optional<Item> current() const { return m_current; }
    /// The one that the user is likely to want after it.
    [[nodiscard]] std::optional<Item> following() const;
    [[nodiscard]] std::vector<Item> selection() const;
    /// Selects it alone, and clears a filter that hides it. `following` is read ahead.
    void goTo(Item item, std::optional<Item> following = {});
    /// The user is working on the current pair, so the selection no longer moves by itself.
    void keepCurrent();

    [[nodiscard]] bool busy() const { return m_thumbnails.busy(); }

signals:
    void currentChanged();
    void selectionChanged();
    void typingEnded();
    void busyChanged();

private:
    QLayout* makeFilters();
    void addCommands();
    void setUpList();
    void applyFilter();
    void measureForOrder();
    void follow(const QModelIndex& index);
    void step(int by);
    void select(int row);
    void selectSameChange();
    void moveOn();
    void announceSelection();
    void selectWorst();
    void showSummary();

    SuiteReview& m_review;
    SuiteModel& m_model;
    Thumbnails m_thumbnails;
    std::optional<Item> m_current;
    std::optional<Item> m_following; ///< Set inside goTo().
    bool m_kept = false;      ///< The selection is final: the run has ended, or the user chose it.
    bool m_selecting = false; ///< Inside selectWorst().
    bool m_currentWasInView = false;
    bool m_showsHistory = false;
    QTimer m_patience; ///< How long the first selection waits for the worst pair.
    QTimer m_summaryDelay;
    QMenu* m_menu;
    QLabel* m_summary;
    QLineEdit* m_search;
    QComboBox* m_show;
    QComboBox* m_order;
    QTableView* m_list;
    DecisionBox* m_decisions;
};

} // namespace deltascope::ui
