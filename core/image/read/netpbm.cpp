#include "core/image/read/netpbm.h"

#include "core/image/read/tags.h"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>

namespace deltascope::core {

namespace {

constexpr std::string_view blanks = " \t\r\n\v\f";

/// Reads the words of a header, skipping comments, and the raw bytes after it.
class Scanner {
public:
    explicit Scanner(Bytes bytes) : m_rest(asText(bytes)) {}

    /// Skips blanks and comments; false at the end of the file.
    bool more()
    {
        for (;;) {
            skipTo(m_rest.find_first_not_of(blanks));
            if (!m_rest.starts_with('#'))
                return !m_rest.empty();
            skipTo(m_rest.find_first_of("\r\n"));
        }
    }

    std::string_view word(std::size_t longest = std::string_view::npos)
    {
        if (!more())
            throwTruncated();
        const std::string_view start = m_rest.substr(0, longest);
        return asText(take(start.substr(0, start.find_first_of(" \t\r\n\v\f#")).size()));
    }

    template <class T = Index>
    T number(std::size_t longest = std::string_view::npos)
    {
        const std::string_view text = word(longest);
        T value{};
        const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
        if (error != std::errc{} || end != text.end())
            throwDamaged("a number is not valid");
        return value;
    }

    /// Without the blanks around it.
    std::string_view restOfLine()
    {
        skipTo(m_rest.find_first_not_of(" \t"));
        const std::string_view line = m_rest.substr(0, m_rest.find('\n'));
        skipTo(line.size());
        return line.substr(0, line.find_last_not_of(blanks) + 1);
    }

    Bytes take(std::size_t count)
    {
        if (count > m_rest.size())
            throwTruncated();
        const Bytes taken = asBytes(m_rest.substr(0, count));
        m_rest.remove_prefix(count);
        return taken;
    }

    /// The binary samples after a header. One blank separates them from it. CR LF counts as one
    /// blank only if the rest of the file then has exactly the right length.
    Bytes raster(std::size_t count)
    {
        if (m_rest.starts_with('#'))
            skipTo(m_rest.find_first_of("\r\n"));
        take(m_rest.starts_with("\r\n") && m_rest.size() == count + 2 ? 2 : 1);
        return take(count);
    }

    [[nodiscard]] std::size_t bytesLeft() const { return m_rest.size(); }
    [[nodiscard]] bool atAnotherImage() { return more() && m_rest.starts_with('P'); }

private:
    void skipTo(std::size_t offset) { m_rest.remove_prefix(std::min(offset, m_rest.size())); }

    std::string_view m_rest;
};

struct Header {
    char kind = 0; ///< The letter after P.
    Size size;
    int channels = 1;
    Index maximum = 1;
    double scale = 0;           ///< PFM only: negative for little-endian samples.
    std::string_view tupleType; ///< PAM only.

    [[nodiscard]] bool isFloat() const { return kind == 'f' || kind == 'F'; }
    [[nodiscard]] bool isBitmap() const { return kind == '1' || kind == '4'; }
    [[nodiscard]] bool isText() const { return kind <= '3'; }
    [[nodiscard]] int sampleBytes() const { return isFloat() ? 4 : 1 + int{maximum > 0xFF}; }
    [[nodiscard]] Index rowBytes() const
    {
        return isBitmap() ? (size.width + 7) / 8 : size.width * channels * sampleBytes();
    }
};

void readPamFields(Scanner& scanner, Header& header)
{
    for (std::string_view key = scanner.word(); key != "ENDHDR"; key = scanner.word()) {
        if (key == "WIDTH")
            header.size.width = scanner.number();
        else if (key == "HEIGHT")
            header.size.height = scanner.number();
        else if (key == "DEPTH")
            header.channels = scanner.number<int>();
        else if (key == "MAXVAL")
            header.maximum = scanner.number();
        else if (key == "TUPLTYPE")
            header.tupleType = scanner.restOfLine();
    }
}

/// A PAM file's last channel is alpha only if its type says so, or it has no type.
std::vector<std::string> channelNamesOf(const Header& header)
{
    const std::string_view type = header.tupleType;
    std::vector<std::string> names = numberedChannelNames(header.channels);
    if (type.starts_with("CMYK") && header.channels >= 4)
        std::ranges::copy(std::array{"C", "M", "Y", "K"}, names.begin());
    else if (const auto alpha = std::ranges::find(names, "A");
             alpha != names.end() && !type.empty())
        *alpha = "channel" + std::to_string(alpha - names.begin());
    if (type.ends_with("_ALPHA") && header.channels > 1)
        names.back() = "A";
    return names;
}

Header readHeader(Scanner& scanner)
{
    const std::string_view magic = scanner.word();
    if (magic.size() != 2 || std::string_view("1234567fF").find(magic[1]) == std::string_view::npos)
        throwDamaged("its header is not valid");
    Header header;
    header.kind = magic[1];
    if (header.kind == '7') {
        readPamFields(scanner, header);
    } else {
        header.size = {scanner.number(), scanner.number()};
        header.channels = header.kind == '3' || header.kind == '6' || header.kind == 'F' ? 3 : 1;
        if (header.isFloat())
            header.scale = scanner.number<double>();
        else if (!header.isBitmap())
            header.maximum = scanner.number();
    }
    if (header.maximum < 1 || header.maximum > 0xFFFF)
        throwDamaged("its header is not valid");
    return header;
}

/// Samples are stretched to the type's full range, which keeps different ones different.
template <class T>
Pixels readIntegers(Scanner& scanner, const Header& header)
{
    constexpr Index full = std::numeric_limits<T>::max();
    const Bytes raster =
        header.isText() ? Bytes{} : scanner.raster(header.rowBytes() * header.size.height);
    const auto stored = [&](Index y, Index i) -> Index {
        if (header.isText())
            return header.isBitmap() ? 1 - scanner.number(1) : scanner.number();
        const std::uint8_t* row = raster.data() + y * header.rowBytes();
        if (header.isBitmap())
            return 1 - (row[i / 8] >> (7 - i % 8) & 1);
        return sizeof(T) == 1 ? row[i] : row[2 * i] << 8 | row[2 * i + 1];
    };

    kernels::HostBuffer<T> buffer(header.size, header.channels);
    const auto target = buffer.view();
    for (Index y = 0; y < target.height; ++y) {
        for (Index i = 0; i < target.rowSamples(); ++i) {
            const Index value = stored(y, i);
            if (value < 0 || value > header.maximum)
                throwDamaged("a sample is above the stated maximum");
            target.row(y)[i] = header.maximum == full
                                   ? value
                                   : (value * full + header.maximum / 2) / header.maximum;
        }
    }
    return Pixels(std::move(buffer));
}

Pixels readFloats(Scanner& scanner, const Header& header)
{
    const Bytes raster = scanner.raster(header.rowBytes() * header.size.height);
    const auto read = std::signbit(header.scale) ? littleEndian : bigEndian;
    kernels::HostBuffer<float> buffer(header.size, header.channels);
    const auto target = buffer.view();
    std::size_t offset = 0;
    for (Index y = target.height - 1; y >= 0; --y) {
        for (Index i = 0; i < target.rowSamples(); ++i, offset += sizeof(float))
            target.row(y)[i] = std::bit_cast<float, std::uint32_t>(read(raster, offset, 4));
    }
    return Pixels(std::move(buffer));
}

Page readPage(Scanner& scanner, const Header& header)
{
    if (header.isFloat()) {
        Page page = pageOf(readFloats(scanner, header), SampleType::Float);
        page.attributes = {meaningOf("scale", std::abs(header.scale))};
        return page;
    }
    const bool wide = header.sampleBytes() == 2;
    const SampleType type = wide ? SampleType::UInt16 : SampleType::UInt8;
    const Pixels pixels =
        (wide ? readIntegers<std::uint16_t> : readIntegers<std::uint8_t>)(scanner, header);
    if (header.channels <= kernels::maxChannels)
        return {{}, header.size, {{channelNamesOf(header), type, pixels}}};
    DecodeBudget budget;
    return pageFromRows(
        budget, header.size, channelNamesOf(header), type, [&](Index y, std::span<double> row) {
            for (Index i = 0; i < std::ssize(row); ++i)
                row[i] =
                    pixels.sample({i / header.channels, y}, static_cast<int>(i % header.channels));
        });
}

/// Stretching rounds unless the maximum divides 65535, so levels of two other maxima can meet.
Attribute maximumOf(const Header& header)
{
    return {"maximum level",
            0xFFFF % header.maximum == 0 ? "a divisor of 65535" : std::to_string(header.maximum),
            Attribute::Role::Meaning};
}

} // namespace

Image decodeNetpbm(Bytes bytes)
{
    Image image;
    Scanner scanner(bytes);
    DecodeBudget budget;
    do {
        const Header header = readHeader(scanner);
        budget.claim(header.size, header.channels, header.sampleBytes());
        if (header.isText())
            checkRoom(header.size, 1.0 / header.channels, scanner.bytesLeft() + 1);
        image.pages.push_back(readPage(scanner, header));
        if (!header.isFloat())
            image.pages.back().attributes.push_back(maximumOf(header));
    } while (scanner.atAnotherImage());
    if (scanner.more())
        throwDamaged("it holds more samples than its header states");
    return image;
}

} // namespace deltascope::core
