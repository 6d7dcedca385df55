#include "ui/review/candidate_table.h"

#include "ui/session/text.h"
#include "ui/style/theme.h"
#include "ui/style/widgets.h"

#include <QHeaderView>

namespace deltascope::ui {

namespace {

constexpr int firstFigureColumn = 1;
constexpr int mostRowsInView = 6;

} // namespace

CandidateTable::CandidateTable(SuiteModel& pairs) : m_pairs(pairs)
{
    named(this, tr("Candidates"));
    setEditTriggers(NoEditTriggers);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setFocusPolicy(Qt::NoFocus); // The keys stay with the picture.
    setShowGrid(false);
    setWordWrap(false);
    setTextElideMode(Qt::ElideMiddle);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setMinimumSectionSize(fontMetrics().horizontalAdvance("000,000"));
    m_delay.setSingleShot(true);
    m_delay.setInterval(30);
    connect(&m_delay, &QTimer::timeout, this, &CandidateTable::fill);
    const auto fillSoon = [this] {
        if (!m_delay.isActive() && !isHidden())
            m_delay.start();
    };
    connect(&pairs, &SuiteModel::layoutChanged, this, fillSoon);
    connect(&pairs, &SuiteModel::modelReset, this, [this, fillSoon] {
        setRowCount(0); // Its items may mean other pairs now.
        fillSoon();
    });
    connect(horizontalHeader(), &QHeaderView::sectionClicked, this, &CandidateTable::sortByHeading);
    connect(this, &QTableWidget::cellPressed, this,
            [this](int row) { emit picked(m_items.at(row)); });
}

void CandidateTable::setCurrent(std::optional<SuiteModel::Item> item)
{
    m_current = item;
    markCurrent();
}

void CandidateTable::markCurrent()
{
    const auto row = static_cast<int>(std::ranges::find(m_items, m_current) - m_items.begin());
    if (row < rowCount())
        setCurrentCell(row, 0);
    else
        clearSelection();
}

/// The best first, and at a second click the worst.
void CandidateTable::sortByHeading(int column)
{
    using enum SuiteModel::Order;
    if (column < firstFigureColumn)
        return m_pairs.setOrder(Name);
    const core::Figure* figure = m_figures.at(column - firstFigureColumn);
    const bool again = m_pairs.orderingFigure() == figure && m_pairs.order() == BestFirst;
    m_pairs.setOrder(again ? WorstFirst : BestFirst, figure);
}

void CandidateTable::fill()
{
    std::vector<const core::PairResult*> results;
    m_items.clear();
    for (int row = 0; row < m_pairs.rowCount(); ++row)
        results.push_back(&m_pairs.result(m_items.emplace_back(m_pairs.itemAt(row))));
    m_figures = core::figureColumns(results, m_pairs.orderingFigure());
    setRowCount(m_pairs.rowCount());
    setColumnCount(firstFigureColumn + static_cast<int>(m_figures.size()));
    setHorizontalHeaderItem(0, new QTableWidgetItem(tr("Candidate")));
    horizontalHeaderItem(0)->setTextAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    for (int row = 0; const core::PairResult* result : results) {
        auto* name = new QTableWidgetItem(toQt(result->name));
        name->setToolTip(plainToolTip(name->text() + '\n' + toQt(core::nameOf(result->verdict))));
        name->setData(Qt::DecorationRole, verdictColour(result->verdict));
        setItem(row++, 0, name);
    }
    for (int column = firstFigureColumn; column < columnCount(); ++column)
        fillFigures(column, results);
    setIconSize({4, fontMetrics().height()});
    horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    setFixedHeight(horizontalHeader()->sizeHint().height() +
                   std::min(rowCount(), mostRowsInView) * verticalHeader()->defaultSectionSize() +
                   2);
    markCurrent();
    emit busyChanged();
}

/// The best figure is bold.
void CandidateTable::fillFigures(int column, std::span<const core::PairResult* const> results)
{
    const core::Figure& figure = *m_figures.at(column - firstFigureColumn);
    QString heading = toQt(figure.label);
    if (m_pairs.orderingFigure() == &figure)
        heading += m_pairs.order() == SuiteModel::Order::BestFirst ? " ▴" : " ▾";
    setHorizontalHeaderItem(column, new QTableWidgetItem(heading));
    horizontalHeaderItem(column)->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
    horizontalHeaderItem(column)->setToolTip(
        tr("Click for the best first, and again for the worst"));
    const core::PairResult* best = *std::ranges::min_element(
        results, [&](auto* a, auto* b) { return core::orderBy(figure, true, *a, *b) < 0; });
    for (int row = 0; const core::PairResult* result : results) {
        const std::optional<double> value = figure.of(*result);
        auto* cell = new QTableWidgetItem(value ? toQt(figure.text(*value)) : "–");
        QFont weight = font();
        weight.setBold(value == figure.of(*best));
        cell->setFont(weight);
        cell->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
        setItem(row++, column, cell);
    }
    setColumnWidth(
        column,
        std::max(sizeHintForColumn(column), horizontalHeader()->sectionSizeHint(column)) + 12);
}

} // namespace deltascope::ui
