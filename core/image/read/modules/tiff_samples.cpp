#include "core/image/read/modules/tiff_samples.h"

#include "core/image/read/modules/tiff_tags.h"

#include <Imath/half.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace deltascope::core {

namespace {

using enum SampleType;

SampleType typeOf(int format, int bits)
{
    const bool whole = bits == 8 || bits == 16 || bits == 32;
    if (format == SAMPLEFORMAT_IEEEFP && (bits == 16 || bits == 32 || bits == 64))
        return bits == 16 ? Half : bits == 32 ? Float : Double;
    if (format == SAMPLEFORMAT_INT && whole)
        return bits == 8 ? Int8 : bits == 16 ? Int16 : Int32;
    if ((format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID) && bits > 0 && bits <= 32)
        return bits <= 8 ? UInt8 : bits <= 16 ? UInt16 : UInt32;
    throwInexact();
}

using Fetch = double (*)(const std::uint8_t* row, Index sample, int bits);

template <class Stored>
double fetchWhole(const std::uint8_t* row, Index sample, int /*bits*/)
{
    Stored value;
    std::copy_n(row + sample * sizeof value, sizeof value, reinterpret_cast<std::uint8_t*>(&value));
    return value;
}

/// libtiff gives 24-bit samples in the machine's byte order, like those of 16 and 32 bits.
double fetchThreeBytes(const std::uint8_t* row, Index sample, int /*bits*/)
{
    const auto read = std::endian::native == std::endian::little ? littleEndian : bigEndian;
    return static_cast<double>(read({row + 3 * sample, 3}, 0, 3));
}

double fetchPacked(const std::uint8_t* row, Index sample, int bits)
{
    std::uint32_t value = 0;
    for (Index bit = sample * bits; bit < (sample + 1) * bits; ++bit)
        value = value << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
    return value;
}

Fetch fetchFor(const TiffLayout& layout)
{
    constexpr std::array<Fetch, 9> byType{
        fetchWhole<std::uint8_t>, fetchWhole<std::int8_t>,   fetchWhole<std::uint16_t>,
        fetchWhole<std::int16_t>, fetchWhole<std::uint32_t>, fetchWhole<std::int32_t>,
        fetchWhole<Imath::half>,  fetchWhole<float>,         fetchWhole<double>};
    if (layout.bits % 8 != 0)
        return fetchPacked;
    return layout.bits == 24 ? fetchThreeBytes : byType.at(static_cast<std::size_t>(layout.type));
}

/// Reads both strips and tiles, by treating a strip as a tile as wide as the image.
template <class T>
class BlockReader {
public:
    BlockReader(const TiffFile& file, const TiffLayout& layout)
        : m_file(file), m_layout(layout), m_groupWidth(layout.hasPalette() ? 1 : 4),
          m_tiled(TIFFIsTiled(file.handle()))
    {
        const auto number = [&](std::uint32_t tag) -> Index {
            return file.field<std::uint32_t>(tag);
        };
        m_block = m_tiled ? Size{number(TIFFTAG_TILEWIDTH), number(TIFFTAG_TILELENGTH)}
                          : Size{layout.size.width,
                                 std::min(number(TIFFTAG_ROWSPERSTRIP), layout.size.height)};
        const bool planar =
            file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
        m_blockChannels = planar ? 1 : layout.channels;

        DecodeBudget().claim(m_block, m_blockChannels, sizeof(T));
        file.checkRoomFor(m_block, m_blockChannels * layout.bits);
        m_bytes.reshape({(m_block.width * m_blockChannels * layout.bits + 7) / 8, m_block.height});
        for (int first = 0; first < layout.channels; first += m_groupWidth)
            m_groups.emplace_back(layout.size, std::min(m_groupWidth, layout.channels - first));
    }

    std::vector<ChannelGroup> read(Index slice)
    {
        const Size size = m_layout.size;
        for (int plane = 0; plane < m_layout.channels; plane += m_blockChannels) {
            for (Index y = 0; y < size.height; y += m_block.height) {
                for (Index x = 0; x < size.width; x += m_block.width)
                    readBlock(intersection({x, y, m_block.width, m_block.height}, rectOf(size)),
                              slice, plane);
            }
        }
        std::vector<ChannelGroup> groups;
        groups.reserve(m_groups.size());
        for (kernels::HostBuffer<T>& buffer : m_groups)
            groups.push_back({{}, m_layout.type, Pixels(std::move(buffer))});
        return groups;
    }

private:
    void readBlock(Rect area, Index slice, int plane)
    {
        TIFF* tiff = m_file.handle();
        const auto bytes = m_bytes.view();
        const std::uint32_t block = m_tiled ? TIFFComputeTile(tiff, area.x, area.y, slice, plane)
                                            : TIFFComputeStrip(tiff, area.y, plane);
        if (m_file.isSparse(block))
            return fillSparse(area, plane);
        const tmsize_t count = (m_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
            tiff, block, bytes.data, bytes.size().area());
        m_file.check(count >= area.height * bytes.width);
        for (Index y = 0; y < area.height; ++y)
            unpackRow(bytes.row(y), {area.x, area.y + y}, area.width, plane);
    }

    void fillSparse(Rect area, int plane)
    {
        double value = sparseValue(m_file);
        if (std::is_integral_v<T> &&
            !(value >= std::numeric_limits<T>::lowest() && value <= std::numeric_limits<T>::max()))
            value = 0;
        for (int channel = plane; channel < plane + m_blockChannels; ++channel) {
            if (m_layout.hasPalette() && channel == 0 && value >= 1 << m_layout.bits)
                continue;
            const auto target = m_groups[channel / m_groupWidth].view().region(area);
            for (Index y = 0; y < area.height; ++y) {
                for (Index x = 0; x < area.width; ++x)
                    target.pixel(x, y)[channel % m_groupWidth] = static_cast<T>(value);
            }
        }
    }

    void unpackRow(const std::uint8_t* row, Point at, Index pixels, int plane)
    {
        const bool inverted = m_layout.photometric == PHOTOMETRIC_MINISWHITE;
        const bool signedLab = m_layout.photometric == PHOTOMETRIC_CIELAB &&
                               (m_layout.type == UInt8 || m_layout.type == UInt16);
        if (m_layout.bits == 8 * sizeof(T) && !inverted && !signedLab && m_groups.size() == 1 &&
            m_blockChannels == m_layout.channels) {
            std::memcpy(m_groups[0].view().pixel(at.x, at.y), row,
                        pixels * m_blockChannels * sizeof(T));
            return;
        }
        const Fetch fetch = fetchFor(m_layout);
        const double white = fullScale(m_layout.type);
        const bool stretched = m_layout.bits % 8 != 0 || m_layout.bits == 24;
        const double stretch = white / (std::ldexp(1.0, m_layout.bits) - 1);
        for (int c = 0; c < m_blockChannels; ++c) {
            const int channel = plane + c;
            const bool isIndex = m_layout.hasPalette() && channel == 0;
            const auto target = m_groups[channel / m_groupWidth].view();
            T* to = target.pixel(at.x, at.y) + channel % m_groupWidth;
            for (Index x = 0; x < pixels; ++x, to += target.channels) {
                double value = fetch(row, x * m_blockChannels + c, m_layout.bits);
                if (stretched && !isIndex)
                    value = std::round(value * stretch);
                if (signedLab && (channel == 1 || channel == 2))
                    value = std::fmod(value + (white + 1) / 2, white + 1);
                *to = static_cast<T>(inverted && channel == 0 ? white - value : value);
            }
        }
    }

    const TiffFile& m_file;
    const TiffLayout& m_layout;
    int m_groupWidth;
    bool m_tiled;
    Size m_block;
    int m_blockChannels = 1;
    kernels::HostBuffer<std::uint8_t> m_bytes;
    std::vector<kernels::HostBuffer<T>> m_groups;
};

} // namespace

TiffLayout::TiffLayout(const TiffFile& file)
    : size{file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
           file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH)},
      channels(file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
      bits(file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
      type(typeOf(file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT), bits))
{
    std::uint16_t tag = channels >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK;
    TIFFGetField(file.handle(), TIFFTAG_PHOTOMETRIC, &tag);
    photometric = tag;
    if (photometric == PHOTOMETRIC_LOGL || photometric == PHOTOMETRIC_LOGLUV)
        throwUnsupported("LogLuv TIFF files");
    // Inverting white-is-zero floats would merge small values.
    const bool small = type == UInt8 || type == UInt16;
    if ((hasPalette() && !small) ||
        (photometric == PHOTOMETRIC_MINISWHITE && !small && type != UInt32))
        throwInexact();
}

std::vector<ChannelGroup> readTiffSamples(const TiffFile& file, const TiffLayout& layout,
                                          Index slice)
{
    return withHeldType(layout.type,
                        [&]<class T>(T) { return BlockReader<T>(file, layout).read(slice); });
}

} // namespace deltascope::core
