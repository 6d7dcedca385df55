#pragma once

#include "core/image/read/decoding.h"

#include <tiffio.h>

namespace deltascope::core {

/// libtiff on bytes in memory. It prints nothing: what it reports becomes a DecodeError.
class TiffFile {
public:
    explicit TiffFile(Bytes bytes);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    [[nodiscard]] TIFF* handle() const { return m_tiff.get(); }

    /// A tag as the file stores it, before libtiff repairs or adds anything.
    struct Entry {
        std::uint32_t tag = 0;
        TIFFDataType type = TIFF_NOTYPE;
        Bytes value; ///< Empty if it lies outside the file.
    };

    [[nodiscard]] Bytes bytes() const { return m_bytes; }

    /// The unsigned number in `count` bytes at `offset`, in the file's byte order.
    [[nodiscard]] std::uint64_t number(Bytes from, std::uint64_t offset, int count) const;

    /// The offsets of the chain of directories that starts at `first`, or else of the main chain.
    /// Throws if the chain is cut off, which libtiff would take for its end.
    [[nodiscard]] std::vector<std::uint64_t>
    directories(std::optional<std::uint64_t> first = {}) const;

    /// Those of the current directory.
    [[nodiscard]] std::vector<Entry> entries() const;

    /// Whether the writer has left out a strip or tile, as GDAL does with empty ones.
    [[nodiscard]] bool isSparse(std::uint32_t block) const;

    /// Makes a directory the current one.
    void select(std::uint64_t offset);

    /// Throws unless a call to libtiff `succeeded`, and lost no data on the way.
    void check(bool succeeded) const;

    /// Throws if the file is too short for so many pixels under the current directory's
    /// compression.
    void checkRoomFor(Size size, int bitsPerPixel) const;

    /// A tag of the current directory, or its default. T is the type that libtiff gives it.
    template <class T>
    [[nodiscard]] T field(std::uint32_t tag) const
    {
        T value{};
        TIFFGetFieldDefaulted(handle(), tag, &value);
        return value;
    }

    /// The same for a tag with a count.
    template <class Count, class T>
    [[nodiscard]] std::span<const T> list(std::uint32_t tag) const
    {
        Count count = 0;
        const T* values = nullptr;
        return TIFFGetField(handle(), tag, &count, &values) ? std::span(values, count)
                                                            : std::span<const T>{};
    }

private:
    struct Callbacks;

    Bytes m_bytes;
    std::uint64_t m_position = 0;
    std::size_t m_listedBlocks = 0; ///< Strips or tiles that the current directory has offsets for.
    std::string m_message;
    bool m_lostData = false;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> m_tiff{nullptr, TIFFClose};
};

} // namespace deltascope::core
