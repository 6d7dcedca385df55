#pragma once

namespace deltascope::cli {

/// Has the next 2 MB of the heap come from one huge page. That holds all that a small comparison
/// allocates, whose faults on small pages would take a fifth of its time. Call it first.
void startHeapOnHugePage();

} // namespace deltascope::cli
