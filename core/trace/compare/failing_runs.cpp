#include "core/trace/compare/failing_runs.h"

#include <utility>

namespace deltascope::core {

namespace {

bool isWorse(const Interval& a, const Interval& b)
{
    return std::pair(-a.maxError, a.first.row) < std::pair(-b.maxError, b.first.row);
}

void extend(Interval& open, const Interval& later)
{
    open.parts += later.parts - (open.last.row + 1 == later.first.row ? 1 : 0);
    open.last = later.last;
    if (later.maxError > open.maxError) {
        open.maxError = later.maxError;
        open.worst = later.worst;
    }
}

} // namespace

void FailingRuns::add(const Interval& rows)
{
    keep(rows);
    merge(rows);
}

void FailingRuns::merge(const Interval& rows)
{
    constexpr std::size_t mostMerged = 8;
    if (!m_merged.empty() && rows.first.row - m_merged.back().last.row - 1 <= m_closedGap)
        extend(m_merged.back(), rows);
    else
        m_merged.push_back(rows);
    if (m_merged.size() > mostMerged) {
        m_closedGap = 2 * m_closedGap + 1;
        for (const Interval& interval : std::exchange(m_merged, {}))
            merge(interval);
    }
}

void FailingRuns::keep(const Interval& rows)
{
    if (!m_kept.empty() && m_kept.back().last.row + 1 == rows.first.row) {
        extend(m_kept.back(), rows);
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
        keep(interval);
    m_count += later.m_count - std::ssize(later.m_kept);
    m_closedGap = std::max(m_closedGap, later.m_closedGap);
    std::vector<Interval> both = std::exchange(m_merged, {});
    both.insert(both.end(), later.m_merged.begin(), later.m_merged.end());
    for (const Interval& interval : both)
        merge(interval);
}

std::vector<Interval> FailingRuns::worst() const
{
    std::vector<Interval> intervals = m_kept;
    std::ranges::sort(intervals, isWorse);
    intervals.resize(std::min(intervals.size(), maxIntervals));
    return intervals;
}

std::vector<Interval> FailingRuns::merged() const
{
    constexpr Index rowsForEachInAGap = 50;
    std::vector<Interval> few;
    for (const Interval& next : m_merged) {
        if (!few.empty() && rowsForEachInAGap * (next.first.row - few.back().last.row - 1) <=
                                next.last.row - few.back().first.row)
            extend(few.back(), next);
        else
            few.push_back(next);
    }
    return few;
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
