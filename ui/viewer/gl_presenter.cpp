#include "ui/viewer/presenter.h"

#include "ui/viewer/cuda_texture.h"
#include "ui/viewer/imgui_overlay.h"

#include <QOpenGLFunctions>
#include <QOpenGLPaintDevice>
#include <QOpenGLTexture>
#include <QOpenGLTextureBlitter>
#include <QOpenGLWidget>
#include <QPainter>
#include <QTimer>

namespace deltascope::ui {
namespace {

/// Everything that lives in the GL context, in the order in which it may be freed.
struct GlResources {
    QOpenGLTextureBlitter blitter;
    std::optional<QOpenGLTexture> texture;
#if DELTASCOPE_HAS_CUDA
    std::optional<CudaTexture> shared;
#endif
#if DELTASCOPE_HAS_IMGUI
    std::optional<ImGuiOverlay> overlay;
#endif

    void resize(kernels::Size size)
    {
        if (texture && kernels::Size{texture->width(), texture->height()} == size)
            return;
#if DELTASCOPE_HAS_CUDA
        shared.reset();
#endif
        texture.emplace(QOpenGLTexture::Target2D);
        texture->setFormat(QOpenGLTexture::RGBA8_UNorm);
        texture->setSize(static_cast<int>(size.width), static_cast<int>(size.height));
        texture->setMinMagFilters(QOpenGLTexture::Nearest, QOpenGLTexture::Nearest);
        texture->setWrapMode(QOpenGLTexture::ClampToEdge);
        // Frames hold blue in the first byte.
        texture->setSwizzleMask(QOpenGLTexture::BlueValue, QOpenGLTexture::GreenValue,
                                QOpenGLTexture::RedValue, QOpenGLTexture::OneValue);
        texture->allocateStorage(QOpenGLTexture::RGBA, QOpenGLTexture::UInt8);
    }

    void upload(const Frame& frame)
    {
        resize(frame.order.size);
        if (frame.host)
            texture->setData(QOpenGLTexture::RGBA, QOpenGLTexture::UInt8, frame.host->view().data);
#if DELTASCOPE_HAS_CUDA
        if (frame.device) {
            if (!shared)
                shared.emplace(texture->textureId());
            shared->fill(frame.device->view());
        }
#endif
    }
};

class GlPresenter final : public QOpenGLWidget, public Presenter {
public:
    GlPresenter(Hooks hooks, QWidget& parent) : QOpenGLWidget(&parent), m_hooks(std::move(hooks)) {}

    ~GlPresenter() override
    {
        disconnect(m_contextLoss);
        release();
    }

    QWidget& widget() override { return *this; }
    [[nodiscard]] PresenterKind kind() const override { return PresenterKind::OpenGl; }

    bool takesDeviceFrames() override
    {
#if DELTASCOPE_HAS_CUDA
        if (!m_interop && isValid()) {
            makeCurrent();
            m_interop = CudaTexture::possible();
            doneCurrent();
        }
#endif
        return m_interop.value_or(false);
    }

    void present(const Frame& frame) override
    {
        m_frame = frame;
        m_uploaded = false;
        update();
    }

protected:
    void initializeGL() override
    {
        m_resources = std::make_unique<GlResources>();
        m_resources->blitter.create();
        m_uploaded = false;
        m_contextLoss =
            connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, [this] { release(); });
        announcePath();
    }

    void paintGL() override
    {
        drawFrame();
        annotate();
#if DELTASCOPE_HAS_IMGUI
        if (const auto facts = m_hooks.overlay(); facts && m_resources->texture) {
            if (!m_resources->overlay)
                m_resources->overlay.emplace(devicePixelRatioF());
            m_resources->overlay->draw(*facts, size() * devicePixelRatioF(),
                                       m_resources->texture->textureId());
        }
#endif
    }

private:
    void drawFrame()
    {
        // At a scale of 1.5 Qt's own viewport is a pixel short.
        const QRect viewport({}, size() * devicePixelRatioF());
        const QColor background = palette().dark().color();
        QOpenGLFunctions& gl = *context()->functions();
        gl.glViewport(0, 0, viewport.width(), viewport.height());
        gl.glDisable(GL_BLEND);
        gl.glClearColor(background.redF(), background.greenF(), background.blueF(), 1);
        gl.glClear(GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        if (m_frame.empty() || !upload())
            return;

        QOpenGLTextureBlitter& blitter = m_resources->blitter;
        const QOpenGLTexture& texture = *m_resources->texture;
        blitter.bind();
        blitter.blit(texture.textureId(),
                     QOpenGLTextureBlitter::targetTransform(
                         QRectF(0, 0, texture.width(), texture.height()), viewport),
                     QOpenGLTextureBlitter::OriginTopLeft);
        blitter.release();
    }

    /// Not with a painter on the widget, which QWidget::grab() would redirect.
    void annotate()
    {
        QOpenGLPaintDevice device(size() * devicePixelRatioF());
        device.setDevicePixelRatio(devicePixelRatioF());
        device.setDotsPerMeterX(logicalDpiX() / 0.0254);
        device.setDotsPerMeterY(logicalDpiY() / 0.0254);
        QPainter painter(&device);
        painter.setFont(font());
        m_hooks.annotate(painter);
    }

    bool upload()
    {
        try {
            if (!std::exchange(m_uploaded, true))
                m_resources->upload(m_frame);
            return true;
        } catch (const kernels::CudaError& error) {
            qWarning("%s. Frames now go through host memory.", error.what());
            m_frame = {};
            m_interop = false;
            announcePath();
            return false;
        }
    }

    /// Deferred: the listener calls takesDeviceFrames(), which switches the GL context and so must
    /// not run during a paint.
    void announcePath() { QTimer::singleShot(0, this, m_hooks.pathChanged); }

    void release()
    {
        makeCurrent();
        m_resources.reset();
        doneCurrent();
    }

    Hooks m_hooks;
    Frame m_frame;
    bool m_uploaded = false;
    std::optional<bool> m_interop;
    std::unique_ptr<GlResources> m_resources;
    QMetaObject::Connection m_contextLoss;
};

} // namespace

std::unique_ptr<Presenter> makeGlPresenter(Presenter::Hooks hooks, QWidget& parent)
{
    return std::make_unique<GlPresenter>(std::move(hooks), parent);
}

} // namespace deltascope::ui
