#pragma once

#include "core/io/decoding.h"

namespace deltascope::core {

/// The length of a TIFF file's chain of directories. To OpenImageIO a chain that is cut off looks
/// like one that ends. Throws DecodeError.
[[nodiscard]] inline std::size_t countTiffPages(Bytes bytes)
{
    const auto read = bytes[0] == 'I' ? littleEndian : bigEndian;
    const bool big = read(bytes, 2, 2) == '+';
    const int offsetBytes = big ? 8 : 4;
    const int countBytes = big ? 8 : 2;
    const int entryBytes = big ? 20 : 12;

    std::size_t pages = 0;
    for (std::uint64_t at = read(bytes, offsetBytes, offsetBytes); at != 0; ++pages) {
        const std::uint64_t entries = read(bytes, at, countBytes);
        if (pages > maxPages || entries > bytes.size())
            throwDamaged("its list of pages does not end");
        at = read(bytes, at + countBytes + entries * entryBytes, offsetBytes);
    }
    return pages;
}

} // namespace deltascope::core
