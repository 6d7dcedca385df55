#include "ui/viewer/presenter.h"

#include <QPainter>

namespace deltascope::ui {
namespace {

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

std::unique_ptr<Presenter> makeRasterPresenter(Presenter::Hooks hooks, QWidget& parent)
{
    return std::make_unique<RasterPresenter>(std::move(hooks), parent);
}

} // namespace deltascope::ui
