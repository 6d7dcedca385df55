#include "core/base/bytes.h"

#include "core/base/error.h"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <utility>

namespace deltascope::core {

std::uint64_t bigEndian(Bytes bytes, std::uint64_t offset, int count)
{
    if (offset > bytes.size() || std::cmp_less(bytes.size() - offset, count))
        throwTruncated();
    std::uint64_t value = 0;
    for (const std::uint8_t byte : bytes.subspan(offset, count))
        value = value << 8 | byte;
    return value;
}

std::uint64_t littleEndian(Bytes bytes, std::uint64_t offset, int count)
{
    return __builtin_bswap64(bigEndian(bytes, offset, count)) >> (64 - 8 * count);
}

std::string hashOf(Bytes bytes)
{
    return hashOfPieces([&] { return std::exchange(bytes, {}); });
}

std::string hashOfPieces(const std::function<Bytes()>& next)
{
    XXH3_state_t state{};
    XXH3_128bits_reset(&state);
    for (Bytes piece = next(); !piece.empty(); piece = next())
        XXH3_128bits_update(&state, piece.data(), piece.size());
    const XXH128_hash_t hash = XXH3_128bits_digest(&state);
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

} // namespace deltascope::core
