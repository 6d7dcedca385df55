#include "ui/panels/result_page.h"

#include "ui/panels/channel_bars.h"
#include "ui/panels/finding_list.h"
#include "ui/panels/histogram_view.h"
#include "ui/panels/linked_label.h"
#include "ui/panels/option_words.h"
#include "ui/panels/sentences.h"
#include "ui/session/text.h"

#include <QBoxLayout>
#include <QGuiApplication>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>

namespace deltascope::ui {

ResultPage::ResultPage(CriteriaModel& criteria)
    : m_criteria(criteria), m_drag(criteria.newGesture()),
      m_reasons(new LinkedLabel("reasons", Look::Plain)), m_suggestion(makeParagraph()),
      m_suggestionCard(makeSuggestionCard()),
      m_filter(named(new QLineEdit, tr("Filter the signals"))),
      m_channels(named(new ChannelBars, tr("Channels"))),
      m_details(new LinkedLabel("channelDetails", Look::Secondary)), m_histogram(new HistogramView),
      m_placesTitle(makeLabel({}, Look::Section)), m_findings(named(new FindingList, tr("Places"))),
      m_notes(makeParagraph({}, Look::Secondary))
{
    m_notes->setObjectName("notes");
    m_filter->setPlaceholderText(tr("Filter the signals"));
    m_details->setIndent(5);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 8, 10, 8);
    layout->setSpacing(6);
    for (QWidget* part : std::initializer_list<QWidget*>{m_reasons, m_suggestionCard, m_filter,
                                                         m_channels, m_details, m_histogram,
                                                         m_placesTitle, m_findings, m_notes})
        layout->addWidget(part);
    layout->addStretch();

    for (const LinkedLabel* label : {m_reasons, m_details})
        connect(label, &LinkedLabel::placePicked, this, &ResultPage::placePicked);
    connect(m_filter, &QLineEdit::textChanged, m_channels, &ChannelBars::setFilter);
    connect(m_channels, &ChannelBars::picked, this, [this](std::size_t channel) {
        m_details->showSentences(channelDetails(m_outcome, channel));
        emit channelPicked(channel, m_outcome.finiteChannels().at(channel));
    });
    connect(m_channels, &ChannelBars::menuAsked, this, &ResultPage::showChannelMenu);
    connect(m_histogram, &HistogramView::toleranceDragged, this, &ResultPage::allowInShownLayer);
    connect(m_histogram, &HistogramView::dragEnded, this, [this] {
        m_drag = m_criteria.newGesture();
        showOutcome(Outcome(m_outcome));
    });
}

QWidget* ResultPage::makeSuggestionCard()
{
    auto* card = new QFrame;
    card->setObjectName("card");
    m_suggestion->setObjectName("suggestion");
    auto* apply = named(new QPushButton(tr("Apply")), tr("Apply the suggested tolerance"));
    connect(apply, &QPushButton::clicked, this, [this] {
        if (std::optional<core::Options> options = m_suggested) {
            options->maskPixels.reset(); // The criteria keep painting as edits.
            m_criteria.editOptions(tr("Apply the suggestion"), std::move(*options));
        }
    });
    auto* row = new QHBoxLayout(card);
    row->setContentsMargins(10, 4, 5, 4);
    row->addWidget(m_suggestion, 1);
    row->addWidget(apply);
    return card;
}

void ResultPage::showOutcome(const Outcome& outcome)
{
    m_outcome = outcome;
    const core::PairResult& result = outcome.result;
    const bool manySignals = result.kind == core::PairKind::Trace && result.channels.size() > 1;
    m_filter->setVisible(manySignals);
    if (!manySignals && !result.channels.empty())
        m_filter->clear();

    m_channels->showOutcome(outcome);
    m_details->hide();
    showText(*m_notes, withTitles(toQt(core::joined(result.notes, "\n"))));
    showHistogram();
    m_suggestionCard->setEnabled(outcome.stage == Outcome::Stage::Complete);

    // Text that comes and goes above the histogram would move it from under the pointer.
    if (m_histogram->underMouse() && QGuiApplication::mouseButtons() != Qt::NoButton)
        return;
    m_reasons->showSentences(hasFigures(result) ? toQt(core::joined(result.reasons, "\n"))
                                                : QString());
    // While a failing pair is edited live, the costly parts stay until the next are ready, so that
    // the panel does not jump.
    if (outcome.stage == Outcome::Stage::Complete || result.verdict != core::Verdict::Fail)
        showSuggestion();
    if (outcome.stage != Outcome::Stage::Figures) {
        m_findings->setFindings(outcome.findings);
        showText(*m_placesTitle,
                 outcome.findings.empty() ? QString() : tr("Places (N: next, P: previous)"));
    }
}

void ResultPage::showSuggestion()
{
    m_suggested = m_outcome.result.suggestion;
    m_suggestionCard->setVisible(m_suggested.has_value());
    if (!m_suggested)
        return;
    const std::vector<core::Setting> inForce = core::settingsOf(m_outcome.result.options);
    QStringList changes;
    for (const core::Setting& setting : core::settingsOf(*m_suggested)) {
        if (std::ranges::none_of(inForce, [&](const core::Setting& old) {
                return old.name == setting.name && old.value == setting.value;
            }))
            changes << "“" + settingInWords(setting) + "”";
    }
    m_suggestion->setText(tr("Would pass with %1").arg(changes.join(tr(" and "))));
}

void ResultPage::setShownLayer(std::size_t page, std::size_t layer)
{
    if (std::exchange(m_layer, {page, layer}) != std::pair(page, layer))
        showHistogram();
}

std::vector<std::size_t> ResultPage::shownLayer() const
{
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < m_outcome.facts.size(); ++i) {
        if (const core::ChannelResult& channel = m_outcome.result.channels[i];
            std::pair(channel.page, channel.layer) == m_layer)
            indices.push_back(i);
    }
    return indices;
}

void ResultPage::showHistogram()
{
    const core::LayerSurvey* survey = m_outcome.surveyed(m_layer.first, m_layer.second);
    const std::vector<std::size_t> channels = survey ? shownLayer() : std::vector<std::size_t>();
    if (channels.empty()) {
        m_histogram->setErrors(nullptr, {});
        return;
    }
    const std::size_t strictest = std::ranges::min(
        channels, {}, [this](std::size_t i) { return m_outcome.facts[i].allowed; });
    m_histogram->setErrors(&survey->errors, m_outcome.facts[strictest]);
}

/// Other layers have other units, so where there are any the tolerance is for this one's channels.
void ResultPage::allowInShownLayer(double error)
{
    const core::OptionSpec& spec = *core::optionNamed("abs");
    const std::vector<std::string> values(error > 0 ? 1 : 0, core::toText(core::Amount{error}));
    const std::vector<std::size_t> channels = shownLayer();
    core::Options options = m_criteria.options();
    const auto inOtherLayer = [this](const core::ChannelResult& channel) {
        return channel.layer != m_layer.second;
    };
    if (std::ranges::none_of(m_outcome.result.channels, inOtherLayer)) {
        options = withValues(options, spec, values);
    } else {
        for (const std::size_t i : channels)
            options = withValues(options, spec, values, m_outcome.result.channels[i].name);
    }
    m_criteria.editOptions(tr("Drag the tolerance"), std::move(options), m_drag);
}

void ResultPage::showChannelMenu(std::size_t channel, QPoint onScreen)
{
    const std::string name = m_outcome.result.channels.at(channel).name;
    const QString caption = plainCaption(toQt(name));
    const auto judge = [this](const std::vector<std::string>& names) {
        m_criteria.edit(tr("Choose the channels"), m_criteria.current().withChannels(names));
    };
    auto* menu = named(new QMenu(this), tr("Channel menu"));
    menu->setAttribute(Qt::WA_DeleteOnClose);
    addCommand(*menu, tr("Give %1 its own tolerance…").arg(caption), {},
               [this, name] { emit ownToleranceAsked(toQt(name)); });
    addCommand(*menu, tr("Compare only %1").arg(caption), {}, [=] { judge({name}); });
    if (!m_criteria.options().channels.empty())
        addCommand(*menu, tr("Compare all again"), {}, [=] { judge({}); });
    menu->popup(onScreen);
}

} // namespace deltascope::ui
