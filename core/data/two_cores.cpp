#include "core/data/two_cores.h"

#include "core/data/parallel.h"

#include <sched.h>

#include <thread>

namespace deltascope::core {

namespace {

/// Moves this thread to another of its cores, and leaves it free to move again.
void leaveCore(int core)
{
    cpu_set_t allowed;
    if (core < 0 || sched_getcpu() != core || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t others = allowed;
    CPU_CLR(core, &others);
    if (sched_setaffinity(0, sizeof others, &others) == 0)
        sched_setaffinity(0, sizeof allowed, &allowed);
}

} // namespace

// In a virtual machine Linux often queues a new thread behind its creator although a core is idle,
// and takes milliseconds to correct that. So the caller lets the worker run, which then moves away.
void onTwoCores(const std::function<void(Index)>& work)
{
    const std::thread::id caller = std::this_thread::get_id();
    const int core = sched_getcpu();
    parallelFor(2, [&](Index task) {
        if (std::this_thread::get_id() == caller)
            std::this_thread::yield();
        else
            leaveCore(core);
        work(task);
    });
}

} // namespace deltascope::core
