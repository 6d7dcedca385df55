#pragma once

#include "ui/session/criteria.h"
#include "ui/session/outcome.h"

#include <QFrame>

class QLabel;
class QMenu;
class QTabWidget;

namespace deltascope::ui {

class FigureCard;
class LinkedLabel;
class ResultPage;
class TolerancePanel;

/// The panel beside the picture: the verdict, what changed and the figures, above tabs for the
/// details, the tolerances and the metadata.
class ResultPanel final : public QFrame {
    Q_OBJECT

public:
    explicit ResultPanel(CriteriaModel& criteria);

    void showOutcome(const Outcome& outcome);
    /// In place of a verdict, while there is none.
    void showWaiting(const QString& headline, const QString& advice);
    void setKind(core::PairKind kind);
    /// For a trace that could not be read as it is.
    void offerReadingOptions();
    void addCommands(QMenu& menu);

    [[nodiscard]] ResultPage& page() { return *m_page; }
    [[nodiscard]] TolerancePanel& tolerances() { return *m_tolerances; }

    [[nodiscard]] QSize sizeHint() const override;

signals:
    /// See linkTarget().
    void placePicked(core::Point place);
    /// The user has asked for a part of the panel.
    void wanted();

protected:
    void changeEvent(QEvent* event) override;

private:
    enum Tab { ResultTab, TolerancesTab, MetadataTab };

    void reveal(Tab tab, QWidget& part);
    void showTolerances(const Outcome& outcome);
    void showMetadata(const core::PairResult& result);
    void releaseHeights();
    void colourBadge();

    std::optional<core::Verdict> m_colour; ///< The verdict whose colour the badge has.
    core::PairKind m_kind = core::PairKind::Image;
    QLabel* m_badge;
    QLabel* m_scope;
    LinkedLabel* m_sentence;
    FigureCard* m_figures;
    QTabWidget* m_tabs;
    ResultPage* m_page;
    TolerancePanel* m_tolerances;
    QLabel* m_metadata;
};

} // namespace deltascope::ui
