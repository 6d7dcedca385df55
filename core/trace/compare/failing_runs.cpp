#include "core/trace/compare/failing_runs.h"

namespace deltascope::core {

namespace {

bool isWorse(const Interval& a, const Interval& b)
{
    return std::pair(-a.maxError, a.first.row) < std::pair(-b.maxError, b.first.row);
}

} // namespace

void FailingRuns::add(const Interval& rows)
{
    if (!m_kept.empty() && m_kept.back().last.row + 1 == rows.first.row) {
        Interval& open = m_kept.back();
        open.last = rows.last;
        if (rows.maxError > open.maxError) {
            open.maxError = rows.maxError;
            open.worst = rows.worst;
        }
        return;
    }
    ++m_count;
    if (m_kept.size() > 1 && m_kept.back().maxError <= m_tooSlight)
        m_kept.back() = rows;
    else
        m_kept.push_back(rows);
    if (m_kept.size() > 2 * maxIntervals)
        prune();
}

void FailingRuns::append(const FailingRuns& later)
{
    for (const Interval& interval : later.m_kept)
        add(interval);
    m_count += later.m_count - std::ssize(later.m_kept);
}

std::vector<Interval> FailingRuns::worst() const
{
    std::vector<Interval> intervals = m_kept;
    std::ranges::sort(intervals, isWorse);
    intervals.resize(std::min(intervals.size(), maxIntervals));
    return intervals;
}

void FailingRuns::prune()
{
    const Interval least = worst().back();
    const auto end = std::remove_if(m_kept.begin() + 1, m_kept.end() - 1,
                                    [&](const Interval& kept) { return isWorse(least, kept); });
    m_kept.erase(end, m_kept.end() - 1);
    m_tooSlight = least.maxError;
}

} // namespace deltascope::core
