#pragma once

#include "deltascope/kernels/buffer.h"

#include <random>
#include <vector>

namespace deltascope::testing {

using kernels::Index;
using kernels::Memory;
using kernels::Size;

using Random = std::mt19937_64;

/// Rows of samples whose type and size are known elsewhere.
struct Plane {
    std::byte* data = nullptr;
    Index step = 0;

    template <class T, Memory M>
    [[nodiscard]] kernels::View<T, M> view(Size size, int channels) const
    {
        return {reinterpret_cast<T*>(data), data ? size.width : 0, data ? size.height : 0, channels,
                step};
    }
};

/// Bytes around the rows of a Surface.
struct Margins {
    Index before = 0;
    Index padding = 0; ///< Between rows.
    Index after = 0;

    /// No margins, ones that keep rows aligned, or ones that are multiples of only `sampleBytes`.
    enum class Style { None, Aligned, Odd };
    static Margins of(Style style, Index rowBytes, Index sampleBytes, Random& random);
};

/// An image inside a larger block of random bytes, which spoil a result if they are read and are
/// checked for having been written. Copies share their block on the device.
class Surface {
public:
    Surface() = default;
    Surface(Index rowBytes, Index rows, Margins margins, Random& random);

    [[nodiscard]] Plane plane(kernels::CpuContext& context);
    /// Uploads the whole block.
    [[nodiscard]] Plane plane(kernels::CudaContext& context);

    void fetch(kernels::CpuContext& /*context*/) {}
    /// Downloads the whole block.
    void fetch(kernels::CudaContext& context);

    [[nodiscard]] bool hasMarginsOf(const Surface& other) const;

private:
    std::vector<std::byte> m_bytes;
    std::shared_ptr<kernels::DeviceBuffer<std::byte>> m_device;
    Margins m_margins;
    Index m_rowBytes = 0;
    Index m_rows = 0;
};

} // namespace deltascope::testing
