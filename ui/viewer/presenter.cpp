#include "ui/viewer/presenter.h"

#include "core/base/machine.h"

#include <QGuiApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLFunctions>

namespace deltascope::ui {
namespace {

/// Empty without OpenGL.
QString openGlRenderer()
{
    // QOpenGLWidget crashes on these platforms, even where a context can be made.
    if (QStringList{"offscreen", "minimal", "vnc"}.contains(QGuiApplication::platformName()))
        return {};
    QOffscreenSurface surface;
    surface.create();
    QOpenGLContext context;
    if (!context.create() || !context.makeCurrent(&surface))
        return {};
    return reinterpret_cast<const char*>(context.functions()->glGetString(GL_RENDERER));
}

} // namespace

PresenterKind bestPresenter()
{
    // With no graphics device there is no need to load a software driver just to reject it.
    if (!core::hasGraphicsDevice())
        return PresenterKind::Raster;
    const QString renderer = openGlRenderer();
    const auto software = {"llvmpipe", "softpipe", "swrast", "software", "swiftshader"};
    const auto named = [&](const char* name) {
        return renderer.contains(name, Qt::CaseInsensitive);
    };
    return renderer.isEmpty() || std::ranges::any_of(software, named) ? PresenterKind::Raster
                                                                      : PresenterKind::OpenGl;
}

bool openGlAvailable()
{
    return !openGlRenderer().isEmpty();
}

} // namespace deltascope::ui
