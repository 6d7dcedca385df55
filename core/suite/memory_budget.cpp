#include "core/suite/memory_budget.h"

#include "core/image/read/png/chunks.h"
#include "core/model/git.h"

#include <fstream>

namespace deltascope::core {

namespace {

Index needOf(const std::filesystem::path& file, PairKind kind)
{
    std::error_code absent;
    const auto bytes = static_cast<Index>(file_size(file, absent));
    if (absent || kind == PairKind::FileBytes)
        return 0;
    if (kind == PairKind::Trace)
        return 6 * bytes;
    constexpr std::size_t headerEnd = 25;
    std::string start(headerEnd, '\0');
    if (std::ifstream(file, std::ios::binary).read(start.data(), headerEnd) &&
        start.starts_with(png::signature)) {
        const Bytes header = asBytes(start);
        const auto pixels = static_cast<Index>(std::min<std::uint64_t>(
            bigEndian(header, 16, 4) * bigEndian(header, 20, 4), maxPagePixels));
        // Four channels, and half of the two bytes a pixel that explaining a failure takes.
        return 2 * bytes + pixels * (header.back() == 16 ? 9 : 5);
    }
    // Other headers are known only to their decoders. This allows for JPEG's usual ratio.
    return 24 * bytes;
}

} // namespace

Index memoryNeedOf(const Entry& entry)
{
    // A file in Git is taken to be as large as it is now.
    const std::filesystem::path& reference =
        gitFileOf(entry.reference) ? entry.test : entry.reference;
    Index need = needOf(reference, entry.kind) + needOf(entry.test, entry.kind);
    for (const std::filesystem::path& accepted : entry.options.alsoAccept)
        need += 2 * needOf(accepted, entry.kind);
    return need;
}

MemoryBudget::Share::Share(MemoryBudget& budget, Index bytes)
    : m_budget(budget), m_bytes(std::min(bytes, budget.m_total))
{
    const std::scoped_lock turn(budget.m_queue);
    std::unique_lock lock(budget.m_mutex);
    budget.m_freed.wait(lock, [&] { return budget.m_free >= m_bytes; });
    budget.m_free -= m_bytes;
}

MemoryBudget::Share::~Share()
{
    const std::scoped_lock lock(m_budget.m_mutex);
    m_budget.m_free += m_bytes;
    m_budget.m_freed.notify_one();
}

} // namespace deltascope::core
