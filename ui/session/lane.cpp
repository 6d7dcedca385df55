#include "ui/session/lane.h"

#include "core/base/error.h"
#include "deltascope/kernels/context.h"
#include "ui/session/text.h"

#include <QCoreApplication>

namespace deltascope::ui {

void Lane::Job::reply(std::function<void()> action) const
{
    QMetaObject::invokeMethod(
        &m_lane,
        [stop = m_stop, action = std::move(action)] {
            if (!stop.stop_requested())
                action();
        },
        Qt::QueuedConnection);
}

Lane::Lane(Policy policy, int threads) : m_policy(policy)
{
    m_pool.setMaxThreadCount(threads);
    m_pool.setExpiryTimeout(-1);
}

void Lane::finish()
{
    if (m_policy != Policy::Queue) {
        m_pool.clear();
        m_stop.request_stop();
    }
    m_pool.waitForDone();
}

void Lane::await(std::chrono::milliseconds patience)
{
    m_pool.waitForDone(static_cast<int>(patience.count()));
    QCoreApplication::sendPostedEvents(this, QEvent::MetaCall);
}

void Lane::run(std::function<void(const Job&)> work)
{
    if (m_policy != Policy::Queue)
        m_pool.clear();
    if (m_policy == Policy::Restart)
        std::exchange(m_stop, {}).request_stop();
    m_pool.start(
        [this, work = std::move(work), job = Job(*this, m_stop.get_token()), number = ++m_started] {
            perform(work, job);
            job.reply([this, number] {
                m_finished = number;
                emit busyChanged();
            });
        });
    emit busyChanged();
}

void Lane::cancel()
{
    m_pool.clear();
    std::exchange(m_stop, {}).request_stop();
    m_finished = m_started;
    emit busyChanged();
}

void Lane::perform(const std::function<void(const Job&)>& work, const Job& job)
{
    try {
        work(job);
    } catch (const core::Cancelled&) {
        return;
    } catch (const kernels::CudaError& error) {
        job.reply([this, message = toQt(error.what())] { emit deviceFailed(message); });
    } catch (const std::bad_alloc&) {
        job.reply([this] {
            emit failed(tr("There is not enough memory. Close other programs and try again."));
        });
    } catch (const std::exception& error) {
        job.reply([this, message = toQt(error.what())] { emit failed(message); });
    }
}

} // namespace deltascope::ui
