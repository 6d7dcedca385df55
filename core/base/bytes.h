#pragma once

#include "core/base/geometry.h"

#include <functional>
#include <span>
#include <string>

namespace deltascope::core {

using Bytes = std::span<const std::uint8_t>;

/// The most that one file, of any kind, may decode to.
inline constexpr Index maxDecodedBytes = Index{16} << 30;

[[nodiscard]] inline Bytes asBytes(std::string_view text)
{
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

[[nodiscard]] inline std::string_view asText(Bytes bytes)
{
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// The unsigned number in `count` bytes at `offset`. Throws DecodeError past the end.
[[nodiscard]] std::uint64_t bigEndian(Bytes bytes, std::uint64_t offset, int count);
[[nodiscard]] std::uint64_t littleEndian(Bytes bytes, std::uint64_t offset, int count);

/// The 128-bit XXH3 in hexadecimal, as `xxh128sum` prints it.
[[nodiscard]] std::string hashOf(Bytes bytes);
/// The same for the pieces that `next` returns, up to the first empty one.
[[nodiscard]] std::string hashOfPieces(const std::function<Bytes()>& next);

} // namespace deltascope::core
