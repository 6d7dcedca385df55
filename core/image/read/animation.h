#pragma once

#include "core/image/read/decoding.h"

namespace deltascope::core {

struct FramePlacement {
    enum class Disposal { Keep, Clear, Restore };

    Point at;
    bool blend = false; ///< Drawn over the canvas by its alpha, rather than replacing it.
    Disposal disposal = Disposal::Keep;
};

/// Plays the partial RGBA frames of a GIF, APNG or WebP file into whole pictures, so that two
/// encodings of one animation are equal.
template <class T>
class Animation {
public:
    /// Throws DecodeError.
    explicit Animation(Size size);

    /// Throws DecodeError unless a frame fits the canvas. Call it before allocating for the frame.
    void check(Rect frame) const;

    /// Draws the frame, and returns the whole picture as a viewer then shows it.
    [[nodiscard]] Page play(kernels::HostView<const T> frame, FramePlacement placement);

private:
    DecodeBudget m_budget;
    kernels::HostBuffer<T> m_canvas;
};

} // namespace deltascope::core
