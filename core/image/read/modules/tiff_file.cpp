#include "core/image/read/modules/tiff_file.h"

#include <array>
#include <cstdio>
#include <cstring>

namespace deltascope::core {

namespace {

/// The sizes of a directory's parts in bytes, which are larger in BigTIFF.
struct DirectoryWidths {
    int offset;
    int count;
    int entry;
};

DirectoryWidths widthsOf(TIFF* tiff)
{
    return TIFFIsBigTIFF(tiff) ? DirectoryWidths{8, 8, 20} : DirectoryWidths{4, 2, 12};
}

} // namespace

struct TiffFile::Callbacks {
    static TiffFile& of(thandle_t file) { return *static_cast<TiffFile*>(file); }

    static tmsize_t read(thandle_t file, tdata_t into, tmsize_t wanted)
    {
        TiffFile& self = of(file);
        const Bytes rest = self.m_bytes.subspan(std::min<toff_t>(self.m_position, size(file)));
        const tmsize_t count = std::min<tmsize_t>(wanted, std::ssize(rest));
        std::memcpy(into, rest.data(), count);
        self.m_position += count;
        return count;
    }

    static toff_t seek(thandle_t file, toff_t offset, int whence)
    {
        std::uint64_t& position = of(file).m_position;
        position = offset + (whence == SEEK_CUR ? position : whence == SEEK_END ? size(file) : 0);
        return position;
    }

    static toff_t size(thandle_t file) { return of(file).m_bytes.size(); }
    static int close(thandle_t /*file*/) { return 0; }

    static int error(TIFF* /*tiff*/, thandle_t file, const char* /*module*/, const char* format,
                     va_list arguments)
    {
        std::array<char, 256> message{};
        std::vsnprintf(message.data(), message.size(), format, arguments);
        if (!of(file).m_lostData)
            of(file).m_message = message.data();
        return 1;
    }

    /// Most warnings are about harmless tags. A few mean that libtiff has made up missing pixels,
    /// and those count as errors.
    static int warning(TIFF* tiff, thandle_t file, const char* module, const char* format,
                       va_list arguments)
    {
        const std::string_view source = module ? module : "";
        if (source == "JPEGLib" || source.starts_with("Fax") || source == "PackBitsDecode" ||
            std::string_view(format).starts_with("IO error")) {
            error(tiff, file, module, format, arguments);
            of(file).m_lostData = true;
        }
        return 1;
    }
};

TiffFile::TiffFile(Bytes bytes) : m_bytes(bytes)
{
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), Callbacks::error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), Callbacks::warning, this);
    m_tiff.reset(TIFFClientOpenExt("TIFF", "rm", this, Callbacks::read, Callbacks::read,
                                   Callbacks::seek, Callbacks::close, Callbacks::size, nullptr,
                                   nullptr, options.get()));
    check(m_tiff != nullptr);
}

std::uint64_t TiffFile::number(Bytes from, std::uint64_t offset, int count) const
{
    return (m_bytes[0] == 'I' ? littleEndian : bigEndian)(from, offset, count);
}

std::vector<std::uint64_t> TiffFile::directories(std::optional<std::uint64_t> first) const
{
    const auto [offsetBytes, countBytes, entryBytes] = widthsOf(handle());
    std::vector<std::uint64_t> offsets;
    for (std::uint64_t at = first.value_or(number(m_bytes, offsetBytes, offsetBytes)); at != 0;) {
        offsets.push_back(at);
        const std::uint64_t count = number(m_bytes, at, countBytes);
        if (offsets.size() > maxPages || count > m_bytes.size())
            throwDamaged("its list of pages does not end");
        at = number(m_bytes, at + countBytes + count * entryBytes, offsetBytes);
    }
    return offsets;
}

std::vector<TiffFile::Entry> TiffFile::entries() const
{
    const auto [offsetBytes, countBytes, entryBytes] = widthsOf(handle());
    const std::uint64_t start = TIFFCurrentDirOffset(handle());
    std::vector<Entry> found(number(m_bytes, start, countBytes));
    for (std::uint64_t at = start + countBytes; Entry & entry : found) {
        entry.tag = number(m_bytes, at, 2);
        entry.type = static_cast<TIFFDataType>(number(m_bytes, at + 2, 2));
        const std::uint64_t size = number(m_bytes, at + 4, offsetBytes) * TIFFDataWidth(entry.type);
        // A value that fits is stored in place of its offset.
        const std::uint64_t field = at + 4 + offsetBytes;
        const std::uint64_t offset =
            std::cmp_less_equal(size, offsetBytes) ? field : number(m_bytes, field, offsetBytes);
        if (offset <= m_bytes.size() && size <= m_bytes.size() - offset)
            entry.value = m_bytes.subspan(offset, size);
        at += entryBytes;
    }
    return found;
}

bool TiffFile::isSparse(std::uint32_t block) const
{
    // libtiff also gives zeros for the blocks that a damaged directory fails to list.
    return block < m_listedBlocks && TIFFGetStrileOffset(handle(), block) == 0 &&
           TIFFGetStrileByteCount(handle(), block) == 0;
}

void TiffFile::select(std::uint64_t offset)
{
    check(offset != 0 && TIFFSetSubDirectory(handle(), offset));
    if (const auto scheme = field<std::uint16_t>(TIFFTAG_COMPRESSION);
        !TIFFIsCODECConfigured(scheme))
        throwUnsupported("TIFF files with compression " + std::to_string(scheme));
    m_listedBlocks = 0;
    for (const Entry& entry : entries()) {
        if ((entry.tag == TIFFTAG_STRIPOFFSETS || entry.tag == TIFFTAG_TILEOFFSETS) &&
            !entry.value.empty())
            m_listedBlocks = entry.value.size() / TIFFDataWidth(entry.type);
    }
}

void TiffFile::checkRoomFor(Size size, int bitsPerPixel) const
{
    for (std::uint32_t block = 0; block < m_listedBlocks; ++block) {
        if (isSparse(block))
            return;
    }
    // These shrink data no more than 4096 times. Others, such as Zstandard, have no useful bound.
    constexpr std::array bounded{COMPRESSION_NONE, COMPRESSION_PACKBITS, COMPRESSION_LZW,
                                 COMPRESSION_JPEG, COMPRESSION_DEFLATE,  COMPRESSION_ADOBE_DEFLATE};
    if (std::ranges::count(bounded, field<std::uint16_t>(TIFFTAG_COMPRESSION)) > 0)
        checkRoom(size, 4096.0 * 8 / bitsPerPixel, m_bytes.size());
}

void TiffFile::check(bool succeeded) const
{
    if (!succeeded || m_lostData)
        throwDamaged(m_message.empty() ? "it cannot be decoded" : m_message);
}

} // namespace deltascope::core
