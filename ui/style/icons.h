#pragma once

#include <QIcon>

namespace deltascope::ui {

enum class Glyph {
    Open,
    Export,
    Swap,
    Close,
    Pan,
    IgnoreBox,
    RegionOfInterest,
    Brush,
    Eraser,
    Invert,
    Fit,
    ActualSize,
    Previous,
    Next,
    Play,
    Pause,
    StepBack,
    StepOn,
};

/// Drawn on demand, so it is sharp at any scale and follows the theme.
[[nodiscard]] QIcon icon(Glyph glyph);

/// The application's own: a delta in a lens.
[[nodiscard]] QImage logo(int size);

} // namespace deltascope::ui
