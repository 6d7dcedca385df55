#include "core/image/read/png/unfilter.h"
#include "core/image/read/png/checksum.h"

#include <array>
#include <cstring>
#include <vector>

// Each pixel depends on the one before it, so one pixel is all that a vector can hold. The
// compiler's own 128-bit vectors give SSE2 or NEON for that with no run-time dispatch.

namespace deltascope::core::png {

namespace {

using Byte = std::uint8_t;
using Bytes16 = Byte __attribute__((vector_size(16)));
using Bytes8 = Byte __attribute__((vector_size(8)));
using Words = std::int16_t __attribute__((vector_size(16)));
using Halves = std::uint64_t __attribute__((vector_size(16)));

template <class T>
T load(const Byte* from)
{
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

/// Lanes beyond the pixel hold whatever follows it, and are never stored.
template <int PixelBytes>
Bytes16 loadPixel(const Byte* from)
{
    using Unit = std::conditional_t<(PixelBytes > 4), std::uint64_t, std::uint32_t>;
    return reinterpret_cast<Bytes16>(Halves{load<Unit>(from), 0});
}

template <int PixelBytes>
void storePixel(Byte* to, Bytes16 pixel)
{
    const std::uint64_t low = reinterpret_cast<Halves>(pixel)[0];
    std::memcpy(to, &low, PixelBytes);
}

Words widened(Bytes16 bytes)
{
    return reinterpret_cast<Words>(__builtin_shufflevector(bytes, Bytes16{}, 0, 16, 1, 17, 2, 18, 3,
                                                           19, 4, 20, 5, 21, 6, 22, 7, 23));
}

Bytes16 narrowed(Words words)
{
    const auto low = reinterpret_cast<std::uint64_t>(__builtin_convertvector(words, Bytes8));
    return reinterpret_cast<Bytes16>(Halves{low, 0});
}

bool isZero(const Byte* from, Index count)
{
    std::uint64_t any = 0;
    for (Index i = 0; i < count; i += sizeof any)
        any |= load<std::uint64_t>(from + i);
    return any == 0;
}

void undoUp(Byte* row, const Byte* above, Index bytes)
{
    Index i = 0;
    for (; i + 16 <= bytes; i += 16) {
        const Bytes16 sum = load<Bytes16>(row + i) + load<Bytes16>(above + i);
        std::memcpy(row + i, &sum, sizeof sum);
    }
    for (; i < bytes; ++i)
        row[i] += above[i];
}

template <int PixelBytes>
void undoSub(Byte* row, Index bytes)
{
    Bytes16 left{};
#pragma GCC unroll 4
    for (Index i = 0; i < bytes; i += PixelBytes) {
        left += loadPixel<PixelBytes>(row + i);
        storePixel<PixelBytes>(row + i, left);
    }
}

template <int PixelBytes>
void undoAverage(Byte* row, const Byte* above, Index bytes)
{
    Words left{};
    for (Index i = 0; i < bytes; i += PixelBytes) {
        const Words mean = (left + widened(loadPixel<PixelBytes>(above + i))) >> 1;
        left = (mean + widened(loadPixel<PixelBytes>(row + i))) & 0xFF;
        storePixel<PixelBytes>(row + i, narrowed(left));
    }
}

/// The standard's predictor, rearranged around the lower and the higher of left and up so that
/// few steps depend on `left`.
Words paeth(Words left, Words up, Words corner)
{
    const Words pivot = (corner * 3 - up) - left;
    const Words low = left < up ? left : up;
    const Words high = left > up ? left : up;
    return pivot > low ? (high > pivot ? corner : low) : high;
}

template <int PixelBytes>
void undoPaeth(Byte* row, const Byte* above, Index bytes)
{
    constexpr Index block = 16 * PixelBytes;
    Words left{};
    Words corner{};
    for (Index start = 0; start < bytes; start += block) {
        const Index end = std::min(bytes, start + block);
        // While left equals the corner the prediction is `up`, so a run of zeros repeats the row
        // above. Most of a screenshot takes this shortcut.
        if (start > 0 && end == start + block && isZero(row + start, block) &&
            std::memcmp(row + start - PixelBytes, above + start - PixelBytes, PixelBytes) == 0) {
            std::memcpy(row + start, above + start, block);
            left = corner = widened(loadPixel<PixelBytes>(above + end - PixelBytes));
            continue;
        }
        for (Index i = start; i < end; i += PixelBytes) {
            const Words up = widened(loadPixel<PixelBytes>(above + i));
            left = (paeth(left, up, corner) + widened(loadPixel<PixelBytes>(row + i))) & 0xFF;
            corner = up;
            storePixel<PixelBytes>(row + i, narrowed(left));
        }
    }
}

template <int PixelBytes>
void undo(Filter filter, Byte* row, const Byte* above, Index bytes)
{
    switch (filter) {
    case Filter::None:
        return;
    case Filter::Sub:
        return undoSub<PixelBytes>(row, bytes);
    case Filter::Up:
        return undoUp(row, above, bytes);
    case Filter::Average:
        return undoAverage<PixelBytes>(row, above, bytes);
    case Filter::Paeth:
        return undoPaeth<PixelBytes>(row, above, bytes);
    }
}

} // namespace

void unfilterRow(Filter filter, std::span<std::uint8_t> row, const std::uint8_t* above,
                 int pixelBytes)
{
    constexpr std::array<decltype(&undo<1>), 8> byPixelBytes{undo<1>, undo<2>, undo<3>, undo<4>,
                                                             nullptr, undo<6>, nullptr, undo<8>};
    byPixelBytes.at(pixelBytes - 1)(filter, row.data(), above, std::ssize(row));
}

bool hasValidFilters(kernels::HostView<const std::uint8_t> rows)
{
    for (Index y = 0; y < rows.height; ++y) {
        if (Filter{rows.row(y)[-1]} > Filter::Paeth)
            return false;
    }
    return true;
}

std::optional<std::uint32_t> unfilter(kernels::HostView<std::uint8_t> rows)
{
    const std::size_t bytes = rows.rowBytes();
    const std::vector<Byte> zeros(bytes + unfilterPadding);
    std::uint32_t checksum = 1;
    for (Index y = 0; y < rows.height; ++y) {
        Byte* row = rows.row(y);
        if (Filter{row[-1]} > Filter::Paeth)
            return std::nullopt;
        checksum = adler32(checksum, {row - 1, bytes + 1});
        unfilterRow(Filter{row[-1]}, {row, bytes}, y == 0 ? zeros.data() : rows.row(y - 1),
                    rows.channels);
    }
    return checksum;
}

} // namespace deltascope::core::png
