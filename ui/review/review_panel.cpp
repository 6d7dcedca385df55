#include "ui/review/review_panel.h"

#include "ui/review/pair_delegate.h"
#include "ui/session/text.h"
#include "ui/style/widgets.h"

#include <QComboBox>
#include <QGridLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QTableView>

namespace deltascope::ui {

ReviewPanel::ReviewPanel(SuiteReview& review)
    : m_review(review), m_model(review.model()), m_menu(new QMenu(tr("&Review"), this)),
      m_summary(makeParagraph()), m_search(named(new QLineEdit, tr("Filter the pairs"))),
      m_show(named(new QComboBox, tr("Pairs to show"))), m_order(named(new QComboBox, tr("Order"))),
      m_list(named(new QTableView, tr("Pairs"))), m_comment(named(new QLineEdit, tr("Comment")))
{
    m_summary->setObjectName("suiteSummary");
    setUpList();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(makeFilters());
    layout->addWidget(m_list, 1);
    layout->addLayout(makeCommands());

    for (auto [timer, interval] : {std::pair(&m_patience, 700), {&m_summaryDelay, 100}}) {
        timer->setSingleShot(true);
        timer->setInterval(interval);
    }
    connect(&m_patience, &QTimer::timeout, this, &ReviewPanel::selectFirst);
    connect(&m_summaryDelay, &QTimer::timeout, this, &ReviewPanel::showSummary);
    connect(&m_model, &SuiteModel::resultsChanged, this, [this] {
        if (!m_summaryDelay.isActive())
            m_summaryDelay.start();
        if (!m_patience.isActive())
            selectFirst();
    });
    connect(&review, &SuiteReview::busyChanged, this, [this] {
        showSummary();
        if (!m_review.running())
            selectFirst();
    });
}

void ReviewPanel::begin()
{
    m_current.reset();
    m_list->setFocus(); // In a text field the single keys would only type.
    m_patience.start();
    showSummary();
}

QLayout* ReviewPanel::makeFilters()
{
    m_search->setPlaceholderText(tr("Filter by name or comment"));
    m_show->addItems({tr("All"), tr("Not passing"), tr("Undecided"), tr("Failing"), tr("New"),
                      tr("Missing"), tr("Errors"), tr("Passing")});
    m_order->addItems({tr("Worst first"), tr("By name"), tr("By max error"), tr("Same change")});
    connect(m_search, &QLineEdit::textChanged, this, &ReviewPanel::applyFilter);
    connect(m_search, &QLineEdit::returnPressed, this, &ReviewPanel::typingEnded);
    connect(m_show, &QComboBox::currentIndexChanged, this, &ReviewPanel::applyFilter);
    connect(m_order, &QComboBox::currentIndexChanged, this, [this](int index) {
        if (const QVariant row = m_order->itemData(index); row.isValid())
            m_model.setOrder(SuiteModel::Order::WorstFirst, &core::allMetrics()[row.toInt()]);
        else
            m_model.setOrder(static_cast<SuiteModel::Order>(index));
        m_list->scrollToTop();
    });
    auto* grid = new QGridLayout;
    grid->setContentsMargins(8, 8, 8, 0);
    grid->addWidget(m_summary, 0, 0, 1, 2);
    grid->addWidget(m_search, 1, 0, 1, 2);
    grid->addWidget(m_show, 2, 0);
    grid->addWidget(m_order, 2, 1);
    return grid;
}

QLayout* ReviewPanel::makeCommands()
{
    auto* grid = new QGridLayout;
    grid->setContentsMargins(8, 0, 8, 8);
    grid->addWidget(m_comment, 0, 0, 1, 3);
    int column = 0;
    const auto addButton = [&](const QString& text, QAction* action) {
        auto* button = new QPushButton(text);
        button->setToolTip(action->toolTip());
        button->setFocusPolicy(Qt::TabFocus);
        button->setProperty("look", column == 0 ? "primary" : "");
        connect(button, &QPushButton::clicked, action, &QAction::trigger);
        grid->addWidget(button, 1, column++);
    };
    addButton(tr("Approve"), addCommand(*m_menu, tr("Approve"), Qt::Key_A,
                                        [this] { decide(&SuiteReview::approve); }));
    addButton(tr("Reject"), addCommand(*m_menu, tr("Reject"), Qt::Key_D,
                                       [this] { decide(&SuiteReview::reject); }));
    addButton(tr("Undo"), addCommand(*m_menu, tr("Undo the last approval"), Qt::Key_U,
                                     [this] { m_review.undoApproval(); }));
    addCommand(*m_menu, tr("Comment"), Qt::Key_M,
               [this] { m_comment->setFocus(Qt::ShortcutFocusReason); });
    m_menu->addSeparator();
    addCommand(*m_menu, tr("Next pair"), Qt::Key_J, [this] { step(1); });
    addCommand(*m_menu, tr("Previous pair"), Qt::Key_K, [this] { step(-1); });
    addCommand(*m_menu, tr("Select the same change"), Qt::Key_T, [this] { selectSameChange(); });
    addCommand(*m_menu, tr("Filter"), QKeySequence::Find,
               [this] { m_search->setFocus(Qt::ShortcutFocusReason); });
    addCommand(*m_menu, tr("Run again"), Qt::CTRL | Qt::Key_R, [this] { m_review.runAgain(); });

    m_comment->setPlaceholderText(tr("Comment (M)"));
    // Also when the focus leaves, which is before a click selects another pair.
    connect(m_comment, &QLineEdit::editingFinished, this, [this] {
        if (m_comment->isModified() && !selection().empty())
            m_review.comment(selection(), m_comment->text());
        m_comment->setModified(false);
    });
    connect(m_comment, &QLineEdit::returnPressed, this, &ReviewPanel::typingEnded);
    return grid;
}

/// A table, because a list view lays out every row again whenever one moves.
void ReviewPanel::setUpList()
{
    m_list->setModel(&m_model);
    m_list->setItemDelegate(new PairDelegate(m_model, m_thumbnails, this));
    m_list->setShowGrid(false);
    m_list->setTabKeyNavigation(false);
    m_list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_list->horizontalHeader()->hide();
    m_list->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_list->verticalHeader()->hide();
    m_list->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    m_list->verticalHeader()->setDefaultSectionSize(PairDelegate::rowHeight(fontMetrics()));
    connect(m_list->selectionModel(), &QItemSelectionModel::currentChanged, this,
            &ReviewPanel::follow);
    connect(&m_thumbnails, &Thumbnails::ready, this, [this] {
        m_list->viewport()->update();
        emit busyChanged();
    });
}

std::optional<ReviewPanel::Item> ReviewPanel::following() const
{
    const int row = m_list->currentIndex().row() + 1;
    return row < m_model.rowCount() ? std::optional(m_model.itemAt(row)) : std::nullopt;
}

void ReviewPanel::applyFilter()
{
    m_model.setFilter(static_cast<SuiteModel::Show>(m_show->currentIndex()), m_search->text());
    const QModelIndex kept = m_current ? m_model.indexOf(*m_current) : QModelIndex();
    m_list->setCurrentIndex(kept.isValid() ? kept : m_model.index(0));
}

void ReviewPanel::follow(const QModelIndex& index)
{
    if (!index.isValid() || std::exchange(m_current, m_model.itemAt(index.row())) == m_current)
        return;
    m_comment->setText(toQt(m_model.result(*m_current).review.comment));
    emit currentChanged();
}

void ReviewPanel::step(int by)
{
    const int last = std::max(m_model.rowCount() - 1, 0);
    m_list->selectionModel()->setCurrentIndex(
        m_model.index(std::clamp(m_list->currentIndex().row() + by, 0, last)),
        QItemSelectionModel::ClearAndSelect);
}

void ReviewPanel::selectSameChange()
{
    QItemSelection alike;
    const auto isAlike = [this](int row) {
        return row < m_model.rowCount() && m_model.sameChange(*m_current, m_model.itemAt(row));
    };
    // In runs, since painting a row looks through every range of the selection.
    for (int row = 0; m_current && row < m_model.rowCount(); ++row) {
        const int first = row;
        while (isAlike(row))
            ++row;
        if (row > first)
            alike.select(m_model.index(first), m_model.index(row - 1));
    }
    m_list->selectionModel()->select(alike, QItemSelectionModel::ClearAndSelect);
}

/// Then moves on to the next pair that was not among them.
void ReviewPanel::decide(void (SuiteReview::*verb)(const std::vector<Item>&))
{
    const std::vector<Item> items = selection();
    if (items.empty())
        return;
    (m_review.*verb)(items);
    const int from = m_list->currentIndex().row();
    int row = from + 1;
    while (row < m_model.rowCount() && m_list->selectionModel()->isSelected(m_model.index(row)))
        ++row;
    step(row - from);
}

/// Only once: a selection that moved by itself could have the user approve what they have not seen.
void ReviewPanel::selectFirst()
{
    if (!m_current && m_model.rowCount() > 0)
        step(0);
}

void ReviewPanel::showSummary()
{
    if (!m_review.isOpen())
        return;
    std::map<core::Verdict, core::Index> counts;
    core::Index undecided = 0;
    const std::vector<Item> items = m_model.arrived();
    for (const Item item : items) {
        const core::PairResult& pair = m_model.result(item);
        ++counts[pair.verdict];
        // A metric is offered as an order once some pair has a figure of it.
        for (const auto& [metric, value] : core::listed(pair.metrics)) {
            if (const int row = static_cast<int>(metric - core::allMetrics().data());
                m_order->findData(row) < 0)
                m_order->addItem(tr("By %1").arg(toQt(metric->label)), row);
        }
        undecided +=
            pair.verdict != core::Verdict::Pass && pair.review.decision == core::Decision::Undecided
                ? 1
                : 0;
    }
    QStringList verdicts;
    for (const auto& [verdict, count] : counts)
        verdicts << counted(count) + ' ' + toQt(core::nameOf(verdict));
    QStringList rest{tr("%1 to review").arg(counted(undecided))};
    if (const auto left = static_cast<core::Index>(m_model.expected() - items.size()); left > 0)
        rest << (m_review.running() ? tr("%1 to go") : tr("%1 not compared")).arg(counted(left));
    if (m_review.info().skipped > 0)
        rest << tr("%1 skipped").arg(counted(m_review.info().skipped, "file"));
    m_summary->setText(verdicts.join(", ") + '\n' + rest.join(", "));
}

std::vector<ReviewPanel::Item> ReviewPanel::selection() const
{
    std::vector<Item> items;
    for (const QModelIndex& index : m_list->selectionModel()->selectedIndexes())
        items.push_back(m_model.itemAt(index.row()));
    return items;
}

} // namespace deltascope::ui
