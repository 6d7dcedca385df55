#include "ui/session/backend_choice.h"

#include "ui/session/text.h"

namespace deltascope::ui {

BackendChoice::BackendChoice(core::Backend wish, bool acceleratedDisplay,
                             kernels::DeviceInfo (*probe)())
{
    if (wish == core::Backend::Cpu || (wish == core::Backend::Auto && !acceleratedDisplay)) {
        m_detail = wish == core::Backend::Cpu ? tr("The CPU was asked for.")
                                              : tr("The display has no hardware OpenGL.");
        return;
    }
    connect(&m_lane, &Lane::busyChanged, this, &BackendChoice::startingChanged);
    connect(&m_lane, &Lane::deviceFailed, this, [this](const QString& cause) {
        m_detail = tr("No CUDA: %1.").arg(cause);
        emit changed();
    });
    m_lane.run([this, probe](const Lane::Job& job) {
        job.reply([this, name = toQt(probe().name)] {
            m_current = kernels::Memory::Device;
            m_detail = name;
            emit changed();
        });
    });
}

void BackendChoice::fallBack(const QString& cause)
{
    m_lane.cancel();
    m_current = kernels::Memory::Host;
    m_detail = cause;
    emit notice(tr("%1. The CPU has taken over, with the same results.").arg(cause));
    emit changed();
}

} // namespace deltascope::ui
