#pragma once

#include "ui/viewer/presenter.h"

#include <qopengl.h>

struct ImGuiContext;

namespace deltascope::ui {

/// A heads-up display of figures and timings, with a magnifier. It only repeats what the rest of
/// the window shows, since it needs OpenGL. Its GL context must be current in every call.
class ImGuiOverlay {
public:
    explicit ImGuiOverlay(double pixelRatio);
    ~ImGuiOverlay();
    ImGuiOverlay(const ImGuiOverlay&) = delete;
    ImGuiOverlay& operator=(const ImGuiOverlay&) = delete;

    /// `frame` is the texture on show, and `size` the viewport in device pixels.
    void draw(const OverlayFacts& facts, QSize size, GLuint frame);

private:
    void drawMagnifier(QPointF at, QSize size, GLuint frame) const;

    float m_scale;
    ImGuiContext* m_context;
};

} // namespace deltascope::ui
