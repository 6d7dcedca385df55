#pragma once

#include "core/compare/result.h"

#include <QColor>
#include <QFont>

namespace deltascope::ui {

enum class Theme { Light, Dark };

/// Restyles the whole application. The palette's Dark role is the backdrop of pictures and plots,
/// Mid is for lines, and PlaceholderText for secondary text.
void applyTheme(Theme theme);
[[nodiscard]] Theme currentTheme();

/// The one that the user chose last, or else the one that matches the desktop.
[[nodiscard]] Theme preferredTheme();
void rememberTheme(Theme theme);

/// Readable as text on that theme's panels.
[[nodiscard]] QColor verdictColour(core::Verdict verdict, Theme theme = currentTheme());

/// Fixed width, so that figures do not jitter as they change.
[[nodiscard]] QFont figureFont();

} // namespace deltascope::ui
