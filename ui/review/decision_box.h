#pragma once

#include "ui/review/suite_review.h"

#include <QFrame>

class QLabel;
class QLineEdit;
class QMenu;
class QPushButton;

namespace deltascope::ui {

/// Below the list: approving, rejecting, commenting and undoing, and why one of them cannot be
/// done.
class DecisionBox final : public QFrame {
    Q_OBJECT

public:
    using Item = SuiteReview::Item;

    DecisionBox(SuiteReview& review, QMenu& menu);

    /// A selection that is `provisional` may still move by itself, and so cannot be decided about.
    void setSelection(std::vector<Item> items, bool provisional);

signals:
    void decided(); ///< The list should move on.
    void typingEnded();

protected:
    /// Watches the application for a sign that the user has turned to the next pair.
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void decide(core::Decision decision);
    void saveComment();
    void setJustDecided(std::vector<Item> items);
    void refresh();
    void showRefusal(const QString& reason);
    [[nodiscard]] const std::vector<Item>& commented() const
    {
        return m_justDecided.empty() ? m_selection : m_justDecided;
    }

    SuiteReview& m_review;
    std::vector<Item> m_selection;
    std::vector<Item> m_justDecided; ///< They get the comment, though the list has moved on.
    bool m_provisional = false;
    int m_refreshes = 0; ///< Tells a late answer about an earlier selection.
    QLabel* m_said;
    QLineEdit* m_comment;
    QLabel* m_refusal;
    QPushButton* m_approve;
    QPushButton* m_reject;
    QPushButton* m_undo;
    QAction* m_undoAction = nullptr;
};

} // namespace deltascope::ui
