#pragma once

#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/reader.cuh"
#include "kernels/cuda/warp.cuh"

#include <algorithm>

namespace deltascope::kernels::cuda {

inline constexpr int sweepThreads = 512;
inline constexpr int sweepWarps = sweepThreads / warpLanes;
inline constexpr int sweepBlocksPerMultiprocessor = 2;

/// Deals the units of an image out, in row order, to a grid that is resident all at once.
template <class T, int Channels, Inputs Kind>
class Sweep {
public:
    explicit Sweep(const DevicePair<T>& pair) : m_reader(pair)
    {
        int device = 0;
        int multiprocessors = 0;
        check(cudaGetDevice(&device), "choose a device");
        check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device),
              "describe the device");

        const Index across = std::max(Index{1}, divideUp(pair.reference.width, unitPixels));
        const Index wanted =
            divideUp(across * pair.reference.height, sweepThreads * m_reader.batch);
        // One place stays free, so that the finisher is already resident when it is needed.
        const int places = multiprocessors * sweepBlocksPerMultiprocessor - 1;
        m_blocks = static_cast<int>(std::clamp<Index>(wanted, 1, std::min(maxBlocks, places)));
        const Index threads = Index{m_blocks} * sweepThreads;
        m_firstRowThreads = static_cast<unsigned>(std::min(across, threads));
        m_rowPixels = across * unitPixels;
        m_stride = {threads % across * unitPixels, threads / across};
        if (pair.reference.height == 1 && m_reader.aligned())
            m_runPixels = pair.reference.width / unitPixels * unitPixels;
    }

    [[nodiscard]] int blocks() const { return m_blocks; }
    [[nodiscard]] __device__ Size size() const { return m_reader.size(); }

    /// Calls consume(piece) for this thread's units, in row order.
    template <class Consume>
    __device__ void run(Consume consume) const
    {
        releaseFinisher();
        const unsigned thread = blockIdx.x * sweepThreads + threadIdx.x;
        Point at;
        if (Kind == Inputs::Reference && m_runPixels > 0) {
            runAlongRow(thread, consume);
            at = {m_runPixels, thread == 0 && m_runPixels < size().width ? 0 : size().height};
        } else {
            at = {thread % m_firstRowThreads * unitPixels, thread / m_firstRowThreads};
        }
        const auto next = [&] {
            const Point here = at;
            at = {at.x + m_stride.x, at.y + m_stride.y};
            if (at.x >= m_rowPixels)
                at = {at.x - m_rowPixels, at.y + 1};
            return here;
        };
        while (at.y < size().height)
            m_reader.read(next, consume);
    }

private:
    static constexpr int unitPixels = Unit<T, Channels>::pixels;

    /// With one input, checking each unit's bounds would cost more than the work on it. So a thread
    /// that passes the last whole unit of a single row reads that unit again.
    template <class Consume>
    __device__ void runAlongRow(unsigned thread, Consume consume) const
    {
        const Index last = m_runPixels - unitPixels;
        const Index stride = gridDim.x * sweepThreads * unitPixels;
        for (Index x = thread * unitPixels; x <= last;) {
            m_reader.template read<Units::Inside>(
                [&] { return Point{min(std::exchange(x, x + stride), last), 0}; }, consume);
        }
    }

    Reader<T, Channels, Kind> m_reader;
    Point m_stride;
    Index m_rowPixels = 0;
    Index m_runPixels = 0; ///< For an image of one aligned row, its pixels that fill whole units.
    unsigned m_firstRowThreads = 0;
    int m_blocks = 0;
};

/// Scratch memory as an array of one Record a block.
template <class Record>
Record* recordsIn(Queue queue)
{
    static_assert(sizeof(Record) <= recordBytes);
    const auto address = reinterpret_cast<std::uintptr_t>(queue.scratch);
    return reinterpret_cast<Record*>(queue.scratch + -address % recordBytes);
}

} // namespace deltascope::kernels::cuda
