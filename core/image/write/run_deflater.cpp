#include "core/image/write/run_deflater.h"

#include <libdeflate.h>
#include <zlib.h>

#include <array>
#include <bit>
#include <cstring>

// The codes and their numbers are those of RFC 1951, section 3.2.

namespace deltascope::core::png {

namespace {

constexpr int endOfBlock = 256;
constexpr std::size_t shortestRepeat = 3;
constexpr std::size_t longestRepeat = 258;

struct Code {
    std::uint32_t bits = 0;
    int count = 0;
};

/// Deflate stores a code from its highest bit, and everything else from the lowest.
constexpr Code reversed(int bits, int count)
{
    Code code{0, count};
    for (int i = 0; i < count; ++i)
        code.bits = code.bits << 1 | (bits >> i & 1);
    return code;
}

constexpr auto fixedCodes = [] {
    std::array<Code, 286> codes;
    for (int symbol = 0; symbol < std::ssize(codes); ++symbol) {
        if (symbol < 144)
            codes[symbol] = reversed(0x30 + symbol, 8);
        else if (symbol < 256)
            codes[symbol] = reversed(0x190 + symbol - 144, 9);
        else if (symbol < 280)
            codes[symbol] = reversed(symbol - 256, 7);
        else
            codes[symbol] = reversed(0xC0 + symbol - 280, 8);
    }
    return codes;
}();

/// How many times the first byte is repeated directly after itself.
std::size_t repeatsOfFirst(Bytes bytes)
{
    constexpr std::size_t stride = 16;
    std::size_t count = 0;
    while (count + stride < bytes.size() &&
           std::memcmp(&bytes[count], &bytes[count + 1], stride) == 0)
        count += stride;
    while (count + 1 < bytes.size() && bytes[count + 1] == bytes[0])
        ++count;
    return count;
}

} // namespace

RunDeflater::RunDeflater()
{
    constexpr std::uint32_t fixedBlock = 0b010;
    putBits(fixedBlock, 3);
}

void RunDeflater::add(Bytes bytes)
{
    m_checksum = libdeflate_adler32(m_checksum, bytes.data(), bytes.size());
    m_addedBytes += std::ssize(bytes);
    while (!bytes.empty()) {
        std::size_t repeats = repeatsOfFirst(bytes);
        const std::uint8_t value = bytes.front();
        bytes = bytes.subspan(1 + repeats);
        putSymbol(value);
        for (; repeats >= shortestRepeat; repeats -= std::min(repeats, longestRepeat))
            putRepeat(std::min(repeats, longestRepeat));
        for (; repeats > 0; --repeats)
            putSymbol(value);
    }
}

std::string RunDeflater::join(std::span<RunDeflater> pieces)
{
    std::string stream = "\x78\x01";
    uLong checksum = 1;
    for (RunDeflater& piece : pieces) {
        piece.finish(&piece == &pieces.back());
        stream += piece.m_packed;
        checksum = adler32_combine(checksum, piece.m_checksum, piece.m_addedBytes);
    }
    for (const int shift : {24, 16, 8, 0})
        stream += static_cast<char>(checksum >> shift);
    return stream;
}

void RunDeflater::putBits(std::uint32_t bits, int count)
{
    m_pending |= std::uint64_t{bits} << m_pendingBits;
    for (m_pendingBits += count; m_pendingBits >= 8; m_pendingBits -= 8, m_pending >>= 8)
        m_packed += static_cast<char>(m_pending);
}

void RunDeflater::putSymbol(int symbol)
{
    putBits(fixedCodes[symbol].bits, fixedCodes[symbol].count);
}

void RunDeflater::putRepeat(std::size_t length)
{
    constexpr int distanceBits = 5; // All 0, for a distance of 1.
    const auto excess = static_cast<std::uint32_t>(length - shortestRepeat);
    const bool longest = length == longestRepeat;
    const int extraBits = longest ? 0 : std::max(0, static_cast<int>(std::bit_width(excess)) - 3);
    putSymbol(longest ? 285 : 257 + 4 * extraBits + static_cast<int>(excess >> extraBits));
    putBits(excess & ((1U << extraBits) - 1), extraBits + distanceBits);
}

/// An empty stored block ends the piece on a whole byte.
void RunDeflater::finish(bool last)
{
    putSymbol(endOfBlock);
    putBits(last ? 1 : 0, 3);
    putBits(0, (8 - m_pendingBits) % 8);
    putBits(0xFFFF0000, 32);
}

} // namespace deltascope::core::png
