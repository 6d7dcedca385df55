// The review list with 50,000 rows: from each thing that can happen to it, to its repaint.

#include "tests/bench/rows.h"
#include "ui/review/review_panel.h"
#include "ui/style/theme.h"

#include <QApplication>
#include <QLineEdit>
#include <QMenu>
#include <QScrollBar>
#include <QTableView>

#include <random>

namespace deltascope::bench {
namespace {

using ui::SuiteModel;

class LongList {
public:
    LongList()
    {
        ui::applyTheme(ui::Theme::Light);
        model().reset(rows + 1000);
        arrive(rows);
        panel.emplace(m_review);
        panel->resize(290, 720);
        panel->show();
    }

    SuiteModel& model() { return m_review.model(); }

    /// Half of the pairs pass, a quarter have one and the same change, and the rest any other.
    void arrive(std::size_t count)
    {
        SuiteModel::Arrivals batch(count);
        for (auto& [item, pair] : batch) {
            item = m_arrived++;
            pair.name = "pages/checkout/step-" + std::to_string(m_random()) + ".png";
            pair.verdict = item % 2 == 0 ? core::Verdict::Fail : core::Verdict::Pass;
            pair.compared = 2'000'000;
            if (pair.verdict == core::Verdict::Fail)
                pair.differing = item % 4 == 0 ? 500 : 1 + static_cast<Index>(m_random() % 99'999);
        }
        model().add(std::move(batch));
    }

    void trigger(const QString& command)
    {
        const QList<QAction*> actions = panel->menu().actions();
        (*std::ranges::find(actions, command, &QAction::text))->trigger();
    }

private:
    static constexpr std::size_t rows = 50'000;

    std::array<std::string, 3> m_words{"deltascope-bench", "-platform", "offscreen"};
    std::array<char*, 4> m_arguments{m_words[0].data(), m_words[1].data(), m_words[2].data()};
    int m_argumentCount = qEnvironmentVariableIsEmpty("DISPLAY") ? 3 : 1;
    QApplication m_application{m_argumentCount, m_arguments.data()};
    ui::SuiteReview m_review;
    std::minstd_rand m_random;
    std::size_t m_arrived = 0;

public:
    std::optional<ui::ReviewPanel> panel;
};

using Happening = void (*)(LongList&, int round);

const std::vector<std::pair<const char*, Happening>> happenings{
    {"scroll",
     [](LongList& list, int round) {
         list.panel->findChild<QTableView*>("Pairs")->verticalScrollBar()->setValue(round *
                                                                                    150'001);
     }},
    {"next-pair", [](LongList& list, int) { list.trigger("Next pair"); }},
    {"20-arrive", [](LongList& list, int) { list.arrive(20); }},
    {"20-arrive-by-same-change",
     [](LongList& list, int round) {
         if (round == 0)
             list.model().setOrder(SuiteModel::Order::SameChange);
         list.arrive(20);
     }},
    {"select-same-change",
     [](LongList& list, int) {
         list.panel->findChild<QTableView*>("Pairs")->setCurrentIndex(list.model().indexOf(0));
         list.trigger("Select the same change");
     }},
    {"filter",
     [](LongList& list, int round) {
         list.panel->findChild<QLineEdit*>("Filter the pairs")->setText(QString::number(round));
     }},
    {"sort", [](LongList& list, int round) {
         list.model().setOrder(static_cast<SuiteModel::Order>((round + 1) % 4));
     }}};

} // namespace

void addListRows()
{
    for (const auto& [name, happening] : happenings) {
        addRow("list/50000", name, [happen = happening] {
            LongList list;
            const double time = medianTime([&](int round) {
                happen(list, round);
                QApplication::processEvents();
                list.panel->repaint();
            });
            return Times{time, {{"a frame at 60 Hz", 1e6 / 60}}};
        });
    }
}

} // namespace deltascope::bench
