#pragma once

#include "ui/session/outcome.h"

#include <QFrame>

class QLabel;

namespace deltascope::ui {

/// The headline figures, and below them the same without the mask and with all channels.
class FigureCard final : public QFrame {
    Q_OBJECT

public:
    FigureCard();

    void showOutcome(const Outcome& outcome);

private:
    /// The count that differs, the largest error and the relative infinity norm.
    struct Line {
        QLabel* heading;
        std::array<QLabel*, 3> figures;

        void show(const QString& title, const core::PairResult* counts,
                  std::optional<core::Norms> norms) const;
    };

    Line m_compared{};
    Line m_unmasked{};
    Line m_allChannels{};
    QLabel* m_nonFinite;
    QLabel* m_summary;
};

} // namespace deltascope::ui
