#include "core/base/text.h"
#include "core/image/read/decoding.h"
#include "core/image/read/format.h"
#include "core/image/read/tags.h"

#include <fitsio.h>

#include <array>
#include <cmath>

namespace deltascope::core {

namespace {

void check(int status)
{
    if (status == 0)
        return;
    fits_clear_errmsg();
    if (status == END_OF_FILE || status == READ_ERROR)
        throwTruncated();
    std::array<char, FLEN_STATUS> message{};
    fits_get_errstatus(status, message.data());
    throwDamaged(message.data());
}

/// The type of the samples, and the offset that FITS adds to stored numbers to give that type.
struct FitsType {
    int bitpix = 0;
    double offset = 0;
    SampleType type = SampleType::UInt8;
};

/// FITS has only unsigned bytes and signed words. A certain BZERO stands for the other sign.
FitsType fitsTypeOf(int bitpix, double zero)
{
    using enum SampleType;
    constexpr auto types = std::to_array<FitsType>({{8, -0x80, Int8},
                                                    {8, 0, UInt8},
                                                    {16, 0x8000, UInt16},
                                                    {16, 0, Int16},
                                                    {32, 0x80000000, UInt32},
                                                    {32, 0, Int32},
                                                    {64, 0, Double},
                                                    {-32, 0, Float},
                                                    {-64, 0, Double}});
    for (const FitsType& known : types) {
        if (known.bitpix == bitpix && (known.offset == zero || known.offset == 0))
            return known;
    }
    throwDamaged("its BITPIX is not valid");
}

/// A file is a row of units, each a header with an optional image or table.
class FitsReader {
public:
    explicit FitsReader(Bytes bytes) : m_bytes(bytes), m_size(bytes.size())
    {
        // cfitsio reads whole blocks, and some writers do not pad the last one.
        constexpr std::size_t blockBytes = 2880;
        if (m_size % blockBytes != 0) {
            m_size += blockBytes - m_size % blockBytes;
            m_padded = asText(bytes);
            m_padded.resize(m_size);
        }
        m_memory = m_padded.empty() ? const_cast<char*>(asText(bytes).data()) : m_padded.data();
        fitsfile* file = nullptr;
        fits_open_memfile(&file, "image", READONLY, &m_memory, &m_size, 0, nullptr, &m_status);
        m_file.reset(file);
        check(m_status);
    }

    Image read()
    {
        for (;;) {
            const Bytes rest = readUnit();
            const std::string_view next = asText(rest).substr(0, 8);
            if (next.empty() || !std::string_view("XTENSION").starts_with(next)) {
                if (std::ranges::any_of(rest, [](int byte) { return byte != 0 && byte != ' '; }))
                    m_image.unproven.push_back({"special records in FITS files", hashOf(rest)});
                break;
            }
            check(fits_movrel_hdu(m_file.get(), 1, nullptr, &m_status));
        }
        if (m_image.pages.empty())
            throwUnsupported(m_image.unproven.empty() ? "FITS files without data" : "FITS tables");
        return std::move(m_image);
    }

private:
    struct Close {
        void operator()(fitsfile* file) const
        {
            int ignored = 0;
            fits_close_file(file, &ignored);
        }
    };

    /// Returns the bytes after the current unit.
    Bytes readUnit()
    {
        LONGLONG start = 0;
        LONGLONG dataStart = 0;
        LONGLONG end = 0;
        int kind = 0;
        fits_get_hduaddrll(m_file.get(), &start, &dataStart, &end, &m_status);
        check(fits_get_hdu_type(m_file.get(), &kind, &m_status));
        // The header's own numbers give the size of any unit's data, without its padding.
        double samples = number("NAXIS", 0) > 0 ? 1 : 0;
        for (int axis = 1; axis <= number("NAXIS", 0); ++axis)
            samples *= number("NAXIS" + std::to_string(axis), 0);
        const double dataBytes =
            (samples + number("PCOUNT", 0)) * std::abs(number("BITPIX", 8)) / 8;
        if (dataStart + dataBytes > m_bytes.size() || end < dataStart)
            throwTruncated();
        const std::size_t next = std::min<std::size_t>(end, m_bytes.size());

        const std::size_t firstPage = m_image.pages.size();
        if (kind == IMAGE_HDU && samples > 0)
            readImage();
        else if (end > dataStart)
            m_image.unproven.push_back(
                {"FITS tables", hashOf(m_bytes.subspan(start, next - start))});
        addCards(firstPage < m_image.pages.size() ? m_image.pages[firstPage].attributes
                                                  : m_image.attributes);
        return m_bytes.subspan(next);
    }

    [[nodiscard]] double number(const std::string& keyword, double otherwise) const
    {
        double value = 0;
        int status = 0;
        fits_read_key_dbl(m_file.get(), keyword.c_str(), &value, nullptr, &status);
        return status == 0 ? value : otherwise;
    }

    void addCards(std::vector<Attribute>& attributes)
    {
        constexpr std::array readElsewhere{"SIMPLE", "XTENSION", "EXTEND", "PCOUNT",
                                           "GCOUNT", "BSCALE",   "BZERO"};
        int count = 0;
        check(fits_get_hdrspace(m_file.get(), &count, nullptr, &m_status));
        for (int card = 1; card <= count; ++card) {
            std::array<char, FLEN_CARD> keyword{};
            std::array<char, FLEN_CARD> value{};
            std::array<char, FLEN_CARD> comment{};
            int ignored = 0;
            fits_read_keyn(m_file.get(), card, keyword.data(), value.data(), comment.data(),
                           &ignored);
            const std::string name = keyword.data();
            // Cards such as HISTORY have only a comment. Texts are padded inside their quotes.
            std::string_view text = value[0] ? value.data() : comment.data();
            if (text.size() >= 2 && text.starts_with('\'') && text.ends_with('\''))
                text = text.substr(1, text.find_last_not_of(' ', text.size() - 2));
            if (std::ranges::count(readElsewhere, name) == 0)
                attributes.push_back(
                    {name, std::string(text),
                     name == "BUNIT" ? Attribute::Role::Meaning : Attribute::Role::Metadata});
        }
    }

    /// Three planes are red, green and blue. Any other number of them are pages.
    void readImage()
    {
        constexpr int mostAxes = 99;
        std::vector<LONGLONG> axes(mostAxes, 1);
        int bitpix = 0;
        int axisCount = 0;
        check(fits_get_img_paramll(m_file.get(), mostAxes, &bitpix, &axisCount, axes.data(),
                                   &m_status));
        const double scale = number("BSCALE", 1);
        const double zero = number("BZERO", 0);
        const FitsType type = fitsTypeOf(bitpix, zero);
        check(fits_set_bscale(m_file.get(), 1, type.offset, &m_status));

        const Size size{axes[0], axes[1]};
        const int channels = axisCount == 3 && axes[2] == 3 ? 3 : 1;
        double planes = 1;
        std::vector<std::string> shape;
        for (int axis = 2; axis < std::min(axisCount, mostAxes); ++axis) {
            planes *= axes[axis];
            shape.push_back(std::to_string(axes[axis]));
        }
        const std::size_t firstPage = m_image.pages.size();
        for (Index plane = 0; plane < planes; plane += channels)
            m_image.pages.push_back(readPlanes(size, plane, channels, type));
        if (firstPage == m_image.pages.size())
            return;
        std::vector<Attribute>& attributes = m_image.pages[firstPage].attributes;
        attributes = {meaningOf("scale", scale), meaningOf("offset", zero - type.offset * scale)};
        // The samples are quantities, so two types cannot be brought to one scale.
        attributes.push_back(meaningOf("full scale", fullScale(type.type)));
        const double blank = bitpix > 0 ? number("BLANK", number("ZBLANK", NAN)) : NAN;
        attributes.push_back(std::isnan(blank)
                                 ? Attribute{"blank value", "none", Attribute::Role::Meaning}
                                 : meaningOf("blank value", blank));
        if (shape.size() > 1)
            attributes.push_back(
                {"arrangement of planes", joined(shape, "x"), Attribute::Role::Meaning});
    }

    Page readPlanes(Size size, Index first, int channels, const FitsType& type)
    {
        DecodeBudget().claim(size, channels, sizeof(double));
        kernels::HostBuffer<double> planes({size.width, size.height * channels});
        const std::span samples(planes.view().data, planes.size().area());
        // Compressed floats mark NaN with an integer, which cfitsio replaces only on request.
        double missing =
            type.bitpix < 0 && fits_is_compressed_image(m_file.get(), &m_status) ? NAN : 0;
        int anyMissing = 0;
        check(fits_read_img(m_file.get(), TDOUBLE, 1 + first * size.area(), std::ssize(samples),
                            &missing, samples.data(), &anyMissing, &m_status));
        const auto isRounded = [](double sample) { return std::abs(sample) >= 0x1p53; };
        if (type.bitpix == LONGLONG_IMG && std::ranges::any_of(samples, isRounded))
            throwInexact();

        // The first stored row is the bottom one.
        const auto readRow = [&](Index y, std::span<double> row) {
            for (int c = 0; c < channels; ++c) {
                const double* from = planes.view().row((c + 1) * size.height - 1 - y);
                for (Index x = 0; x < size.width; ++x)
                    row[x * channels + c] = from[x];
            }
        };
        return pageFromRows(m_budget, size, usualChannelNames(channels), type.type, readRow);
    }

    Bytes m_bytes;
    std::string m_padded;
    // cfitsio keeps the addresses of these two.
    void* m_memory = nullptr;
    std::size_t m_size;
    int m_status = 0;
    std::unique_ptr<fitsfile, Close> m_file;
    DecodeBudget m_budget;
    Image m_image;
};

Image decode(Bytes bytes, std::string_view /*key*/)
{
    return FitsReader(bytes).read();
}

} // namespace

extern "C" [[gnu::visibility("default")]] const ImageModule deltascopeModule{{}, decode, nullptr};

} // namespace deltascope::core
