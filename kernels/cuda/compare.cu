#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/maxima.cuh"
#include "kernels/cuda/reader.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/math/figures.h"
#include "kernels/sample_lists.h"

namespace deltascope::kernels::cuda {
namespace {

/// Whether a layout's kernel fits 64 registers, so that all tiles of a 4K image are resident at
/// once on 132 multiprocessors. The others would spill: they run half as many blocks, in larger
/// batches.
template <class T, int Channels>
constexpr bool lean = Channels != 3 && (packed<T> || Channels == 1);

template <class T, int Channels>
constexpr int tileBlocksPerMultiprocessor = lean<T, Channels> ? 8 : 4;

/// Skewed units take more registers, so their batches are half the size.
template <class T, int Channels, Units Known>
constexpr int batchBytes = (lean<T, Channels> ? 64
                            : Channels == 3   ? 192
                                              : 128) /
                           (Known == Units::Skewed ? 2 : 1);

template <class T, int Channels, Units Known>
using TileReader = Reader<T, Channels, Inputs::MaskedPair, batchBytes<T, Channels, Known>>;

constexpr int tileThreads = 128;
constexpr int foldThreads = 256;
constexpr int tileWidth = tileSize.width;
constexpr int tilePixels = tileSize.area();

/// A pixel's number within its tile, in row order.
using Spot = std::uint32_t;

__device__ Point pointOf(Spot spot, Point origin)
{
    return {origin.x + spot % tileWidth, origin.y + spot / tileWidth};
}

/// The errors of one channel that a thread has met, in row order.
template <class E>
class Tally {
public:
    __device__ void add(double error, Spot spot)
    {
        if (error > m_largest) {
            m_largest = error;
            m_spot = spot;
        }
        m_sum += error;
        m_squares = fma(error, error, m_squares);
    }

    [[nodiscard]] __device__ ChannelFigures ofWarp(Point origin) const
    {
        const double largest = warpMax(m_largest);
        return {largest, pointOf(warpFirst(m_largest == largest, m_spot), origin), 0,
                warpSum(m_sum), warpSum(m_squares)};
    }

private:
    double m_largest = 0;
    double m_sum = 0;
    double m_squares = 0;
    Spot m_spot = 0;
};

template <std::integral E>
class Tally<E> {
public:
    __device__ void add(std::uint32_t error, Spot spot)
    {
        m_key = max(m_key, error * tilePixels + (tilePixels - 1 - spot));
        m_sum += error;
        m_squares += Squares{error} * error;
    }

    [[nodiscard]] __device__ ChannelFigures ofWarp(Point origin) const
    {
        const std::uint32_t key = warpMax(m_key);
        return {static_cast<double>(key / tilePixels),
                pointOf(tilePixels - 1 - key % tilePixels, origin), 0,
                static_cast<double>(warpSum(m_sum)), static_cast<double>(warpSum(m_squares))};
    }

private:
    static_assert(tilePixels <= 1 << 16, "the key and a tile's sums must fit their types");
    using Squares = std::conditional_t<sizeof(E) == 1, std::uint32_t, std::uint64_t>;

    std::uint32_t m_key = 0; ///< Orders by error, and then by the earlier spot.
    std::uint32_t m_sum = 0;
    Squares m_squares = 0;
};

/// What one thread has seen of its tile.
template <class T, int Channels>
struct Seen {
    Maxima<math::Magnitude<T>, Channels> references;
    Tally<math::Error<T>> errors[Channels];
    std::uint32_t compared = 0;
    std::uint32_t differing = 0;

    __device__ void add(const Piece<T, Channels>& piece, unsigned interest)
    {
        compared += piece.compared;
        raiseByMagnitudes(references, piece.reference);
        std::uint32_t changed = 0;
#pragma unroll
        for (int i = 0; i < piece.reference.wordCount; ++i)
            changed |= piece.reference.words[i] ^ piece.test.words[i];
        if (changed != 0)
            measure(piece, interest);
    }

private:
    __device__ void measure(const Piece<T, Channels>& piece, unsigned interest)
    {
        const Spot first = static_cast<Spot>(piece.at.y) % (tilePixels / tileWidth) * tileWidth +
                           static_cast<Spot>(piece.at.x) % tileWidth;
#pragma unroll
        for (int pixel = 0; pixel < piece.reference.pixels; ++pixel) {
            std::uint32_t differs = 0;
#pragma unroll
            for (int channel = 0; channel < Channels; ++channel) {
                const auto error = errorOf(piece, pixel * Channels + channel);
                const std::uint32_t counts = interest >> channel & 1 ? ~0U : 0;
                errors[channel].add(error, first + pixel);
                differs |= counts & (packed<T> ? static_cast<std::uint32_t>(error) : error > 0);
            }
            differing += min(differs, 1U);
        }
    }

    static __device__ math::Error<T> errorOf(const Piece<T, Channels>& piece, int sample)
    {
        if constexpr (packed<T>)
            return packedErrors(piece.reference, piece.test).sample(sample);
        else
            return math::exactError(piece.reference.sample(sample), piece.test.sample(sample));
    }
};

/// Shared memory for a record from each warp; a __shared__ variable may have no constructor.
template <int Threads>
__device__ Figures* warpRecords()
{
    __shared__ alignas(Figures) std::byte storage[Threads / warpLanes * sizeof(Figures)];
    return reinterpret_cast<Figures*>(storage);
}

/// Once each warp has written its record: merges one channel of them into `target`, or the counts
/// if `part` is maxChannels.
template <int Threads>
__device__ void mergeWarps(int part, bool wanted, Figures& target)
{
    const Figures* records = warpRecords<Threads>();
    ChannelFigures channel;
    Index compared = 0;
    Index differing = 0;
#pragma unroll
    for (int warp = 0; warp < Threads / warpLanes; ++warp) {
        if (part == maxChannels) {
            compared += records[warp].compared;
            differing += records[warp].differing;
        } else if (wanted) {
            math::merge(channel, records[warp].channels[part]);
        }
    }
    if (part == maxChannels) {
        target.compared = compared;
        target.differing = differing;
    } else {
        target.channels[part] = channel;
    }
}

/// One block a tile.
template <class T, int Channels, Units Known>
__global__
__launch_bounds__(tileThreads, (tileBlocksPerMultiprocessor<T, Channels>)) void compareTiles(
    TileReader<T, Channels, Known> reader, unsigned interest, Figures* tiles, unsigned tilesAcross)
{
    releaseFinisher();
    const Point origin{Index{blockIdx.x % tilesAcross} * tileWidth,
                       Index{blockIdx.x / tilesAcross} * (tilePixels / tileWidth)};
    constexpr int unitPixels = Unit<T, Channels>::pixels;
    static_assert(tilePixels % (tileThreads * unitPixels * reader.batch) == 0);

    Seen<T, Channels> seen;
    Spot spot = threadIdx.x * unitPixels;
#pragma unroll 1
    while (spot < tilePixels) {
        reader.template read<Known>(
            [&] { return pointOf(std::exchange(spot, spot + tileThreads * unitPixels), origin); },
            [&](const Piece<T, Channels>& piece) { seen.add(piece, interest); });
    }

    Figures& record = warpRecords<tileThreads>()[threadIdx.x / warpLanes];
    const bool writes = threadIdx.x % warpLanes == 0;
    const std::uint32_t compared = warpSum(seen.compared);
    const std::uint32_t differing = warpSum(seen.differing);
#pragma unroll
    for (int channel = 0; channel < Channels; ++channel) {
        ChannelFigures figures;
        if (differing > 0)
            figures = seen.errors[channel].ofWarp(origin);
        figures.maxReference = warpMax(seen.references.ofChannel(channel));
        if (writes)
            record.channels[channel] = figures;
    }
    if (writes) {
        record.compared = compared;
        record.differing = differing;
    }
    __syncthreads();
    if (threadIdx.x <= maxChannels)
        mergeWarps<tileThreads>(threadIdx.x, interest >> threadIdx.x & 1, tiles[blockIdx.x]);
}

__device__ ChannelFigures mergeLanes(const ChannelFigures& figures)
{
    const double largest = warpMax(figures.maxError);
    const bool leads = figures.maxError == largest;
    const Index y = warpFirst(leads, figures.at.y);
    return {largest,
            {warpFirst(leads && figures.at.y == y, figures.at.x), y},
            warpMax(figures.maxReference),
            warpSum(figures.sumErrors),
            warpSum(figures.sumSquaredErrors)};
}

/// One block a channel, and one more for the counts. The order of the sums is fixed.
__global__ void foldTiles(const Figures* tiles, Index count, Figures* total)
{
    awaitFirstKernel();
    const int part = blockIdx.x;
    Figures& record = warpRecords<foldThreads>()[threadIdx.x / warpLanes];
    const bool writes = threadIdx.x % warpLanes == 0;
    if (part == maxChannels) {
        Index compared = 0;
        Index differing = 0;
#pragma unroll 4
        for (Index i = threadIdx.x; i < count; i += foldThreads) {
            compared += tiles[i].compared;
            differing += tiles[i].differing;
        }
        compared = warpSum(compared);
        differing = warpSum(differing);
        if (writes) {
            record.compared = compared;
            record.differing = differing;
        }
    } else {
        constexpr int batch = 4;
        ChannelFigures figures;
        for (Index first = threadIdx.x; first < count; first += batch * foldThreads) {
            ChannelFigures loaded[batch];
#pragma unroll
            for (int i = 0; i < batch; ++i) {
                if (first + i * foldThreads < count)
                    loaded[i] = tiles[first + i * foldThreads].channels[part];
            }
#pragma unroll
            for (const ChannelFigures& tile : loaded)
                math::merge(figures, tile);
        }
        figures = mergeLanes(figures);
        if (writes)
            record.channels[part] = figures;
    }
    __syncthreads();
    if (threadIdx.x == 0)
        mergeWarps<foldThreads>(part, true, *total);
}

} // namespace

template <class T>
void enqueueCompare(Stream stream, const DevicePair<T>& pair, ChannelSet interest,
                    DeviceView<Figures> tiles, Figures* total)
{
    const Index count = tiles.size().area();
    withChannels(pair.reference.channels, [&]<int N>(ChannelCount<N>) {
        const auto start = [&]<Units Known>() {
            launch(compareTiles<T, N, Known>, count, tileThreads, stream,
                   TileReader<T, N, Known>(pair), interest.to_ulong() % (1U << N), tiles.data,
                   tiles.width);
        };
        if (rowsAligned(pair.reference) && rowsAligned(pair.test))
            start.template operator()<Units::Any>();
        else
            start.template operator()<Units::Skewed>();
    });
    launchFinisher(foldTiles, maxChannels + 1, foldThreads, stream, tiles.data, count, total);
}

#define INSTANTIATE(T, M)                                                                          \
    template void enqueueCompare(Stream, const Pair<T, M>&, ChannelSet, View<Figures, M>, Figures*);
DELTASCOPE_EACH_IMAGE_SAMPLE(INSTANTIATE, Memory::Device)

} // namespace deltascope::kernels::cuda
