#pragma once

#include "deltascope/kernels/view.h"

#include <algorithm>
#include <functional>

namespace deltascope::kernels::cpu {

/// Runs task(0) to task(count - 1) on the caller's oneTBB arena. `bytes` is how much memory they
/// touch in all: small jobs stay on the calling thread, where they end before a worker would wake.
void parallelFor(Index count, Index bytes, const std::function<void(Index)>& task);

/// Consecutive pixels of one row.
struct PixelRun {
    Index x = 0;
    Index y = 0;
    Index pixels = 0;
};

/// Cuts an image, in row order, into parts for threads. The cuts do not depend on the thread count.
class Parts {
public:
    static constexpr Index maxCount = 256;

    template <class T>
    explicit Parts(HostView<T> view)
        : m_size(view.size()), m_bytes(view.rowBytes() * view.height),
          m_pixels(partPixels(m_size.area(), view.channels * Index{sizeof(T)}))
    {
    }

    [[nodiscard]] Index count() const { return (m_size.area() + m_pixels - 1) / m_pixels; }

    void inParallel(const std::function<void(Index)>& task) const
    {
        parallelFor(count(), m_bytes, task);
    }

    /// The first run of a part. It and next() give a run of no pixels when the part is done.
    [[nodiscard]] PixelRun first(Index part) const { return runAt(part, part * m_pixels); }
    [[nodiscard]] PixelRun next(Index part, PixelRun run) const
    {
        return runAt(part, run.y * m_size.width + run.x + run.pixels);
    }

private:
    static Index partPixels(Index area, Index pixelBytes)
    {
        constexpr Index leastBytes = Index{128} << 10;
        constexpr Index granule = 1024; // So that only the end of a row leaves a partial vector.
        return (std::max(area / maxCount, leastBytes / pixelBytes) / granule + 1) * granule;
    }

    [[nodiscard]] PixelRun runAt(Index part, Index pixel) const
    {
        const Index end = std::min(m_size.area(), (part + 1) * m_pixels);
        const Index x = pixel % m_size.width;
        return {x, pixel / m_size.width, std::min(m_size.width - x, end - pixel)};
    }

    Size m_size;
    Index m_bytes;
    Index m_pixels;
};

/// Calls work(firstRow, endRow) in parallel for bands that cover `target`.
template <class T, class Work>
void eachBand(HostView<T> target, const Work& work)
{
    constexpr Index rows = 32;
    parallelFor((target.height + rows - 1) / rows, 4 * target.rowBytes() * target.height,
                [&](Index band) { work(band * rows, std::min((band + 1) * rows, target.height)); });
}

} // namespace deltascope::kernels::cpu
