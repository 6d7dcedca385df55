#include "core/base/machine.h"
#include "core/image/read/format.h"
#include "core/image/read/modules/oiio.h"
#include "core/image/read/modules/oiio_variants.h"
#include "core/image/read/orientation.h"
#include "core/image/read/tags.h"

#include <Imath/half.h>
#include <OpenImageIO/imageio.h>

namespace deltascope::core {

namespace {

using OIIO::ImageSpec;
using OIIO::TypeDesc;

/// Only Photoshop names its channels. For the rest they go by their count, since OpenImageIO's
/// alpha_channel is wrong for some formats.
std::vector<std::string> channelNames(const ImageSpec& spec, std::string_view format)
{
    if (format != "psd")
        return numberedChannelNames(spec.nchannels);
    std::vector<std::string> names;
    for (const std::string& name : spec.channelnames)
        addChannelName(names, name);
    return names;
}

/// Leaves out what OpenImageIO says about its own reading, and the profile, which is a colour tag.
void addAttributes(const ImageSpec& spec, std::vector<Attribute>& attributes)
{
    for (const OIIO::ParamValue& value : spec.extra_attribs) {
        const std::string& name = value.name().string();
        if (!name.starts_with("oiio:") && !name.starts_with("ICCProfile"))
            attributes.push_back({name, attributeText(asBytes(value.get_string()))});
    }
}

/// One slice of a subimage as the file stores it, with each channel in its own type.
struct Slice {
    const ImageSpec& spec;
    kernels::HostView<const std::uint8_t> bytes; ///< One "channel" for each byte of a pixel.
};

template <class Stored, class T>
ChannelGroup extract(const Slice& slice, int first, int count, SampleType type)
{
    kernels::HostBuffer<T> buffer(slice.bytes.size(), count);
    const auto target = buffer.view();
    const std::size_t offset = slice.spec.pixel_bytes(0, first, true);
    parallelRows(target.size(), [&](Index y) {
        const std::uint8_t* from = slice.bytes.row(y) + offset;
        T* to = target.row(y);
        for (Index x = 0; x < target.width; ++x, from += slice.bytes.channels) {
            for (int c = 0; c < count; ++c) {
                Stored value;
                std::copy_n(from + c * sizeof value, sizeof value,
                            reinterpret_cast<std::uint8_t*>(&value));
                *to++ = +value;
            }
        }
    });
    return {{}, type, Pixels(std::move(buffer))};
}

ChannelGroup extractGroup(const Slice& slice, int first, int count)
{
    switch (slice.spec.channelformat(first).basetype) {
    case TypeDesc::UINT8:
        return extract<std::uint8_t, std::uint8_t>(slice, first, count, SampleType::UInt8);
    case TypeDesc::INT8:
        return extract<std::int8_t, std::int16_t>(slice, first, count, SampleType::Int8);
    case TypeDesc::UINT16:
        return extract<std::uint16_t, std::uint16_t>(slice, first, count, SampleType::UInt16);
    case TypeDesc::INT16:
        return extract<std::int16_t, std::int16_t>(slice, first, count, SampleType::Int16);
    case TypeDesc::UINT32:
        return extract<std::uint32_t, double>(slice, first, count, SampleType::UInt32);
    case TypeDesc::INT32:
        return extract<std::int32_t, double>(slice, first, count, SampleType::Int32);
    case TypeDesc::HALF:
        return extract<Imath::half, float>(slice, first, count, SampleType::Half);
    case TypeDesc::FLOAT:
        return extract<float, float>(slice, first, count, SampleType::Float);
    case TypeDesc::DOUBLE:
        return extract<double, double>(slice, first, count, SampleType::Double);
    default:
        throwInexact();
    }
}

/// Neighbouring channels of one type and layer stay together.
Page pageOfSlice(const Slice& slice, const std::vector<std::string>& names)
{
    Page page{{}, slice.bytes.size(), {}};
    const ImageSpec& spec = slice.spec;
    for (int first = 0, end = 1; first < spec.nchannels; first = end++) {
        while (end < spec.nchannels && end - first < kernels::maxChannels &&
               spec.channelformat(end) == spec.channelformat(first) &&
               layerPrefix(names[end]) == layerPrefix(names[first]))
            ++end;
        page.groups.push_back(extractGroup(slice, first, end - first));
        page.groups.back().names.assign(names.begin() + first, names.begin() + end);
    }
    return page;
}

/// Whether a Photoshop file is a bitmap, grey, indexed or RGB.
bool isPhotoshopRgb(Bytes bytes)
{
    constexpr int colourModeOffset = 24;
    return bigEndian(bytes, colourModeOffset, 2) <= 3;
}

class Reader {
public:
    Reader(Bytes bytes, std::string_view key)
        : m_key(key), m_bytes(bytes), m_rawColour(key == "psd" && !isPhotoshopRgb(bytes))
    {
        checkLength(bytes, key);
        const std::optional<std::string> repacked =
            key == "dpx" ? repackedDpx(bytes) : std::nullopt;
        m_file.write(repacked ? std::string_view(*repacked) : asText(bytes));
        open();
    }

    Image read()
    {
        for (int part = 0; seek(part, 0); ++part) {
            for (int level = 0; seek(part, level); ++level)
                readLevel(part, level);
        }
        if (m_image.pages.empty())
            fail();
        m_image.attributes = meaningsIn(m_bytes, m_key);
        if (const std::optional<std::string> variant = unprovenVariant(m_bytes, m_key, format()))
            m_image.unproven.push_back({*variant, hashOf(m_bytes)});
        addAppended(m_bytes, m_key, m_image);
        return std::move(m_image);
    }

private:
    [[nodiscard]] std::string_view format() const { return m_input->format_name(); }

    /// Of the formats known by signature, only JPEG 2000 can pack more than 4096 pixels in a byte.
    void checkClaim(Size size) const
    {
        DecodeBudget().claim(size, 1, 1);
        if (isKnownBySignature(m_key) && m_key != "jpeg2000")
            checkRoom(size, 4096, m_bytes.size());
    }

    void open()
    {
        ImageSpec config;
        config.attribute("oiio:UnassociatedAlpha", 1);
        // CMYK and Lab would lose differences on their way to RGB.
        config.attribute("oiio:RawColor", int{m_rawColour});
        m_input = OIIO::ImageInput::create(m_key.substr(m_key.starts_with('.') ? 1 : 0));
        // Unread errors would pile up for the next caller.
        std::ignore = OIIO::geterror();
        const bool guessed = m_key.starts_with('.');
        if (!m_input || (guessed && !isRareFormat()))
            throwNotAnImage();
        ImageSpec spec;
        if (!m_input->open(m_file.path(), spec, config))
            guessed ? throwNotAnImage() : fail();
    }

    /// Whether the extension's format may be tried on content that matched no signature. Videos are
    /// not, and neither is the "null" plug-in, which makes up a picture for any file.
    [[nodiscard]] bool isRareFormat() const
    {
        return !isKnownBySignature(format()) && format() != "null" && format() != "FFmpeg movie";
    }

    [[noreturn]] void fail() const
    {
        std::string message = m_input->geterror();
        if (const auto at = message.find(m_file.path()); at != std::string::npos)
            message.replace(at, m_file.path().size(), "it");
        if (message.find("upported") != std::string::npos)
            throwUnsupported(std::string(format()) + " files of this kind (" +
                             message.substr(0, message.find('\n')) + ")");
        throwDamaged(message.empty() ? "it cannot be decoded" : message);
    }

    bool seek(int part, int level)
    {
        // Some plug-ins accept any number, and some report the end as an error.
        const bool found = m_input->seek_subimage(part, level) &&
                           m_input->current_subimage() == part &&
                           m_input->current_miplevel() == level;
        if (!found && level == 0 && part < m_statedParts)
            fail();
        std::ignore = m_input->geterror();
        return found;
    }

    void readLevel(int part, int level)
    {
        const ImageSpec spec = m_input->spec();
        m_statedParts = std::max(m_statedParts, spec.get_int_attribute("oiio:subimages"));
        if (spec.deep)
            throw DecodeError("deep images cannot be compared",
                              "Flatten it first, as with `oiiotool --flatten`");

        const int depth = std::max(1, spec.depth);
        const auto pixelBytes = static_cast<int>(spec.pixel_bytes(true));
        for (int z = 0; z < depth; ++z)
            m_budget.claim({spec.width, spec.height}, spec.nchannels, spec.format.size());
        checkClaim({spec.width, spec.height});

        // Only the native layout keeps a 32-bit integer beside half channels exact. Truncation
        // may leave an error behind and still return true.
        kernels::HostBuffer<std::uint8_t> bytes({spec.width, Index{spec.height} * depth},
                                                pixelBytes);
        if (!m_input->read_image(part, level, 0, spec.nchannels, TypeDesc::UNKNOWN,
                                 bytes.view().data) ||
            m_input->has_error())
            fail();
        for (Index z = 0; z < depth; ++z)
            addPage({spec, bytes.view().region({0, z * spec.height, spec.width, spec.height})});
    }

    void addPage(const Slice& slice)
    {
        const ImageSpec& spec = slice.spec;
        Page page = pageOfSlice(slice, channelNames(spec, format()));
        addAttributes(spec, page.attributes);
        if (const int kind = spec.get_int_attribute("targa:alpha_type"); kind >= 3)
            page.alphaKind = kind == 3 ? AlphaKind::Straight : AlphaKind::Premultiplied;
        if (m_key == "jpeg2000")
            page.alphaKind = jpeg2000AlphaKind(m_bytes);
        // LibRaw turns the picture upright itself.
        if (format() != "raw")
            applyOrientation(page, spec.get_int_attribute("Orientation", 1));
        if (const OIIO::ParamValue* profile = spec.find_attribute("ICCProfile"))
            m_image.colourTags = profileTag({static_cast<const std::uint8_t*>(profile->data()),
                                             static_cast<std::size_t>(profile->datasize())});
        m_image.format = format();
        m_image.pages.push_back(std::move(page));
    }

    std::string m_key;
    Bytes m_bytes;
    bool m_rawColour;
    /// Not all of OpenImageIO's plug-ins take bytes, but all take a path.
    Descriptor m_file = Descriptor::inMemory();
    std::unique_ptr<OIIO::ImageInput> m_input;
    int m_statedParts = 0;
    DecodeBudget m_budget;
    Image m_image;
};

} // namespace

Image decodeWithOiio(Bytes bytes, std::string_view key)
try {
    return Reader(bytes, key).read();
} catch (const DecodeError&) {
    throw;
} catch (const std::bad_alloc&) {
    throw;
} catch (const std::exception& error) {
    throwDamaged(error.what());
}

extern "C" [[gnu::visibility("default")]] const ImageModule deltascopeModule{
    {}, decodeWithOiio, encodeWithOiio};

} // namespace deltascope::core
