#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/math/figures.h"
#include "kernels/math/pixel_rules.h"

// A block takes a tile, and each of its threads one column.

namespace deltascope::kernels {

namespace {

constexpr Memory device = Memory::Device;
constexpr int blockThreads = tileSize.width;
constexpr int tilePixels = tileSize.area();
static_assert(tileSize.height <= 32 && tilePixels <= 0x10000, "see classifyEdges()");

struct Target {
    DeviceView<PixelState> states;
    Index tilesAcross;
    StateCounts* counts;

    __device__ Point tile() const { return {blockIdx.x % tilesAcross, blockIdx.x / tilesAcross}; }
    __device__ Point top() const
    {
        return {tile().x * tileSize.width + threadIdx.x, tile().y * tileSize.height};
    }
    /// The end of this thread's column, which is empty beyond the image's right edge.
    __device__ Index bottom() const
    {
        return top().x < states.width ? std::min(states.height, top().y + tileSize.height) : 0;
    }
};

__device__ void addFromWarp(Index& total, Index part)
{
    const int sum = cuda::warpSum(static_cast<int>(part));
    if (threadIdx.x % cuda::warpLanes == 0 && sum != 0)
        atomicAdd(reinterpret_cast<unsigned long long*>(&total),
                  static_cast<unsigned long long>(Index{sum}));
}

__device__ void addFromWarp(StateCounts& total, const StateCounts& part)
{
    addFromWarp(total.excused, part.excused);
    addFromWarp(total.differs, part.differs);
    addFromWarp(total.nonFinite, part.nonFinite);
}

/// Applies the rule for anti-aliasing to the rows of each thread's column that are set in `rows`.
/// The rule is long and its pixels are scattered, so the block first gathers them into one list.
template <class T>
__device__ void classifyEdges(const ComparedLayer<T, device>& layer, const Target& target,
                              std::uint32_t rows, StateCounts& changes)
{
    __shared__ std::uint16_t places[tilePixels];
    __shared__ int count;
    if (threadIdx.x == 0)
        count = 0;
    __syncthreads();
    for (; rows != 0; rows &= rows - 1)
        places[atomicAdd(&count, 1)] = (__ffs(rows) - 1) * blockThreads + threadIdx.x;
    __syncthreads();
    for (int i = threadIdx.x; i < count; i += blockThreads) {
        const Point at{target.tile().x * tileSize.width + places[i] % blockThreads,
                       target.top().y + places[i] / blockThreads};
        PixelState& pixel = *target.states.pixel(at.x, at.y);
        if (const PixelState state = math::stateByEdge(layer, target.states.size(), at);
            state > pixel)
            math::change(pixel, state, changes);
    }
}

/// Each kernel holds only the rules that it needs, since registers limit how many threads run.
enum class Rules { Values, Colours, Edges, All };

template <Rules Applied, class T>
__global__ void __launch_bounds__(blockThreads)
    classifyTiles(const __grid_constant__ ComparedLayer<T, device> layer, MaskView<device> mask,
                  Target target)
{
    if (layer.tiles.pixel(target.tile().x, target.tile().y)->differing == 0)
        return;
    StateCounts changes;
    std::uint32_t undecidedRows = 0;
    const Index bottom = target.bottom();
    for (Point at = target.top(); at.y < bottom; ++at.y) {
        if (!mask.empty() && *mask.pixel(at.x, at.y) == 0)
            continue;
        PixelState& pixel = *target.states.pixel(at.x, at.y);
        const PixelState before = pixel;
        const PixelState state = math::stateOf < (Applied > Rules::Values),
                         Applied == Rules::All > (layer, at);
        if (Applied >= Rules::Edges && layer.rules.ignoreAntialiasing &&
            state == PixelState::Differs)
            undecidedRows |= 1U << at.y % tileSize.height;
        else if (state > before)
            math::change(pixel, state, changes);
    }
    if constexpr (Applied >= Rules::Edges)
        classifyEdges(layer, target, undecidedRows, changes);
    addFromWarp(*target.counts, changes);
}

template <class IsShifted>
__device__ void excuseWhere(const Target& target, const IsShifted& isShifted)
{
    StateCounts changes;
    const Index bottom = target.bottom();
    for (Point at = target.top(); at.y < bottom; ++at.y) {
        PixelState& pixel = *target.states.pixel(at.x, at.y);
        if (pixel == PixelState::Differs && isShifted(at))
            math::change(pixel, PixelState::Excused, changes);
    }
    addFromWarp(*target.counts, changes);
}

__global__ void __launch_bounds__(blockThreads)
    excuseShifted(std::span<const AnyComparedLayer<device>> layers, int shift, Target target)
{
    excuseWhere(target, [&](Point at) { return math::isShifted<device>(layers, at, shift); });
}

/// For the usual case of one layer and no rule for colour. Most places fail in the first channel.
template <class T>
__global__ void __launch_bounds__(blockThreads)
    excuseShiftedValues(const __grid_constant__ ComparedLayer<T, device> layer, int shift,
                        Target target)
{
    const auto match = [&](Point inReference, Point inTest) {
        const T* reference = layer.reference.pixel(inReference.x, inReference.y);
        const T* test = layer.test.pixel(inTest.x, inTest.y);
        const auto holdsIn = [&](int channels) {
            return math::stateByValue(layer.rules, channels, reference, reference, test) <
                   PixelState::Differs;
        };
        return holdsIn(1) && holdsIn(layer.test.channels);
    };
    excuseWhere(target, [&](Point at) {
        return math::isShiftedBy(match, layer.reference.size(), layer.test.size(), at, shift);
    });
}

template <class T>
void launch(const ComparedLayer<T, device>& layer, MaskView<device> mask, Target target,
            Stream stream)
{
    if (layer.tiles.empty())
        return;
    auto kernel = classifyTiles<Rules::Values, T>;
    if (layer.rules.deltaE >= 0)
        kernel = classifyTiles<Rules::All, T>;
    else if (layer.rules.ignoreAntialiasing)
        kernel = classifyTiles<Rules::Edges, T>;
    else if (math::judgesColour(layer.rules))
        kernel = classifyTiles<Rules::Colours, T>;
    cuda::launch(kernel, layer.tiles.size().area(), blockThreads, stream, layer, mask, target);
}

} // namespace

template <>
StateCounts classify(CudaContext& context, std::span<const AnyComparedLayer<device>> layers,
                     MaskView<device> mask, int shift, DeviceView<PixelState> states,
                     const std::stop_token& /*stop*/)
{
    static_assert(std::is_trivially_copyable_v<AnyComparedLayer<device>>);
    constexpr const char* action = "classify pixels";
    if (states.empty() || layers.empty())
        return {};
    const Stream stream = context.stream();
    const Size grid = math::tileGrid(states.size());
    std::byte* scratch = context.scratch(sizeof(StateCounts) + layers.size_bytes()).data();
    const Target target{states, grid.width, reinterpret_cast<StateCounts*>(scratch)};
    cuda::check(cudaMemsetAsync(target.counts, 0, sizeof(StateCounts), stream), action);

    for (const AnyComparedLayer<device>& layer : layers)
        std::visit([&](const auto& typed) { launch(typed, mask, target, stream); }, layer);
    const bool byValues =
        layers.size() == 1 &&
        !std::visit([](const auto& typed) { return math::judgesColour(typed.rules); },
                    layers.front());
    if (shift > 0 && byValues) {
        std::visit(
            [&]<class T>(const ComparedLayer<T, device>& layer) {
                cuda::launch(excuseShiftedValues<T>, grid.area(), blockThreads, stream, layer,
                             shift, target);
            },
            layers.front());
    } else if (shift > 0) {
        auto* copies = reinterpret_cast<AnyComparedLayer<device>*>(target.counts + 1);
        cuda::check(cudaMemcpyAsync(copies, layers.data(), layers.size_bytes(),
                                    cudaMemcpyHostToDevice, stream),
                    action);
        cuda::launch(excuseShifted, grid.area(), blockThreads, stream,
                     std::span<const AnyComparedLayer<device>>(copies, layers.size()), shift,
                     target);
    }

    StateCounts counts;
    cuda::check(
        cudaMemcpyAsync(&counts, target.counts, sizeof counts, cudaMemcpyDeviceToHost, stream),
        action);
    context.synchronize();
    return counts;
}

} // namespace deltascope::kernels
