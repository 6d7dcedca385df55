#pragma once

#include "core/suite/discovery.h"

#include <QFrame>

class QLabel;
class QPushButton;

namespace deltascope::ui {

/// Above a pair: what its test framework, or Git, knows of it. Hidden where that is nothing.
class OriginBar final : public QFrame {
    Q_OBJECT
public:
    OriginBar();

    void showPair(const core::PairResult& row, const core::Origin& origin);

signals:
    // For the boxes in which the retries differ.
    void boxPicked(core::Rect box);
    void ignoreAsked(const std::vector<core::Rect>& boxes);

private:
    QLabel* m_text;
    QPushButton* m_show;
    QPushButton* m_ignore;
    std::vector<core::Rect> m_boxes;
    std::size_t m_shown = 0; ///< How often a box has been picked.
};

} // namespace deltascope::ui
