#include "core/io/hash.h"

#include "core/io/descriptor.h"

#include <fmt/core.h>

#include <fcntl.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>

namespace deltascope::core {

namespace {

std::string hexadecimal(XXH128_hash_t hash)
{
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

} // namespace

std::string hashOf(Bytes bytes)
{
    return hexadecimal(XXH3_128bits(bytes.data(), bytes.size()));
}

std::string hashOfFile(const std::filesystem::path& path)
try {
    if (!is_regular_file(path))
        return {};
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    XXH3_state_t state{};
    XXH3_128bits_reset(&state);
    std::array<std::uint8_t, 1 << 16> piece{};
    while (const std::size_t count = file.read(piece))
        XXH3_128bits_update(&state, piece.data(), count);
    return hexadecimal(XXH3_128bits_digest(&state));
} catch (const std::system_error&) {
    return {};
}

} // namespace deltascope::core
