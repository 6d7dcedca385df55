#pragma once

#include <QDialog>

class QMenuBar;

namespace deltascope::ui {

/// Every key in the menus as they stand, and then the gestures that no menu can show.
class ShortcutSheet final : public QDialog {
    Q_OBJECT
public:
    using Gestures = std::vector<std::pair<QString, QString>>; ///< What to do, and what it does.

    ShortcutSheet(const QMenuBar& menus, const Gestures& gestures, QWidget& parent);
};

} // namespace deltascope::ui
