#include "ui/review/review_panel.h"

#include "ui/review/decision_box.h"
#include "ui/review/pair_delegate.h"
#include "ui/session/text.h"
#include "ui/style/widgets.h"

#include <QComboBox>
#include <QGridLayout>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QScopedValueRollback>
#include <QTableView>

namespace deltascope::ui {

ReviewPanel::ReviewPanel(SuiteReview& review)
    : m_review(review), m_model(review.model()), m_menu(new QMenu(tr("&Review"), this)),
      m_summary(makeParagraph()), m_search(named(new QLineEdit, tr("Filter the pairs"))),
      m_show(named(new QComboBox, tr("Pairs to show"))), m_order(named(new QComboBox, tr("Order"))),
      m_list(named(new QTableView, tr("Pairs"))), m_decisions(new DecisionBox(review, *m_menu))
{
    m_summary->setObjectName("suiteSummary");
    setUpList();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(makeFilters());
    layout->addWidget(m_list, 1);
    layout->addWidget(m_decisions);
    addCommands();

    for (auto [timer, interval] : {std::pair(&m_patience, 700), {&m_summaryDelay, 100}}) {
        timer->setSingleShot(true);
        timer->setInterval(interval);
    }
    connect(&m_patience, &QTimer::timeout, this, &ReviewPanel::selectWorst);
    connect(&m_summaryDelay, &QTimer::timeout, this, &ReviewPanel::showSummary);
    connect(&m_model, &SuiteModel::resultsChanged, this, [this] {
        if (!m_summaryDelay.isActive())
            m_summaryDelay.start();
        if (!m_patience.isActive() && !m_current)
            selectWorst();
    });
    connect(&review, &SuiteReview::decided, this, &ReviewPanel::showSummary);
    connect(&review, &SuiteReview::busyChanged, this, [this] {
        showSummary();
        if (!m_review.running())
            selectWorst();
    });
    connect(&review, &SuiteReview::finished, this, &ReviewPanel::measureForOrder);
}

void ReviewPanel::measureForOrder()
{
    if (const core::Figure* figure = m_model.orderingFigure())
        m_review.measure(*figure, m_model.arrived());
}

void ReviewPanel::begin()
{
    m_current.reset();
    m_kept = false;
    m_list->setFocus(); // In a text field the single keys would only type.
    m_patience.start();
    // A history reads from its newest commit on.
    if (std::exchange(m_showsHistory, m_review.search().history) != m_review.search().history)
        m_model.setOrder(m_showsHistory ? SuiteModel::Order::Name : SuiteModel::Order::WorstFirst);
    showSummary();
}

QLayout* ReviewPanel::makeFilters()
{
    m_search->setPlaceholderText(tr("Filter by name or comment"));
    m_show->addItems({tr("All"), tr("Not passing"), tr("Undecided"), tr("Approved"), tr("Rejected"),
                      tr("Failing"), tr("New"), tr("Missing"), tr("Errors"), tr("Passing")});
    m_order->addItems({tr("Worst first"), tr("By name"), tr("Same change"), tr("Best first")});
    for (const core::Figure& figure : core::allFigures())
        m_order->addItem(tr("By %1").arg(toQt(figure.label)), toQt(figure.name));
    connect(m_search, &QLineEdit::textChanged, this, &ReviewPanel::applyFilter);
    connect(m_search, &QLineEdit::returnPressed, this, &ReviewPanel::typingEnded);
    connect(m_show, &QComboBox::currentIndexChanged, this, &ReviewPanel::applyFilter);
    connect(m_order, &QComboBox::currentIndexChanged, this, [this](int index) {
        const core::Figure* figure =
            core::figureNamed(m_order->itemData(index).toString().toStdString());
        m_model.setOrder(
            figure ? SuiteModel::Order::WorstFirst : static_cast<SuiteModel::Order>(index), figure);
    });
    connect(&m_model, &SuiteModel::orderChanged, this, [this] {
        const core::Figure* figure = m_model.orderingFigure();
        const QSignalBlocker blocker(m_order);
        m_order->setCurrentIndex(figure ? m_order->findData(toQt(figure->name))
                                        : static_cast<int>(m_model.order()));
        m_list->scrollToTop();
        measureForOrder();
    });
    auto* grid = new QGridLayout;
    grid->setContentsMargins(8, 8, 8, 0);
    grid->addWidget(m_summary, 0, 0, 1, 2);
    grid->addWidget(m_search, 1, 0, 1, 2);
    grid->addWidget(m_show, 2, 0);
    grid->addWidget(m_order, 2, 1);
    return grid;
}

void ReviewPanel::addCommands()
{
    connect(m_decisions, &DecisionBox::decided, this, &ReviewPanel::moveOn);
    connect(m_decisions, &DecisionBox::typingEnded, this, &ReviewPanel::typingEnded);
    m_menu->addSeparator();
    addCommand(*m_menu, tr("Next pair"), Qt::Key_J, [this] { step(1); });
    addCommand(*m_menu, tr("Previous pair"), Qt::Key_K, [this] { step(-1); });
    addCommand(*m_menu, tr("Select the same change"), Qt::Key_T, [this] { selectSameChange(); });
    addCommand(*m_menu, tr("Filter"), QKeySequence::Find,
               [this] { m_search->setFocus(Qt::ShortcutFocusReason); });
    addCommand(*m_menu, tr("Run again"), Qt::CTRL | Qt::Key_R, [this] { m_review.runAgain(); });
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
    connect(m_list->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &ReviewPanel::announceSelection);
    connect(&m_model, &SuiteModel::modelReset, this, &ReviewPanel::announceSelection);
    connect(m_list, &QAbstractItemView::pressed, this, &ReviewPanel::keepCurrent);
    // A row that is being worked on stays in view when its new result moves it.
    connect(&m_model, &SuiteModel::layoutAboutToBeChanged, this, [this] {
        m_currentWasInView =
            m_list->visualRect(m_list->currentIndex()).intersects(m_list->viewport()->rect());
    });
    connect(&m_model, &SuiteModel::layoutChanged, this, [this] {
        if (m_currentWasInView && m_kept)
            m_list->scrollTo(m_list->currentIndex());
    });
    connect(&m_thumbnails, &Thumbnails::ready, this, [this] {
        m_list->viewport()->update();
        emit busyChanged();
    });
}

std::optional<ReviewPanel::Item> ReviewPanel::following() const
{
    if (m_following && m_model.has(*m_following))
        return m_following;
    const int row = m_list->currentIndex().row() + 1;
    return row < m_model.rowCount() ? std::optional(m_model.itemAt(row)) : std::nullopt;
}

void ReviewPanel::applyFilter()
{
    m_model.setFilter(static_cast<SuiteModel::Show>(m_show->currentIndex()), m_search->text());
    const QModelIndex kept = m_current ? m_model.indexOf(*m_current) : QModelIndex();
    if (m_model.rowCount() > 0)
        select(kept.isValid() ? kept.row() : 0);
}

void ReviewPanel::follow(const QModelIndex& index)
{
    // A list that gets the focus makes its first row current by itself, without selecting it.
    const bool byFocus =
        !m_current && !m_selecting && !m_kept && QGuiApplication::mouseButtons() == Qt::NoButton;
    if (!index.isValid() || byFocus ||
        std::exchange(m_current, m_model.itemAt(index.row())) == m_current)
        return;
    m_kept = m_kept || !m_selecting;
    emit currentChanged();
}

void ReviewPanel::keepCurrent()
{
    if (!std::exchange(m_kept, true))
        announceSelection();
}

void ReviewPanel::announceSelection()
{
    m_decisions->setSelection(selection(), m_current && !m_kept);
    emit selectionChanged();
}

void ReviewPanel::step(int by)
{
    const int last = std::max(m_model.rowCount() - 1, 0);
    const int row = m_current ? m_list->currentIndex().row() + by : 0;
    if (m_model.rowCount() > 0) {
        keepCurrent();
        select(std::clamp(row, 0, last));
    }
}

void ReviewPanel::goTo(Item item, std::optional<Item> following)
{
    if (!m_model.has(item))
        return;
    if (!m_model.indexOf(item).isValid()) {
        m_search->clear();
        m_show->setCurrentIndex(0);
    }
    keepCurrent();
    const QScopedValueRollback next(m_following, following);
    select(m_model.indexOf(item).row());
}

void ReviewPanel::select(int row)
{
    m_list->selectionModel()->setCurrentIndex(m_model.index(row),
                                              QItemSelectionModel::ClearAndSelect);
    follow(m_model.index(row)); // It may have been current already.
}

void ReviewPanel::selectSameChange()
{
    keepCurrent();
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

/// To the next pair that is not among the selected ones. One key too many must not approve a
/// glitch, so this never leads from a sound pair to a doubtful one.
void ReviewPanel::moveOn()
{
    const int from = m_list->currentIndex().row();
    const auto isRisky = [this](int row) {
        return isDoubtful(m_model.result(m_model.itemAt(row)));
    };
    for (int row = from + 1; from >= 0 && row < m_model.rowCount(); ++row) {
        if (!m_list->selectionModel()->isSelected(m_model.index(row)) &&
            (isRisky(from) || !isRisky(row)))
            return step(row - from);
    }
    step(0);
}

/// While the suite runs, this selection is provisional and cannot be decided about: one that moved
/// by itself could have the user approve what they have not seen.
void ReviewPanel::selectWorst()
{
    if (m_kept || m_model.rowCount() == 0)
        return;
    int row = 0;
    while (row < m_model.rowCount() && !isUndecided(m_model.result(m_model.itemAt(row))))
        ++row;
    const QScopedValueRollback selecting(m_selecting, true);
    select(row % m_model.rowCount());
    m_list->scrollTo(m_list->currentIndex());
    if (!m_review.running())
        keepCurrent();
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

        undecided += isUndecided(pair) ? 1 : 0;
    }
    QStringList verdicts;
    for (const auto& [verdict, count] : counts)
        verdicts << counted(count) + ' ' + toQt(core::nameOf(verdict));
    QStringList rest{tr("%1 to review").arg(counted(undecided))};
    if (const auto left = static_cast<core::Index>(m_model.expected() - items.size()); left > 0)
        rest << (m_review.running() ? tr("%1 to go") : tr("%1 not compared")).arg(counted(left));
    // A framework's folder is full of its own difference pictures and logs.
    if (m_review.info().skipped > 0 && !m_review.info().disposable)
        rest << tr("%1 skipped").arg(counted(m_review.info().skipped, "file"));
    if (!m_review.search().since.empty())
        rest << tr("since %1").arg(toQt(m_review.search().since));
    m_summary->setText(m_model.expected() == 0
                           ? tr("The test run passed, and left nothing to review.")
                       : m_showsHistory ? tr("%1, the newest first. J and K step through them.")
                                              .arg(counted(std::ssize(items), "change"))
                                        : verdicts.join(", ") + '\n' + rest.join(", "));
}

std::vector<ReviewPanel::Item> ReviewPanel::selection() const
{
    std::vector<Item> items;
    for (const QModelIndex& index : m_list->selectionModel()->selectedIndexes())
        items.push_back(m_model.itemAt(index.row()));
    return items;
}

} // namespace deltascope::ui
