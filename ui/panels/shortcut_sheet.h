#pragma once

#include <QDialog>

class QMenuBar;

namespace deltascope::ui {

using Gestures = std::vector<std::pair<QString, QString>>; ///< What to do, and what it does.

/// Every key in the menus as they stand, and then the gestures that no menu can show.
void showShortcutSheet(const QMenuBar& menus, const Gestures& gestures, QWidget& parent);

} // namespace deltascope::ui
