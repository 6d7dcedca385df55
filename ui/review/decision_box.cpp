#include "ui/review/decision_box.h"

#include "ui/review/decision_history.h"
#include "ui/session/text.h"
#include "ui/style/widgets.h"

#include <QApplication>
#include <QGridLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>

namespace deltascope::ui {

DecisionBox::DecisionBox(SuiteReview& review, QMenu& menu)
    : m_review(review), m_said(makeParagraph()), m_comment(named(new QLineEdit, tr("Comment"))),
      m_refusal(makeParagraph({}, Look::Secondary)),
      m_approve(named(new QPushButton(tr("Approve (A)")), tr("Approve"))),
      m_reject(named(new QPushButton(tr("Reject (D)")), tr("Reject"))),
      m_undo(named(new QPushButton, tr("Undo")))
{
    setObjectName("footer");
    m_said->setObjectName("wholeComment");
    m_refusal->setObjectName("refusal");
    m_approve->setProperty("look", "primary");
    m_undo->setFlat(true);
    m_undo->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    const auto bind = [&](QPushButton* button, const QString& text, Qt::Key key,
                          std::function<void()> run) {
        QAction* action = addCommand(menu, text, key, std::move(run));
        button->setFocusPolicy(Qt::TabFocus);
        connect(button, &QPushButton::clicked, action, &QAction::trigger);
        return action;
    };
    bind(m_approve, tr("Approve"), Qt::Key_A, [this] { decide(core::Decision::Approved); });
    bind(m_reject, tr("Reject"), Qt::Key_D, [this] { decide(core::Decision::Rejected); });
    m_undoAction =
        bind(m_undo, tr("Undo the last decision"), Qt::Key_U, [this] { m_review.undo(); });
    addCommand(menu, tr("Comment"), Qt::Key_M,
               [this] { m_comment->setFocus(Qt::ShortcutFocusReason); });

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(8, 6, 8, 4);
    grid->setVerticalSpacing(4);
    grid->addWidget(m_said, 0, 0, 1, 2);
    grid->addWidget(m_refusal, 1, 0, 1, 2);
    grid->addWidget(m_comment, 2, 0, 1, 2);
    grid->addWidget(m_approve, 3, 0);
    grid->addWidget(m_reject, 3, 1);
    grid->addWidget(m_undo, 4, 0, 1, 2);

    // Also when the focus leaves, which is before a click selects another pair.
    connect(m_comment, &QLineEdit::editingFinished, this, &DecisionBox::saveComment);
    connect(m_comment, &QLineEdit::returnPressed, this, &DecisionBox::typingEnded);
    connect(&review, &SuiteReview::decided, this, &DecisionBox::refresh);
    connect(&review.model(), &SuiteModel::resultsChanged, this, [this] {
        if (!m_review.running() && m_selection.size() == 1)
            refresh();
    });
    connect(&review, &SuiteReview::closing, this, [this] {
        m_selection.clear();
        setJustDecided({});
    });
    refresh();
}

void DecisionBox::setSelection(std::vector<Item> items, bool provisional)
{
    m_selection = std::move(items);
    m_provisional = provisional;
    refresh();
}

void DecisionBox::decide(core::Decision decision)
{
    const std::vector<Item> items = m_selection;
    if (items.empty() || m_provisional)
        return;
    if (decision == core::Decision::Rejected)
        m_review.reject(items);
    else
        m_review.approve(items);
    if (decision == core::Decision::Approved && !m_approve->isEnabled())
        return;
    emit decided();
    setJustDecided(items);
}

void DecisionBox::saveComment()
{
    if (!m_comment->isModified())
        return;
    m_comment->setModified(false);
    if (!commented().empty())
        m_review.comment(commented(), m_comment->text());
    setJustDecided({});
}

void DecisionBox::setJustDecided(std::vector<Item> items)
{
    m_justDecided = std::move(items);
    if (m_justDecided.empty())
        qApp->removeEventFilter(this);
    else
        qApp->installEventFilter(this);
    refresh();
}

bool DecisionBox::eventFilter(QObject* watched, QEvent* event)
{
    const bool otherKey = event->type() == QEvent::ShortcutOverride && !m_comment->hasFocus() &&
                          static_cast<QKeyEvent*>(event)->key() != Qt::Key_M;
    const bool otherPlace =
        (event->type() == QEvent::MouseButtonPress || event->type() == QEvent::Wheel) &&
        watched->isWidgetType() && watched != m_comment;
    if ((otherKey || otherPlace) && !m_comment->isModified())
        setJustDecided({});
    return false;
}

void DecisionBox::showRefusal(const QString& reason)
{
    m_approve->setEnabled(reason.isEmpty());
    m_approve->setToolTip(reason.isEmpty() ? tr("Make the test the new reference")
                                           : plainToolTip(reason));
    showText(*m_refusal, reason);
}

void DecisionBox::refresh()
{
    const SuiteModel& model = m_review.model();
    const auto within = [this](const QString& text, const QString& key = {}) {
        return fontMetrics().elidedText(text, Qt::ElideRight, std::max(width(), 260) - 66) + key;
    };
    const auto commentOn = [&](const std::vector<Item>& items) {
        return items.size() == 1 ? toQt(model.result(items.front()).review.comment) : QString();
    };
    m_comment->setPlaceholderText(
        commented().empty() ? tr("Comment (M)")
                            : within(tr("Comment on %1")
                                         .arg(pairsText(model.result(commented().front()).name,
                                                        commented().size())),
                                     " (M)"));
    if (!m_comment->isModified() && m_comment->text() != commentOn(commented())) {
        m_comment->setText(commentOn(commented()));
        m_comment->setCursorPosition(0);
    }
    // The field shows a short comment whole.
    const QString comment = commentOn(m_selection);
    showText(*m_said, within(comment) == comment ? QString() : comment.left(600));

    const QString undo = tr("Undo %1").arg(m_review.undoable());
    m_undo->setText(m_review.undoable().isEmpty() ? tr("Nothing to undo")
                                                  : plainCaption(within(undo, " (U)")));
    m_undo->setToolTip(plainToolTip(undo));
    m_undo->setEnabled(!m_review.undoable().isEmpty());
    m_undoAction->setText(m_undo->isEnabled() ? plainCaption(undo) : tr("Undo the last decision"));

    const auto isApproved = [&](Item item) {
        return model.result(item).review.decision == core::Decision::Approved;
    };
    m_reject->setEnabled(!m_provisional && !std::ranges::all_of(m_selection, isApproved));
    showRefusal(m_provisional ? tr("A worse pair may still come. Click a pair to review it now.")
                              : m_review.whyNotApprove(m_selection));
    ++m_refreshes;
    if (m_approve->isEnabled() && m_selection.size() == 1 && m_review.isOpen()) {
        m_review.checkApproval(
            m_selection.front(), [this, asked = m_refreshes](const QString& reason) {
                // The message starts with the file, which the row names already.
                if (asked == m_refreshes)
                    showRefusal(tr("Not to be approved: %1").arg(reason.section(": ", 1)));
            });
    }
}

} // namespace deltascope::ui
