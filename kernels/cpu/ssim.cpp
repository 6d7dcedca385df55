#include "kernels/math/ssim.h"

#include "kernels/cpu/parallel.h"

#include <cstring>

namespace deltascope::kernels {
namespace {

using Tile = SsimMemo<Memory::Host>::Tile;
template <class T>
using Strips = math::SsimStrips<T, Memory::Host>;

template <class T>
std::uint64_t maskHashOf(const Strips<T>& strips, Rect windows)
{
    const Index width = windows.width + ssimWindow - 1;
    std::uint64_t hash = 0;
    for (Index y = windows.y; y < windows.y + windows.height + ssimWindow - 1; ++y) {
        if (strips.mask.empty() || !std::memchr(strips.mask.pixel(windows.x, y), 0, width))
            continue;
        for (Index x = windows.x; x < windows.x + width; ++x)
            hash += *strips.mask.pixel(x, y) == 0 ? strips.hashOfMasked(x, y) : 0;
    }
    return hash;
}

template <class T>
Tile sumTile(const Strips<T>& strips, Rect windows, std::uint64_t maskHash)
{
    // Most of a real pair is equal, and that is found far faster for many strips at once.
    const std::size_t bytes = (windows.width + ssimWindow - 1) * strips.test.channels * sizeof(T);
    bool equal = strips.mask.empty();
    for (Index y = windows.y; equal && y < windows.y + windows.height + ssimWindow - 1; ++y)
        equal = std::memcmp(strips.reference.pixel(windows.x, y), strips.test.pixel(windows.x, y),
                            bytes) == 0;
    if (equal)
        return {0, static_cast<double>(windows.size().area() * ssimWindow * ssimWindow), maskHash};
    Tile tile{0, 0, maskHash};
    for (Index x = windows.x; x < windows.x + windows.width; ++x) {
        const math::SsimSums sums = strips.sumStrip(x, windows.y, windows.height);
        tile.deficit += sums.deficit;
        tile.weight += sums.weight;
    }
    return tile;
}

} // namespace

template <>
std::optional<double>
ssim(CpuContext& context, const AnyView<Memory::Host>& reference, const AnyView<Memory::Host>& test,
     int channel, double range, MaskView<Memory::Host> mask, HostView<float> map,
     const std::optional<AnyView<Memory::Host>>& fallback, SsimMemo<Memory::Host>* memo)
{
    const auto sumTiles = [](const auto& strips, Tile* tiles, bool known) {
        constexpr Index costPerWindow = 64;
        cpu::parallelFor(
            strips.tiles().area(), strips.windows().area() * costPerWindow, [&](Index tile) {
                const std::uint64_t hash = maskHashOf(strips, strips.windowsOf(tile));
                if (!known || tiles[tile].maskHash != hash)
                    tiles[tile] = sumTile(strips.forMaskHash(hash), strips.windowsOf(tile), hash);
            });
    };
    return math::meanSsim(context, reference, test, channel, range, mask, map, fallback, memo,
                          sumTiles);
}

} // namespace deltascope::kernels
