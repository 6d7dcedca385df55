#include "core/image/read/png/checksum.h"

#include <libdeflate.h>

#include <cstring>

namespace deltascope::core::png {

namespace {

constexpr std::size_t blockBytes = 256;

bool isZeroBlock(const std::uint8_t* block)
{
    using Words = std::uint64_t __attribute__((vector_size(16)));
    Words any{};
#pragma GCC unroll 16
    for (std::size_t i = 0; i < blockBytes; i += sizeof any) {
        Words next;
        std::memcpy(&next, block + i, sizeof next);
        any |= next;
    }
    return (any[0] | any[1]) == 0;
}

} // namespace

std::uint32_t adler32(std::uint32_t checksum, Bytes bytes)
{
    constexpr std::uint64_t modulus = 65521;
    const auto blocksWhile = [&](bool zero) {
        std::size_t length = 0;
        while (length + blockBytes <= bytes.size() && isZeroBlock(&bytes[length]) == zero)
            length += blockBytes;
        const Bytes taken = bytes.first(length);
        bytes = bytes.subspan(length);
        return taken;
    };
    while (bytes.size() >= blockBytes) {
        // A zero leaves the low half as it is, and adds it to the high half.
        const std::uint32_t low = checksum & 0xFFFF;
        checksum = ((checksum >> 16) + blocksWhile(true).size() * low) % modulus << 16 | low;
        const Bytes others = blocksWhile(false);
        checksum = libdeflate_adler32(checksum, others.data(), others.size());
    }
    return bytes.empty() ? checksum : libdeflate_adler32(checksum, bytes.data(), bytes.size());
}

} // namespace deltascope::core::png
