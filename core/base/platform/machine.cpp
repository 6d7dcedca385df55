#include "core/base/machine.h"

#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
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

std::optional<Index> groupMemoryLimit(const std::filesystem::path& root)
{
    std::optional<Index> limit;
    std::ifstream groups(root / "proc/self/cgroup");
    // Each line is "number:controllers:group". Version 2 of cgroups names no controllers.
    for (std::string number, controllers, group; std::getline(groups, number, ':') &&
                                                 std::getline(groups, controllers, ':') &&
                                                 std::getline(groups, group);) {
        if (!controllers.empty() && controllers != "memory")
            continue;
        const char* name = controllers.empty() ? "memory.max" : "memory.limit_in_bytes";
        // Slurm and systemd limit a group below the root, and a container its root.
        for (std::filesystem::path place = group;; place = place.parent_path()) {
            if (Index bytes = 0; std::ifstream(root / "sys/fs/cgroup" / controllers /
                                               place.relative_path() / name) >>
                                 bytes)
                limit = std::min(limit.value_or(bytes), bytes);
            if (!place.has_relative_path())
                break;
        }
    }
    return limit;
}

Index usableMemory()
{
    std::uint64_t limit = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    limit = std::min<std::uint64_t>(limit, groupMemoryLimit("/").value_or(limit));
    if (rlimit space{}; getrlimit(RLIMIT_AS, &space) == 0)
        limit = std::min<std::uint64_t>(limit, space.rlim_cur);
    return static_cast<Index>(limit);
}

void startHeapOnHugePage()
{
    constexpr int hugePage = 2 << 20;
    mallopt(M_MMAP_THRESHOLD, 4 * hugePage);
    mallopt(M_TRIM_THRESHOLD, 8 * hugePage);
    // The heap grows by a block that spans a whole huge page, and the block then shrinks to the
    // gap before that page. The gap is never touched, and so costs nothing.
    auto* block = static_cast<char*>(std::malloc(3 * std::size_t{hugePage}));
    const std::size_t length = hugePage - reinterpret_cast<std::uintptr_t>(block) % hugePage;
    madvise(block + length, hugePage, MADV_HUGEPAGE);
    [[gnu::used]] static const auto* const gap = std::realloc(block, length);
}

bool hasGraphicsDevice()
{
    return std::ranges::any_of(std::array{"/dev/dri", "/dev/nvidiactl", "/dev/dxg"},
                               [](const char* path) { return ::access(path, F_OK) == 0; });
}

} // namespace deltascope::core
