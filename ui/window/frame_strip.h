#pragma once

#include "ui/plots/frame_plot.h"
#include "ui/window/workspace.h"

#include <QFrame>
#include <QTimer>

class QComboBox;
class QMenu;

namespace deltascope::ui {

class ImageScreen;

/// Plots a figure by frame, steps through the frames and plays them. They are the pages of an
/// animation, or else the pairs of a suite that are numbered like the one on show. With neither, it
/// hides.
class FrameStrip final : public QFrame {
    Q_OBJECT
public:
    /// Its commands go into `menu`.
    FrameStrip(Workspace& workspace, ImageScreen& screen, QMenu& menu);

signals:
    void itemPicked(SuiteReview::Item item, std::optional<SuiteReview::Item> following);

private:
    [[nodiscard]] const core::Figure& figure() const;
    [[nodiscard]] bool showsAnimation() const;
    void refresh();
    void plotPages();
    void plotSuite(SuiteReview::Item shown);
    void goTo(int frame);
    void step(int by);
    void advance();

    Workspace& m_workspace;
    ImageScreen& m_screen;
    std::vector<SuiteReview::Item> m_items; ///< Empty unless the frames are pairs of a suite.
    QComboBox* m_figures;
    FramePlot* m_plot;
    QList<QAction*> m_commands;
    QAction* m_play;
    QTimer m_playback;
    QTimer m_refreshDelay; ///< Results may come by the thousand.
};

} // namespace deltascope::ui
