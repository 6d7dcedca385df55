#pragma once

#include "core/model/comparer.h"
#include "core/model/result.h"
#include "core/trace/compare/aligned_traces.h"
#include "core/trace/samples.h"
#include "deltascope/kernels/extremes.h"

#include <mutex>

namespace deltascope::core {

/// The signal primitives of one back end, for blocks in host memory. Safe on any thread: calls to
/// the device take turns. Each may throw kernels::CudaError.
class Reducer {
public:
    explicit Reducer(Memory backend);

    [[nodiscard]] Memory backend() const { return m_device ? Memory::Device : Memory::Host; }

    /// The blocks have one type and one length.
    [[nodiscard]] double maximumError(Block reference, Block test);

    /// Of a block that is not empty; of complex samples, by magnitude. NaN is skipped.
    [[nodiscard]] kernels::Extremes<Exact> extremes(Block block);

private:
    struct Device;

    template <class T, class Work>
    auto run(std::span<const T> first, std::span<const T> second, const Work& work);

    std::shared_ptr<Device> m_device;
    std::mutex m_turn;
};

/// Of real samples that a double would round. Skips NaN, and rows whose `mask` is 0.
[[nodiscard]] kernels::Extremes<Exact> exactExtremes(const Samples& samples, Index first,
                                                     Index count,
                                                     std::span<const std::uint8_t> mask = {},
                                                     bool finiteOnly = false);

/// Lets the extremes of later rows, whose indices count from `first`, join those so far.
void mergeExtremes(kernels::Extremes<Exact>& into, const kernels::Extremes<Exact>& later,
                   Index first);

inline constexpr kernels::Extremes<Exact> noExtremes{std::numeric_limits<double>::quiet_NaN(), 0,
                                                     std::numeric_limits<double>::quiet_NaN(), 0};

/// Works out each signal's tolerance, reads all compared rows, and fills in the result's counts,
/// channels and intervals. Returns for each signal the value tolerance that it would pass with, or
/// 0 if it passes. Nothing depends on the number of threads. Unless it is null, `grades` takes
/// one for each row of the grid. Throws Cancelled.
Values measure(Reducer& reducer, AlignedTraces& traces, PairResult& result,
               std::vector<Grade>* grades, const std::stop_token& stop);

} // namespace deltascope::core
