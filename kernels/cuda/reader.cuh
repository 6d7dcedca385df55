#pragma once

#include "kernels/cuda/enqueue.h"
#include "kernels/cuda/unit.cuh"

namespace deltascope::kernels::cuda {

enum class Inputs {
    /// One image. A pixel may be read twice, which does no harm to a search for extremes.
    Reference,
    Pair,
    MaskedPair, ///< The mask may still be empty.
};

/// The same unit of each input. In a pair, pixels that are masked out or beyond the image are 0 in
/// both; in a lone reference, those beyond the image repeat the first.
template <class T, int Channels>
struct Piece {
    Unit<T, Channels> reference;
    Unit<T, Channels> test;
    Point at;
    int pixels;   ///< How many lie inside the image.
    int compared; ///< How many of those the mask lets through.
};

/// What a caller knows of the units that it reads.
enum class Units {
    Any,
    Inside, ///< All are aligned, and lie wholly in the image.
    Skewed, ///< Rows are not aligned, and the kernel has registers for reading them in whole words.
};

/// Reads the inputs of a reduction, with all loads of a batch in flight before the first is used.
/// A thread has about BatchBytes in flight, which a kernel chooses to keep the memory bus full.
template <class T, int Channels, Inputs Kind, int BatchBytes = 64>
class Reader {
public:
    using Samples = Unit<T, Channels>;

    static constexpr int batch =
        std::max(1, BatchBytes / (Kind == Inputs::Reference ? 1 : 2) / Samples::bytes);

    explicit Reader(const DevicePair<T>& pair)
        : m_pair(pair), m_masked(!pair.mask.empty()),
          m_aligned(rowsAligned(pair.reference) && rowsAligned(pair.test) &&
                    (!m_masked || rowsAligned(pair.mask, Samples::pixels))),
          m_rowsAdjoin(pair.reference.rowBytes() >= 2 * Samples::bytes &&
                       pair.reference.step == pair.reference.rowBytes() &&
                       pair.test.step == pair.test.rowBytes())
    {
    }

    [[nodiscard]] __host__ __device__ Size size() const { return m_pair.reference.size(); }

    [[nodiscard]] bool aligned() const { return m_aligned; }

    /// Reads the units at next(), `batch` times, and calls consume(piece) for those in the image.
    template <Units Known = Units::Any, class Next, class Consume>
    __device__ void read(Next next, Consume consume) const
    {
        constexpr bool inside = Known == Units::Inside;
        Piece<T, Channels> pieces[batch];
        Mask masks[batch];
        bool whole = m_aligned;
#pragma unroll
        for (auto& piece : pieces) {
            piece.at = next();
            const Index left = piece.at.y < size().height ? size().width - piece.at.x : 0;
            piece.pixels =
                !inside && left < Samples::pixels ? static_cast<int>(left) : Samples::pixels;
            piece.compared = piece.pixels;
            whole = whole && (piece.pixels <= 0 || piece.pixels == Samples::pixels);
        }
        if constexpr (Known == Units::Skewed)
            loadSkewed(pieces, masks);
        else if (inside || whole)
            load<true>(pieces, masks);
        else
            load<false>(pieces, masks);
#pragma unroll
        for (int i = 0; i < batch; ++i) {
            if (pieces[i].pixels <= 0)
                continue;
            if (masked())
                applyMask(masks[i], pieces[i]);
            consume(pieces[i]);
        }
    }

private:
    using Mask = Unit<std::uint8_t>;

    [[nodiscard]] __device__ bool masked() const { return Kind == Inputs::MaskedPair && m_masked; }

    template <class U>
    static __device__ const U* address(DeviceView<const U> view, Point at, int channels)
    {
        const auto* row = reinterpret_cast<const std::byte*>(view.data) + at.y * view.step;
        return reinterpret_cast<const U*>(row) + at.x * channels;
    }

    template <bool Whole>
    __device__ void load(Piece<T, Channels> (&pieces)[batch], Mask (&masks)[batch]) const
    {
#pragma unroll
        for (int i = 0; i < batch; ++i) {
            Piece<T, Channels>& piece = pieces[i];
            const auto loadUnit = [&piece](Samples& unit, DeviceView<const T> view) {
                if constexpr (Whole)
                    unit.load(address(view, piece.at, Channels));
                else
                    unit.loadSome(address(view, piece.at, Channels), piece.pixels);
            };
            if (piece.pixels <= 0)
                continue;
            loadUnit(piece.reference, m_pair.reference);
            if constexpr (Kind != Inputs::Reference)
                loadUnit(piece.test, m_pair.test);
            else if constexpr (!Whole)
                piece.reference.repeatFirstFrom(piece.pixels);
            if (masked() && Whole)
                loadMask(masks[i], address(m_pair.mask, piece.at, 1));
            else if (masked())
                masks[i].loadSome(address(m_pair.mask, piece.at, 1), piece.pixels);
        }
    }

    /// Whether this whole unit, and a word before and after it, hold only samples of the images.
    [[nodiscard]] __device__ bool hasSamplesAround(Point at) const
    {
        return (m_rowsAdjoin && at.y > 0 && at.y + 1 < size().height) ||
               (at.x > 0 && at.x + 2 * Samples::pixels <= size().width);
    }

    __device__ void loadSkewed(Piece<T, Channels> (&pieces)[batch], Mask (&masks)[batch]) const
    {
        using Skewed = SkewedUnit<T, Channels>;
        const auto start = [](DeviceView<const T> view, const Piece<T, Channels>& piece) {
            return address(view, piece.at, Channels);
        };
        bool fit = true;
#pragma unroll
        for (const auto& piece : pieces) {
            fit = fit && (piece.pixels <= 0 || hasSamplesAround(piece.at));
        }
        if (!fit)
            return load<false>(pieces, masks);

        Skewed references[batch];
        Skewed tests[batch];
#pragma unroll
        for (int i = 0; i < batch; ++i) {
            if (pieces[i].pixels <= 0)
                continue;
            references[i].load(start(m_pair.reference, pieces[i]));
            tests[i].load(start(m_pair.test, pieces[i]));
        }
#pragma unroll
        for (int i = 0; i < batch; ++i) {
            if (pieces[i].pixels <= 0)
                continue;
            references[i].shiftInto(pieces[i].reference, pieces[i].pixels);
            tests[i].shiftInto(pieces[i].test, pieces[i].pixels);
            if (masked())
                masks[i].loadSome(address(m_pair.mask, pieces[i].at, 1), pieces[i].pixels);
        }
    }

    static __device__ void loadMask(Mask& mask, const std::uint8_t* bytes)
    {
        if constexpr (Samples::pixels == 16) {
            mask.load(bytes);
        } else if constexpr (Samples::pixels == 8) {
            const uint2 words = *reinterpret_cast<const uint2*>(bytes);
            mask.words[0] = words.x;
            mask.words[1] = words.y;
        } else if constexpr (Samples::pixels == 4) {
            mask.words[0] = *reinterpret_cast<const std::uint32_t*>(bytes);
        } else if constexpr (Samples::pixels == 2) {
            mask.words[0] = *reinterpret_cast<const std::uint16_t*>(bytes);
        } else {
            mask.words[0] = *bytes;
        }
    }

    static __device__ void applyMask(Mask mask, Piece<T, Channels>& piece)
    {
        int bits = 0;
#pragma unroll
        for (int i = 0; i < (Samples::pixels + 3) / 4; ++i) {
            mask.words[i] = __vcmpne4(mask.words[i], 0);
            bits += __popc(mask.words[i]);
        }
        piece.compared = bits / 8;
#pragma unroll
        for (int i = 0; i < Samples::wordCount; ++i) {
            // The bytes of a word belong to pixels whose mask bytes share a word.
            const auto pixel = [i](int byte) { return (4 * i + byte) / Samples::pixelBytes; };
            const int selector =
                pixel(0) % 4 | pixel(1) % 4 << 4 | pixel(2) % 4 << 8 | pixel(3) % 4 << 12;
            const std::uint32_t keep = __byte_perm(mask.words[pixel(0) / 4], 0, selector);
            piece.reference.words[i] &= keep;
            piece.test.words[i] &= keep;
        }
    }

    DevicePair<T> m_pair;
    bool m_masked;
    bool m_aligned;
    bool m_rowsAdjoin;
};

} // namespace deltascope::kernels::cuda
