#pragma once

#include "ui/window/main_window.h"

namespace deltascope::gui {

struct Arguments {
    ui::WindowOptions window;
    std::optional<ui::PresenterKind> presenter; ///< Nothing for the best one.
    QString screenshot;
    std::optional<QSize> size;
    QString answer; ///< To --help or --version; if there is one, no window is wanted.
};

/// Needs no display. Throws core::Error.
[[nodiscard]] Arguments parseArguments(const QStringList& words);

} // namespace deltascope::gui
