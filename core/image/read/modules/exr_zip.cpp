#include "core/image/read/modules/exr_zip.h"

#include "core/base/geometry.h"

#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <half.h>
#include <libdeflate.h>

#include <array>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

namespace deltascope::core {

namespace {

using Sixteen = std::uint8_t __attribute__((vector_size(16)));

/// With each byte moved up by `Places`, and zeros below.
template <int Places, int... Lane>
Sixteen movedUp(Sixteen bytes, std::integer_sequence<int, Lane...> /*lanes*/)
{
    return __builtin_shufflevector(Sixteen{}, bytes, (16 - Places + Lane)...);
}

/// Each byte but the first is stored as its step from the one before, plus 128.
void sumSteps(std::span<std::uint8_t> bytes)
{
    constexpr auto lanes = std::make_integer_sequence<int, sizeof(Sixteen)>();
    constexpr std::uint8_t offset = 128;
    std::uint8_t last = offset;
    for (; bytes.size() >= sizeof(Sixteen); bytes = bytes.subspan(sizeof(Sixteen))) {
        Sixteen sums;
        std::memcpy(&sums, bytes.data(), sizeof sums);
        sums -= offset;
        sums += movedUp<1>(sums, lanes);
        sums += movedUp<2>(sums, lanes);
        sums += movedUp<4>(sums, lanes);
        sums += movedUp<8>(sums, lanes);
        const Sixteen values = sums + last;
        std::memcpy(bytes.data(), &values, sizeof values);
        last += sums[sizeof(Sixteen) - 1];
    }
    for (std::uint8_t& byte : bytes)
        byte = last += byte - offset;
}

/// The low bytes of all 16-bit words are stored first, and then the high ones.
void joinHalves(std::span<const std::uint8_t> bytes, std::span<std::uint16_t> words)
{
#pragma omp simd
    for (std::size_t i = 0; i < words.size(); ++i)
        words[i] = bytes[i] | bytes[words.size() + i] << 8;
}

/// Copies one channel's samples of a row, and returns the words that follow them.
const std::uint16_t* copyRow(const std::uint16_t* words, Imf::PixelType type, Index width,
                             char* target, std::size_t stride)
{
    static const std::vector<float> floats = [] {
        std::vector<float> all(1 << 16);
        for (std::uint16_t bits = 0; float& value : all)
            value = imath_half_to_float(bits++);
        return all;
    }();
    const float* ofHalf = floats.data();
    if (type == Imf::HALF) {
#pragma GCC unroll 4
        for (Index x = 0; x < width; ++x)
            std::memcpy(target + x * stride, ofHalf + words[x], sizeof(float));
        return words + width;
    }
    for (Index x = 0; x < width; ++x)
        std::memcpy(target + x * stride, words + 2 * x, sizeof(float));
    return words + 2 * width;
}

} // namespace

bool readZippedRows(Imf::InputPart& part, const Imf::FrameBuffer& into, int first, int last)
{
    const Imf::Header& header = part.header();
    if (header.compression() != Imf::ZIP_COMPRESSION &&
        header.compression() != Imf::ZIPS_COMPRESSION)
        return false;
    const Index left = header.dataWindow().min.x;
    const Index width = header.dataWindow().max.x - left + 1;
    std::vector<std::pair<Imf::PixelType, const Imf::Slice*>> channels;
    Index rowWords = 0;
    for (auto named = header.channels().begin(); named != header.channels().end(); ++named) {
        const Imf::Channel& channel = named.channel();
        const Imf::Slice* slice = into.findSlice(named.name());
        if (!slice || slice->type != (channel.type == Imf::UINT ? Imf::UINT : Imf::FLOAT) ||
            channel.xSampling != 1 || channel.ySampling != 1)
            return false;
        channels.emplace_back(channel.type, slice);
        rowWords += width * (channel.type == Imf::HALF ? 1 : 2);
    }

    const Index blockRows = header.compression() == Imf::ZIP_COMPRESSION ? 16 : 1;
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
        inflater(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    std::vector<std::uint8_t> bytes;
    std::vector<std::uint16_t> words;
    for (Index top = first; top <= last; top += blockRows) {
        const Index rows = std::min(blockRows, last - top + 1);
        words.resize(rows * rowWords);
        bytes.resize(2 * words.size());
        const char* packed = nullptr;
        int size = 0;
        part.rawPixelData(static_cast<int>(top), packed, size);
        // A block that deflate would not shrink is stored as it is.
        if (size == std::ssize(bytes)) {
            std::memcpy(words.data(), packed, size);
        } else if (inflater && size < std::ssize(bytes) &&
                   libdeflate_zlib_decompress(inflater.get(), packed, size, bytes.data(),
                                              bytes.size(), nullptr) == LIBDEFLATE_SUCCESS) {
            sumSteps(bytes);
            joinHalves(bytes, words);
        } else {
            return false;
        }
        const std::uint16_t* next = words.data();
        for (Index y = top; y < top + rows; ++y) {
            for (const auto& [type, slice] : channels) {
                const Index place = y * static_cast<Index>(slice->yStride) +
                                    left * static_cast<Index>(slice->xStride);
                next = copyRow(next, type, width, slice->base + place, slice->xStride);
            }
        }
    }
    return true;
}

} // namespace deltascope::core
