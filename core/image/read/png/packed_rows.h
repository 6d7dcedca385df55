#pragma once

#include "core/image/read/png/chunks.h"

#include <optional>

namespace deltascope::core::png {

/// The fast path: the compressed rows of a still picture that is not interlaced and needs no
/// expansion.
class PackedRows {
public:
    /// Nothing if the file does not suit the fast path.
    [[nodiscard]] static std::optional<PackedRows> of(const File& file);

    /// Nothing if the data is faulty.
    [[nodiscard]] std::optional<Pixels> decode() const;

    /// Whether decode() would succeed, found in about half its time.
    [[nodiscard]] bool isSound() const;

    /// A file of these rows alone. It has no colour tags for a browser to apply, and no metadata.
    [[nodiscard]] std::string bareFile() const;

    [[nodiscard]] const Header& header() const { return m_header; }
    [[nodiscard]] Bytes compressed() const;

    /// What lies between zlib's header and its checksum, and that checksum, not yet verified.
    struct Stream {
        Bytes blocks;
        std::uint32_t checksum = 0;
    };
    /// Nothing if the header is unusual or faulty.
    [[nodiscard]] std::optional<Stream> stream() const;

private:
    using Buffer = kernels::HostBuffer<std::uint8_t>;

    PackedRows(const Header& header, std::span<const Chunk> data);
    [[nodiscard]] Index inflatedBytes() const;
    /// Returns the checksum that the stream claims, which is not yet verified.
    [[nodiscard]] std::optional<std::uint32_t> inflateInto(Buffer& buffer) const;

    Header m_header;
    Buffer m_compressed;
};

} // namespace deltascope::core::png
