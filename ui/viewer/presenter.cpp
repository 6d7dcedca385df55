#include "ui/viewer/presenter.h"

#include "core/base/machine.h"

#include <QGuiApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <QPainter>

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

class RasterPresenter final : public QWidget, public Presenter {
public:
    RasterPresenter(Hooks hooks, QWidget& parent) : QWidget(&parent), m_hooks(std::move(hooks))
    {
        setAttribute(Qt::WA_OpaquePaintEvent);
    }

    QWidget& widget() override { return *this; }
    [[nodiscard]] PresenterKind kind() const override { return PresenterKind::Raster; }
    bool takesDeviceFrames() override { return false; }

    void present(const Frame& frame) override
    {
        m_frame = frame;
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        const QImage image = m_frame.image();
        const QRectF covered({}, QSizeF(image.size()) / devicePixelRatioF());
        if (!covered.contains(rect()))
            painter.fillRect(rect(), palette().dark());
        painter.drawImage(covered, image);
        m_hooks.annotate(painter);
    }

private:
    Hooks m_hooks;
    Frame m_frame;
};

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

std::unique_ptr<Presenter> makeRasterPresenter(Presenter::Hooks hooks, QWidget& parent)
{
    return std::make_unique<RasterPresenter>(std::move(hooks), parent);
}

} // namespace deltascope::ui
