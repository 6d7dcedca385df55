#include "ui/panels/verdict_panel.h"

#include "core/report/wording.h"
#include "ui/session/criteria.h"
#include "ui/session/text.h"
#include "ui/style/theme.h"
#include "ui/style/widgets.h"

#include <QEvent>
#include <QGridLayout>
#include <QPushButton>

namespace deltascope::ui {
namespace {

QString summaryOf(const core::PairResult& result)
{
    if (result.compared == 0)
        return {};
    QStringList parts{
        QObject::tr("%1 compared").arg(counted(result.compared, core::countedNoun(result)))};
    if (result.excused > 0)
        parts << QObject::tr("%1 excused").arg(counted(result.excused));
    for (const auto& [metric, value] : core::listed(result.metrics))
        parts << toQt(metric->label) + ' ' + toQt(metric->text(value));
    return parts.join(", ");
}

QLabel* tagged(QLabel* label, const char* name)
{
    label->setObjectName(name);
    return label;
}

} // namespace

VerdictPanel::VerdictPanel()
    : m_badge(tagged(makeLabel({}, Look::Heading), "verdict")),
      m_summary(tagged(makeParagraph({}, Look::Secondary), "summary")),
      m_reasons(tagged(makeParagraph(), "reasons")),
      m_notes(tagged(makeParagraph({}, Look::Secondary), "notes")),
      m_unmaskedVerdict(tagged(makeLabel({}, Look::Secondary), "unmaskedVerdict")),
      m_allChannels(tagged(makeLabel({}, Look::Secondary), "allChannels")),
      m_diagnosis(tagged(makeParagraph(), "diagnosis")),
      m_suggestion(tagged(makeParagraph(), "suggestion")), m_figures(new QFrame),
      m_suggestionCard(makeSuggestionCard())
{
    setAccessibleName(tr("Verdict"));
    m_figures->setObjectName("card");
    auto* grid = new QGridLayout(m_figures);
    grid->setVerticalSpacing(1);
    m_differing = addTile(*grid, 0, tr("Differing"), "differing");
    m_maxError = addTile(*grid, 1, tr("Max error"), "maxError");
    m_norm = addTile(*grid, 2, tr("Relative ∞-norm"), "relativeNorm");
    grid->addWidget(m_unmaskedVerdict, 2, 0, 1, 3);
    grid->addWidget(m_allChannels, 4, 0, 1, 3);
    for (QLabel* heading : {m_unmaskedVerdict, m_allChannels})
        heading->setContentsMargins(0, 6, 0, 0);

    auto* headline = new QHBoxLayout;
    headline->setSpacing(12);
    headline->addWidget(m_badge);
    headline->addWidget(m_summary, 1);
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(10, 0, 10, 6);
    layout->addLayout(headline);
    for (QWidget* part : std::initializer_list<QWidget*>{m_reasons, m_figures, m_diagnosis,
                                                         m_suggestionCard, m_notes})
        layout->addWidget(part);
    layout->addStretch();
    setWidget(content);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

VerdictPanel::Tile VerdictPanel::addTile(QGridLayout& grid, int column, const QString& title,
                                         const QString& name)
{
    const Tile tile{makeLabel({}, Look::Figure), makeLabel(), makeLabel()};
    tile.value->setObjectName(name);
    tile.unmasked->setObjectName(name + "Unmasked");
    tile.allChannels->setObjectName(name + "AllChannels");
    tile.value->setAccessibleDescription(title);
    grid.addWidget(makeLabel(title, Look::Secondary), 0, column);
    grid.addWidget(tile.value, 1, column);
    grid.addWidget(tile.unmasked, 3, column);
    grid.addWidget(tile.allChannels, 5, column);
    return tile;
}

QWidget* VerdictPanel::makeSuggestionCard()
{
    auto* card = new QFrame;
    card->setObjectName("card");
    m_suggestion->setFont(figureFont());
    auto* apply = new QPushButton(tr("Apply"));
    apply->setAccessibleName(tr("Apply the suggested tolerance"));
    connect(apply, &QPushButton::clicked, this, [this] {
        if (const std::optional<core::Options> options = m_suggested)
            emit suggestionTaken(*options);
    });
    auto* grid = new QGridLayout(card);
    grid->setVerticalSpacing(1);
    grid->addWidget(makeLabel(tr("Would pass with"), Look::Secondary), 0, 0);
    grid->addWidget(m_suggestion, 1, 0);
    grid->addWidget(apply, 0, 1, 2, 1);
    grid->setColumnStretch(0, 1);
    return card;
}

void VerdictPanel::showOutcome(const Outcome& outcome)
{
    const core::PairResult& result = outcome.result;
    m_verdict = result.verdict;
    m_badge->setText(toQt(core::nameOf(result.verdict)).toUpper());
    colourBadge();
    m_summary->setText(summaryOf(result));
    showText(*m_reasons, toQt(core::joined(result.reasons, "\n")));
    std::vector<std::string> notes = result.notes;
    for (const std::string& change : core::metadataLines(result, 20))
        notes.push_back("Metadata: " + change);
    showText(*m_notes, toQt(core::joined(notes, "\n")));
    showFigures(outcome);
    // While a failing pair is edited live, the last explanation stays until the next is ready, so
    // that the panel does not jump.
    m_suggestionCard->setEnabled(outcome.stage == Outcome::Stage::Complete);
    if (outcome.stage == Outcome::Stage::Complete || result.verdict != core::Verdict::Fail)
        showExplanation(result);
}

void VerdictPanel::showWaiting(const QString& headline, const QString& advice)
{
    showOutcome({});
    m_verdict.reset();
    m_badge->setText(headline);
    colourBadge();
    showText(*m_reasons, advice);
}

void VerdictPanel::showFigures(const Outcome& outcome)
{
    const auto fill = [this](QLabel* Tile::* row, const core::PairResult* source,
                             std::optional<core::Norms> norms) {
        showText(*(m_differing.*row), source ? counted(source->differing) : QString());
        showText(*(m_maxError.*row), norms ? figure(norms->maxError) : QString());
        showText(*(m_norm.*row), norms ? figure(norms->relativeInfNorm) : QString());
    };
    const core::PairResult& result = outcome.result;
    m_figures->setVisible(result.compared > 0);
    fill(&Tile::value, &result, core::Norms{result.maxError, result.relativeInfNorm});
    if (outcome.stage != Outcome::Stage::Complete)
        return;
    fill(&Tile::allChannels, nullptr, result.image().allChannels);
    showText(*m_allChannels, result.image().allChannels ? tr("With all channels") : QString());
    const core::PairResult* unmasked = outcome.unmasked ? &*outcome.unmasked : nullptr;
    fill(&Tile::unmasked, unmasked, unmasked ? result.image().unmasked : std::nullopt);
    showText(*m_unmaskedVerdict,
             unmasked ? tr("Without the mask: %1").arg(toQt(core::nameOf(unmasked->verdict)))
                      : QString());
}

void VerdictPanel::showExplanation(const core::PairResult& result)
{
    showText(*m_diagnosis, result.diagnosis ? toQt(result.diagnosis->sentence) : QString());
    m_suggested = result.suggestion;
    m_suggestionCard->setVisible(m_suggested.has_value());
    // Its mask and boxes are the ones in force already.
    m_suggestion->setText(m_suggested ? toQt(core::shellLine(core::toArguments(
                                            Criteria{*m_suggested, {}}.unmasked().options)))
                                      : QString());
}

void VerdictPanel::colourBadge()
{
    const QColor colour =
        m_verdict ? verdictColour(*m_verdict) : palette().placeholderText().color();
    if (const QString rule = "color: " + colour.name(); rule != m_badge->styleSheet())
        m_badge->setStyleSheet(rule);
}

void VerdictPanel::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        colourBadge();
    QScrollArea::changeEvent(event);
}

} // namespace deltascope::ui
