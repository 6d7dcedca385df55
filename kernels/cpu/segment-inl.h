// Compiled once for each SIMD target.
#if defined(DELTASCOPE_CPU_SEGMENT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DELTASCOPE_CPU_SEGMENT_INL_H
#undef DELTASCOPE_CPU_SEGMENT_INL_H
#else
#define DELTASCOPE_CPU_SEGMENT_INL_H
#endif

#include "kernels/cpu/lanes-inl.h"
#include "kernels/shapes.h"

#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace deltascope::kernels::cpu::HWY_NAMESPACE {

/// A whole number of lane periods for every type and target.
inline constexpr Index segmentPixels = 256;

/// segmentPixels pixels of both images.
template <class T>
struct Segment {
    const T* reference;
    const T* test;
    Index compared; ///< With none, the pointers must not be used.
};

/// Makes whole, unmasked segments, so that the loops need neither tails nor masks. A pixel that is
/// masked out or beyond the row becomes 0 in both images, which adds to no error and no maximum.
class SegmentStage {
public:
    /// `mask` may be null. The result is valid until the next call.
    template <class T>
    HWY_INLINE Segment<T> prepare(const T* reference, const T* test, const std::uint8_t* mask,
                                  Index pixels, int channels)
    {
        const Index compared = mask ? readMask(mask, pixels) : pixels;
        if (compared == segmentPixels || compared == 0)
            return {reference, test, compared};
        stage(reinterpret_cast<const Byte*>(reference), reinterpret_cast<const Byte*>(test), pixels,
              channels * Index{sizeof(T)}, compared < pixels);
        return {reinterpret_cast<const T*>(m_reference.data()),
                reinterpret_cast<const T*>(m_test.data()), compared};
    }

    /// The segment that begins at `start`, in a row that ends before `endX`.
    template <class T>
    HWY_INLINE Segment<T> prepare(const Pair<T>& pair, Point start, Index endX)
    {
        return prepare(pair.reference.pixel(start.x, start.y), pair.test.pixel(start.x, start.y),
                       pair.mask.empty() ? nullptr : pair.mask.pixel(start.x, start.y),
                       std::min(segmentPixels, endX - start.x), pair.reference.channels);
    }

private:
    using Byte = std::uint8_t;
    using Bytes = std::array<Byte, segmentPixels * maxChannels * sizeof(double)>;

    /// Leaves 255 in m_dropped for each pixel that is left out, and counts the others.
    Index readMask(const Byte* mask, Index pixels)
    {
        const Tag<Byte> d;
        if (pixels < segmentPixels)
            mask = padded(mask, pixels, segmentPixels, m_spare);
        Index compared = segmentPixels;
        for (Index i = 0; i < segmentPixels; i += lanes<Byte>) {
            const auto dropped = hn::Eq(hn::LoadU(d, mask + i), hn::Zero(d));
            compared -= static_cast<Index>(hn::CountTrue(d, dropped));
            hn::Store(hn::VecFromMask(d, dropped), d, &m_dropped[i]);
        }
        return compared;
    }

    HWY_NOINLINE void stage(const Byte* reference, const Byte* test, Index pixels, Index pixelBytes,
                            bool masked)
    {
        const Index bytes = segmentPixels * pixelBytes;
        if (pixels < segmentPixels) {
            reference = padded(reference, pixels * pixelBytes, bytes, m_reference);
            test = padded(test, pixels * pixelBytes, bytes, m_test);
        }
        if (!masked)
            return;
        const Tag<Byte> d;
        const Byte* dropped = widenMask(bytes);
        for (Index i = 0; i < bytes; i += lanes<Byte>) {
            const auto drop = hn::Load(d, dropped + i);
            prefetchAhead(reference + i);
            prefetchAhead(test + i);
            hn::Store(hn::AndNot(drop, hn::LoadU(d, reference + i)), d, &m_reference[i]);
            hn::Store(hn::AndNot(drop, hn::LoadU(d, test + i)), d, &m_test[i]);
        }
    }

    /// Repeats each byte of m_dropped until there are `bytes` in all.
    const Byte* widenMask(Index bytes)
    {
        const Tag<Byte> d;
        Byte* from = m_dropped.data();
        Byte* to = m_spare.data();
        for (Index size = segmentPixels; size < bytes; std::swap(from, to)) {
            const Index factor = bytes / size % 3 == 0 ? 3 : 2;
            for (Index i = 0; i < size; i += lanes<Byte>) {
                const auto v = hn::Load(d, from + i);
                if (factor == 3)
                    hn::StoreInterleaved3(v, v, v, d, to + 3 * i);
                else
                    hn::StoreInterleaved2(v, v, d, to + 2 * i);
            }
            size *= factor;
        }
        return from;
    }

    static const Byte* padded(const Byte* source, Index bytes, Index size, Bytes& target)
    {
        std::memcpy(target.data(), source, bytes);
        std::memset(target.data() + bytes, 0, size - bytes);
        return target.data();
    }

    alignas(64) Bytes m_reference;
    alignas(64) Bytes m_test;
    alignas(64) Bytes m_dropped;
    alignas(64) Bytes m_spare;
};

} // namespace deltascope::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
