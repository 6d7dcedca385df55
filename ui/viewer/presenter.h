#pragma once

#include "ui/session/frame.h"

#include <QWidget>

#include <functional>

namespace deltascope::ui {

enum class PresenterKind { Raster, OpenGl };

/// What the Dear ImGui overlay shows.
struct OverlayFacts {
    QString verdict;
    QColor verdictColour;
    std::vector<std::pair<QString, QString>> rows;
    std::optional<QPointF> magnified; ///< In the widget.
};

/// Puts finished frames on the screen. It takes no input.
class Presenter {
public:
    struct Hooks {
        std::function<void(QPainter&)> annotate;              ///< Draws on top of each frame.
        std::function<std::optional<OverlayFacts>()> overlay; ///< Nothing hides the overlay.
        std::function<void()> pathChanged; ///< takesDeviceFrames() has a new answer.
    };

    virtual ~Presenter() = default;

    [[nodiscard]] virtual QWidget& widget() = 0;
    [[nodiscard]] virtual PresenterKind kind() const = 0;
    /// Whether CUDA-GL interop works, as far as is known. Ask only once CUDA has started.
    [[nodiscard]] virtual bool takesDeviceFrames() = 0;
    virtual void present(const Frame& frame) = 0;
};

/// OpenGL only on real hardware: through a software rasteriser a frame takes fifty times as long as
/// in a plain widget.
[[nodiscard]] PresenterKind bestPresenter();

/// Whether the platform can make an OpenGL context at all.
[[nodiscard]] bool openGlAvailable();

[[nodiscard]] std::unique_ptr<Presenter> makeRasterPresenter(Presenter::Hooks hooks,
                                                             QWidget& parent);
[[nodiscard]] std::unique_ptr<Presenter> makeGlPresenter(Presenter::Hooks hooks, QWidget& parent);

} // namespace deltascope::ui
