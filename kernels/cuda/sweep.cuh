#pragma once

#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/reader.cuh"
#include "kernels/cuda/warp.cuh"

#include <algorithm>
#include <atomic>
#include <random>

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
        const int places = multiprocessors * sweepBlocksPerMultiprocessor;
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

/// A number that no earlier launch has used, and that scratch memory will not hold by chance.
inline std::uint64_t newStamp()
{
    static std::atomic<std::uint64_t> last = std::uint64_t{std::random_device()()} << 32;
    return ++last;
}

/// Scratch memory through which each block of a sweep hands a record to the last one, which ends
/// the reduction. A block marks its record with the launch's stamp, so nothing has to start at
/// zero.
template <class Record>
class Records {
public:
    explicit Records(Queue queue)
    {
        static_assert(sizeof(Record) <= recordBytes && maxBlocks <= sweepThreads);
        std::byte* start =
            queue.scratch + -reinterpret_cast<std::uintptr_t>(queue.scratch) % recordBytes;
        m_records = reinterpret_cast<Record*>(start);
        m_stamps = reinterpret_cast<std::uint64_t*>(start + maxBlocks * recordBytes);
    }

    [[nodiscard]] __device__ Record& operator[](unsigned block) const { return m_records[block]; }

    /// For all threads of a block, once its record is written. Returns true in the last block, when
    /// every record is there.
    [[nodiscard]] __device__ bool handIn() const
    {
        __syncthreads();
        if (blockIdx.x + 1 < gridDim.x) {
            if (threadIdx.x == 0) {
                __threadfence();
                m_stamps[blockIdx.x] = m_stamp;
            }
            return false;
        }
        if (threadIdx.x < blockIdx.x) {
            while (m_stamps[threadIdx.x] != m_stamp) {
            }
            __threadfence();
            // A CUDA graph repeats a launch with the same stamp.
            m_stamps[threadIdx.x] = ~m_stamp;
        }
        __syncthreads();
        return true;
    }

private:
    Record* m_records = nullptr;
    volatile std::uint64_t* m_stamps = nullptr;
    std::uint64_t m_stamp = newStamp();
};

} // namespace deltascope::kernels::cuda
