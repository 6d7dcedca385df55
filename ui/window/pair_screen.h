#pragma once

#include "ui/panels/shortcut_sheet.h"
#include "ui/session/controller.h"
#include "ui/session/pair_loader.h"

#include <QMenu>

class QToolBar;

namespace deltascope::ui {

/// The middle of the window while one kind of pair is open.
class PairScreen : public QWidget {
    Q_OBJECT
public:
    [[nodiscard]] virtual Controller& controller() = 0;

    /// A pair of another kind, or none, empties the page.
    virtual void setPair(const OpenPair& pair) = 0;

    virtual void goToFinding(const Finding& finding) = 0;
    /// To the largest error of the channel with this index in the result.
    virtual void goToChannel(std::size_t index, const core::ChannelResult& channel) = 0;
    /// A place that a sentence names. See linkTarget().
    virtual void goToPlace(core::Point place) = 0;

    /// The view as it stands, for saving or copying.
    [[nodiscard]] virtual QImage snapshot() = 0;
    /// For the status bar: the zoom, and what computes and draws.
    [[nodiscard]] virtual QString status() = 0;
    [[nodiscard]] virtual Gestures gestures() const = 0;
    /// For the menu bar, while this page is on show.
    [[nodiscard]] const QList<QMenu*>& menus() const { return m_menus; }

    /// For the whole width of the window, while this page is on show. May be null.
    [[nodiscard]] virtual QToolBar* toolBar() { return nullptr; }
    [[nodiscard]] virtual bool needsToolBar() const { return false; }

signals:
    void statusChanged();
    void findingStepped(int by);
    void layerShown(std::size_t page, std::size_t layer);

protected:
    QMenu& addMenu(const QString& title) { return *m_menus.emplace_back(new QMenu(title, this)); }
    /// For a destructor: the widgets refer to members, which would otherwise go first.
    void deleteWidgets() { qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly)); }

private:
    QList<QMenu*> m_menus;
};

} // namespace deltascope::ui
