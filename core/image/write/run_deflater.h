#pragma once

#include "core/base/file.h"

#include <vector>

namespace deltascope::core::png {

/// Compresses one piece of a zlib stream, using only runs of one byte and deflate's fixed codes.
/// Unlike libdeflate's streams, pieces can be made on several threads and joined.
class RunDeflater {
public:
    RunDeflater();

    void add(Bytes bytes);

    /// The zlib stream of all that was added to the pieces, in their order. The pieces are
    /// consumed.
    [[nodiscard]] static std::string join(std::span<RunDeflater> pieces);

private:
    void putBits(std::uint32_t bits, int count);
    void putSymbol(int symbol);
    void putRepeat(std::size_t length);
    void finish(bool last);

    std::string m_packed;
    std::uint64_t m_pending = 0;
    int m_pendingBits = 0;
    std::uint32_t m_checksum = 1;
    std::int64_t m_addedBytes = 0;
};

} // namespace deltascope::core::png
