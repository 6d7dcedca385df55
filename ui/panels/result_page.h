#pragma once

#include "ui/session/criteria.h"
#include "ui/session/outcome.h"

#include <QWidget>

class QLabel;
class QLineEdit;

namespace deltascope::ui {

class ChannelBars;

class FindingList;
class HistogramView;
class LinkedLabel;

/// The result panel's first tab: reasons, channels, histogram and places, one below the other.
class ResultPage final : public QWidget {
    Q_OBJECT

public:
    explicit ResultPage(CriteriaModel& criteria);

    void showOutcome(const Outcome& outcome);
    /// The histogram is of the layer on show.
    void setShownLayer(std::size_t page, std::size_t layer);

    [[nodiscard]] ChannelBars& channels() { return *m_channels; }
    [[nodiscard]] FindingList& findings() { return *m_findings; }
    [[nodiscard]] HistogramView& histogram() { return *m_histogram; }

signals:
    void placePicked(core::Point place);
    /// With its finite figures.
    void channelPicked(std::size_t index, const core::ChannelResult& channel);
    void ownToleranceAsked(const QString& channel);

private:
    QWidget* makeSuggestionCard();
    void showSuggestion();
    void showHistogram();
    void showChannelMenu(std::size_t channel, QPoint onScreen);
    void allowInShownLayer(double error);
    /// The indices of its channels.
    [[nodiscard]] std::vector<std::size_t> shownLayer() const;

    CriteriaModel& m_criteria;
    CriteriaModel::Gesture m_drag;
    Outcome m_outcome;
    std::pair<std::size_t, std::size_t> m_layer;
    std::optional<core::Options> m_suggested;
    LinkedLabel* m_reasons;

    QLabel* m_suggestion;
    QWidget* m_suggestionCard;
    QLineEdit* m_filter;
    ChannelBars* m_channels;
    LinkedLabel* m_details;
    HistogramView* m_histogram;
    QLabel* m_placesTitle;
    FindingList* m_findings;
    QLabel* m_notes;
};

} // namespace deltascope::ui
