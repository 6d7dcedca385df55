#pragma once

#include "core/model/backend.h"
#include "ui/session/lane.h"

namespace deltascope::ui {

/// Says where the window computes. That is the CPU until CUDA has started in the background, and
/// again after CUDA has failed.
class BackendChoice final : public QObject {
    Q_OBJECT
public:
    /// With core::Backend::Auto, CUDA is used only if `acceleratedDisplay`: otherwise every frame
    /// would have to come back from the device.
    BackendChoice(core::Backend wish, bool acceleratedDisplay,
                  kernels::DeviceInfo (*probe)() = kernels::probeDevice);

    [[nodiscard]] kernels::Memory current() const { return m_current; }
    [[nodiscard]] bool starting() const { return m_lane.busy(); }
    /// The device's name, or why none is used.
    [[nodiscard]] const QString& detail() const { return m_detail; }

    void fallBack(const QString& cause);

signals:
    void changed();
    void startingChanged();
    void notice(const QString& message);

private:
    kernels::Memory m_current = kernels::Memory::Host;
    QString m_detail;
    Lane m_lane{Lane::Policy::Restart};
};

} // namespace deltascope::ui
