#pragma once

class QWidget;

namespace deltascope::ui {

/// Opens the manual, which is built into the program, in a window of its own.
void showManual(QWidget& parent);

} // namespace deltascope::ui
