#pragma once

#include "core/base/geometry.h"

#include <filesystem>
#include <functional>
#include <optional>
#include <span>

namespace deltascope::core {

/// Calls `work` for 0 to count - 1 on the caller's oneTBB arena, and rethrows what it throws.
void parallelFor(Index count, const std::function<void(Index)>& work);

/// Calls `work` for each row, on several threads where the size repays it.
void parallelRows(Size size, const std::function<void(Index)>& work);

/// Takes items 0 to count - 1 through the stages. Each stage gets them one at a time and in order,
/// while other stages work on other items. At most `inFlight` are begun and not yet finished.
void inStages(Index count, Index inFlight, std::span<const std::function<void(Index)>> stages);

/// parallelFor(2, work), for two tasks so short that they must start on two cores at once.
void onTwoCores(const std::function<void(Index)>& work);

/// The cores that this process may run on.
[[nodiscard]] int usableCores();

/// The least memory limit of this process's control groups, as the files below `root` give it.
[[nodiscard]] std::optional<Index> groupMemoryLimit(const std::filesystem::path& root);

/// The machine's memory in bytes, or the container's or the process's limit if that is less.
[[nodiscard]] Index usableMemory();

/// Has the next 2 MB of the heap come from one huge page. That holds all that a small comparison
/// allocates, whose faults on small pages would take a fifth of its time. Call it first.
void startHeapOnHugePage();

[[nodiscard]] bool hasGraphicsDevice();

} // namespace deltascope::core
