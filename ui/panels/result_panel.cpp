#include "ui/panels/result_panel.h"

#include "core/report/wording.h"
#include "ui/panels/channel_bars.h"
#include "ui/panels/figure_card.h"
#include "ui/panels/finding_list.h"
#include "ui/panels/histogram_view.h"
#include "ui/panels/linked_label.h"
#include "ui/panels/result_page.h"
#include "ui/panels/sentences.h"
#include "ui/panels/tolerance_panel.h"
#include "ui/session/text.h"
#include "ui/style/theme.h"

#include <QBoxLayout>
#include <QEvent>
#include <QGuiApplication>
#include <QScrollArea>
#include <QTabBar>
#include <QTabWidget>

namespace deltascope::ui {

ResultPanel::ResultPanel(CriteriaModel& criteria)
    : m_badge(makeLabel({}, Look::Heading)), m_scope(makeParagraph({}, Look::Lead)),
      m_sentence(new LinkedLabel("sentence", Look::Lead)), m_figures(new FigureCard),
      m_tabs(new QTabWidget), m_page(new ResultPage(criteria)),
      m_tolerances(new TolerancePanel(criteria)), m_metadata(makeParagraph())
{
    setObjectName("resultPanel");
    setAccessibleName(tr("Result"));
    setMinimumWidth(fontMetrics().averageCharWidth() * 54);
    m_badge->setObjectName("verdict");
    m_scope->setObjectName("verdictScope");
    m_metadata->setObjectName("metadata");
    m_metadata->setTextFormat(Qt::RichText);
    m_metadata->setAlignment(Qt::AlignTop);
    m_metadata->setMargin(12);
    m_tabs->setDocumentMode(true);
    m_tabs->tabBar()->setFocusPolicy(Qt::TabFocus);
    m_tabs->addTab(makeScrolling(m_page), tr("Details"));
    m_tabs->addTab(m_tolerances, tr("Tolerances"));
    m_tabs->addTab(makeScrolling(m_metadata), tr("Metadata"));

    auto* headline = new QHBoxLayout;
    headline->addWidget(m_badge);
    headline->addWidget(m_scope, 1);
    auto* top = new QVBoxLayout;
    top->setContentsMargins(12, 4, 12, 2);
    top->setSpacing(2);
    top->addLayout(headline);
    top->addWidget(m_sentence);
    top->addSpacing(3);
    top->addWidget(m_figures);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(top);
    layout->addWidget(m_tabs, 1);

    connect(m_sentence, &LinkedLabel::placePicked, this, &ResultPanel::placePicked);
    connect(&m_page->histogram(), &HistogramView::dragEnded, this, &ResultPanel::releaseHeights);
    connect(m_tolerances, &TolerancePanel::editEnded, this, &ResultPanel::releaseHeights);
    connect(m_page, &ResultPage::placePicked, this, &ResultPanel::placePicked);
    connect(m_page, &ResultPage::ownToleranceAsked, this, [this](const QString& channel) {
        m_tolerances->editChannel(channel);
        reveal(TolerancesTab, *m_tolerances);
    });
}

QSize ResultPanel::sizeHint() const
{
    return {fontMetrics().averageCharWidth() * 60, QFrame::sizeHint().height()};
}

void ResultPanel::showOutcome(const Outcome& outcome)
{
    const core::PairResult& result = outcome.result;
    const bool wasFailing = m_colour == core::Verdict::Fail;
    m_badge->setText(toQt(core::nameOf(result.verdict)).toUpper());
    m_scope->setText(verdictScope(outcome));
    // Only a pass of the whole pair is green.
    const bool partial = result.verdict == core::Verdict::Pass && !m_scope->text().isEmpty() &&
                         outcome.whole.value_or(WholePair()).verdict != core::Verdict::Pass;
    m_colour = partial ? std::nullopt : std::optional(result.verdict);
    colourBadge();

    // Text that grew or shrank would move the control that is being dragged.
    if (QGuiApplication::mouseButtons() != Qt::NoButton && m_tabs->underMouse()) {
        m_sentence->setFixedHeight(m_sentence->height());
        m_figures->setFixedHeight(m_figures->height());
    } else {
        releaseHeights();
    }
    // While a failing pair is edited live, its sentence stays until the next one is complete.
    if (outcome.stage == Outcome::Stage::Complete || !wasFailing ||
        result.verdict != core::Verdict::Fail)
        m_sentence->showSentences(whatChanged(outcome));
    m_figures->showOutcome(outcome);
    m_page->showOutcome(outcome);
    showTolerances(outcome);
    showMetadata(result);
}

void ResultPanel::releaseHeights()
{
    for (QWidget* part : std::initializer_list<QWidget*>{m_sentence, m_figures}) {
        part->setMinimumHeight(0);
        part->setMaximumHeight(QWIDGETSIZE_MAX);
    }
}

void ResultPanel::showWaiting(const QString& headline, const QString& advice)
{
    showOutcome({});
    m_colour.reset();
    m_badge->setText(headline);
    colourBadge();
    m_sentence->showSentences(advice);
}

void ResultPanel::showTolerances(const Outcome& outcome)
{
    if (outcome.facts.empty())
        return;
    PairUnits units{m_kind, outcome.facts.front().whole, outcome.facts.front().fullScale};
    std::set<std::string_view> seen;
    QStringList names;
    for (const core::ChannelResult& channel : outcome.result.channels) {
        if (seen.insert(channel.name).second)
            names << toQt(channel.name);
        units.largest = std::max(units.largest, channel.maxReference);
    }
    m_tolerances->setUnits(units);
    m_tolerances->setChannels(names);
}

void ResultPanel::showMetadata(const core::PairResult& result)
{
    const core::Table table = core::metadataTableOf(result, 200);
    QString text =
        table.empty() && result.compared > 0 ? tr("Nothing differs in the headers.") : QString();
    for (std::size_t row = 1; row < table.size(); ++row) {
        const auto cell = [&](std::size_t column) {
            return toQt(table[row][column]).toHtmlEscaped();
        };
        text += QString("<p><b>%1</b>").arg(cell(0));
        if (!table[row][1].empty())
            text += "<br>" + tr("Reference: %1<br>Test: %2").arg(cell(1), cell(2));
        text += "</p>";
    }
    m_metadata->setText(text);
    m_tabs->setTabText(MetadataTab, table.empty()
                                        ? tr("Metadata")
                                        : tr("Metadata (%1)").arg(result.metadata.size()));
}

void ResultPanel::setKind(core::PairKind kind)
{
    if (std::exchange(m_kind, kind) != kind)
        m_tolerances->setUnits({kind});
}

void ResultPanel::offerReadingOptions()
{
    setKind(core::PairKind::Trace);
    m_tabs->setCurrentIndex(TolerancesTab);
}

void ResultPanel::reveal(Tab tab, QWidget& part)
{
    emit wanted();
    m_tabs->setCurrentIndex(tab);
    if (auto* scroller = qobject_cast<QScrollArea*>(m_tabs->currentWidget()))
        scroller->ensureWidgetVisible(&part);
    if (part.isVisible() && (part.focusProxy() || part.focusPolicy() != Qt::NoFocus))
        part.setFocus();
}

void ResultPanel::addCommands(QMenu& menu)
{
    const std::vector<std::tuple<QString, Tab, QWidget*>> parts{
        {tr("Details"), ResultTab, m_page},
        {tr("Channels"), ResultTab, &m_page->channels()},
        {tr("Places"), ResultTab, &m_page->findings()},
        {tr("Tolerances"), TolerancesTab, m_tolerances},
        {tr("Histogram"), ResultTab, &m_page->histogram()},
        {tr("Metadata"), MetadataTab, m_metadata}};
    for (int number = 0; const auto& [title, tab, part] : parts)
        addCommand(menu, title, QKeySequence(QString("Alt+%1").arg(++number)),
                   [this, its = tab, widget = part] { reveal(its, *widget); });
}

void ResultPanel::colourBadge()
{
    const QColor colour = m_colour ? verdictColour(*m_colour) : palette().placeholderText().color();
    if (const QString rule = "color: " + colour.name(); rule != m_badge->styleSheet())
        m_badge->setStyleSheet(rule);
}

void ResultPanel::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        colourBadge();
    QFrame::changeEvent(event);
}

} // namespace deltascope::ui
