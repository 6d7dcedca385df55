#pragma once

#include "core/suite/discovery.h"

#include <condition_variable>
#include <mutex>

namespace deltascope::core {

/// An estimate of the bytes that comparing the pair takes, without decoding it.
[[nodiscard]] Index memoryNeedOf(const Entry& entry);

/// Lets work begin in order of arrival, as long as the sum of its needs stays within the budget.
/// A need above the budget gets all of it.
class MemoryBudget {
public:
    explicit MemoryBudget(Index bytes) : m_total(bytes), m_free(bytes) {}

    class Share {
    public:
        /// Waits until the bytes are free.
        Share(MemoryBudget& budget, Index bytes);
        ~Share();
        Share(const Share&) = delete;
        Share& operator=(const Share&) = delete;

    private:
        MemoryBudget& m_budget;
        Index m_bytes;
    };

    [[nodiscard]] Index total() const { return m_total; }

private:
    const Index m_total;
    Index m_free;
    std::mutex m_queue; ///< Held by the one who waits, so that small needs cannot starve it.
    std::mutex m_mutex;
    std::condition_variable m_freed;
};

} // namespace deltascope::core
