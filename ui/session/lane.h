#pragma once

#include <QObject>
#include <QThreadPool>

#include <chrono>
#include <functional>
#include <stop_token>

namespace deltascope::ui {

/// Runs jobs off the GUI thread and brings their replies back to it. Declare a lane after
/// everything that its jobs use: destroying it waits for them and discards their replies.
class Lane final : public QObject {
    Q_OBJECT
public:
    /// What a new job does to the earlier ones.
    enum class Policy {
        Restart,  ///< Drops those that wait, and cancels those that run.
        Coalesce, ///< Drops those that wait. Cancelling too would starve the display in a drag.
        Queue,    ///< Nothing, and all are finished before the lane is gone.
    };

    /// A running job's link to the GUI thread.
    class Job {
    public:
        Job(Lane& lane, std::stop_token stop) : m_lane(lane), m_stop(std::move(stop)) {}
        [[nodiscard]] const std::stop_token& stop() const { return m_stop; }
        /// Runs `action` on the GUI thread, unless the job is cancelled by then.
        void reply(std::function<void()> action) const;

    private:
        Lane& m_lane;
        std::stop_token m_stop;
    };

    explicit Lane(Policy policy, int threads = 1);
    ~Lane() override { finish(); }

    void run(std::function<void(const Job&)> work);
    void cancel();
    /// Blocks until the jobs are done, but no longer than `patience`, and takes their replies now.
    void await(std::chrono::milliseconds patience);
    /// What destroying the lane does.
    void finish();
    /// Whether a reply may still come.
    [[nodiscard]] bool busy() const { return m_finished != m_started; }

signals:
    void busyChanged();
    void failed(const QString& message);       ///< A job threw.
    void deviceFailed(const QString& message); ///< A job threw kernels::CudaError.

private:
    void perform(const std::function<void(const Job&)>& work, const Job& job);

    Policy m_policy;
    std::uint64_t m_started = 0;
    std::uint64_t m_finished = 0;
    std::stop_source m_stop;
    QThreadPool m_pool;
};

} // namespace deltascope::ui
