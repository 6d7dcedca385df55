#pragma once

#include "ui/session/controller.h"

#include <QScrollArea>

class QGridLayout;
class QLabel;

namespace deltascope::ui {

/// The verdict, why, the headline figures, the diagnosis and the suggested tolerance.
class VerdictPanel final : public QScrollArea {
    Q_OBJECT
public:
    VerdictPanel();

    void showOutcome(const Outcome& outcome);
    /// In place of a verdict, while there is none.
    void showWaiting(const QString& headline, const QString& advice);

signals:
    void suggestionTaken(const core::Options& options);

protected:
    void changeEvent(QEvent* event) override;

private:
    /// A headline figure, and below it the same without the mask and with all channels.
    struct Tile {
        QLabel* value;
        QLabel* unmasked;
        QLabel* allChannels;
    };

    Tile addTile(QGridLayout& grid, int column, const QString& title, const QString& name);
    QWidget* makeSuggestionCard();
    void showFigures(const Outcome& outcome);
    void showExplanation(const core::PairResult& result);
    void colourBadge();

    std::optional<core::Verdict> m_verdict;
    std::optional<core::Options> m_suggested;
    QLabel* m_badge;
    QLabel* m_summary;
    QLabel* m_reasons;
    QLabel* m_notes;
    QLabel* m_unmaskedVerdict;
    QLabel* m_allChannels;
    QLabel* m_diagnosis;
    QLabel* m_suggestion;
    QWidget* m_figures;
    QWidget* m_suggestionCard;
    Tile m_differing{};
    Tile m_maxError{};
    Tile m_norm{};
};

} // namespace deltascope::ui
