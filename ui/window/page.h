#pragma once

#include "ui/panels/shortcut_sheet.h"
#include "ui/session/outcome.h"

#include <QWidget>

class QMenu;

namespace deltascope::ui {

/// The middle of the window while one kind of pair is open.
class Page : public QWidget {
    Q_OBJECT
public:
    [[nodiscard]] virtual const Outcome& outcome() const = 0;
    [[nodiscard]] virtual bool comparing() const = 0;
    [[nodiscard]] virtual bool drawing() const = 0;
    virtual void cancel() = 0;

    /// By their place in the outcome's result.
    virtual void goToRegion(std::size_t region) = 0;
    virtual void goToChannel(std::size_t channel) = 0;

    /// The view as it stands, for saving or copying.
    [[nodiscard]] virtual QImage snapshot() = 0;
    /// For the status bar: the zoom, and what computes and draws.
    [[nodiscard]] virtual QString status() const = 0;
    /// For the menu bar, while this page is on show.
    [[nodiscard]] virtual QList<QMenu*> menus() const = 0;
    [[nodiscard]] virtual ShortcutSheet::Gestures gestures() const = 0;

signals:
    void outcomeChanged();
    void statusChanged(); ///< Also when comparing() or drawing() has.
    void regionStepped(int by);
    void failed(const QString& message);
};

} // namespace deltascope::ui
