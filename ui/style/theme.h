#pragma once

#include "core/model/result.h"

#include <QColor>
#include <QFont>

namespace deltascope::ui {

enum class Theme { Light, Dark };

/// Restyles the whole application. The palette's Dark role is the backdrop of pictures and plots,
/// Mid is for lines, and PlaceholderText for secondary text.
void applyTheme(Theme theme);
/// applyTheme() in two steps, for a quick start. Call the first before any widget exists and the
/// second after them all: a style sheet is worked out again each time that a widget gets a parent.
void applyColoursAndFont(Theme theme);
void applyStyleSheet();

[[nodiscard]] Theme currentTheme();

/// The one that the user chose last, or else the one that matches the desktop.
[[nodiscard]] Theme preferredTheme();
void rememberTheme(Theme theme);

/// Readable as text on that theme's panels, and the same as in reports.
[[nodiscard]] QColor verdictColour(core::Verdict verdict, Theme theme = currentTheme());

/// Fixed width, so that figures do not jitter as they change.
[[nodiscard]] QFont figureFont();

} // namespace deltascope::ui
