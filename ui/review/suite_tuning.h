#pragma once

#include "ui/review/suite_review.h"

#include <QTimer>

namespace deltascope::ui {

/// Carries the edits made to the open pair's criteria over to its row, and to the other pairs that
/// they are meant for.
class SuiteTuning final : public QObject {
    Q_OBJECT

public:
    using Item = SuiteReview::Item;

    explicit SuiteTuning(SuiteReview& review);

    /// This pair is now open, and edits are for it alone until setReach() says otherwise.
    void begin(Item item);
    /// The edits made so far stay.
    void end();
    [[nodiscard]] bool hasBegun() const { return m_item.has_value(); }
    void follow(const Criteria& criteria);

    /// Pairs that are no longer reached get back what they had when this one was opened.
    void setReach(Reach reach);
    void setSelection(std::vector<Item> items);
    [[nodiscard]] Reach reach() const { return m_reach; }

    /// The other pairs that the edits reach, with the options that they now have.
    [[nodiscard]] std::vector<core::Entry> reachedEntries() const;

    [[nodiscard]] bool busy() const { return m_pause.isActive(); }

signals:
    void busyChanged();

private:
    void spread();
    void compareAgain();

    SuiteReview& m_review;
    std::optional<Item> m_item;
    Criteria m_opened;
    Criteria m_edited;
    Reach m_reach = Reach::ThisPair;
    std::vector<Item> m_selection;
    std::map<Item, Criteria> m_reached; ///< What the other pairs had before.
    std::set<Item> m_stale;
    QTimer m_pause; ///< Rows are compared once a drag or typing has paused.
};

} // namespace deltascope::ui
