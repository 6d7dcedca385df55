// Every correction to OpenImageIO's ways of reading is in this file.

#include "core/base/machine.h"
#include "core/image/read/format.h"
#include "core/image/read/modules/oiio.h"
#include "core/image/read/orientation.h"

#include <Imath/half.h>
#include <OpenImageIO/imageio.h>

namespace deltascope::core {

namespace {

using OIIO::ImageSpec;
using OIIO::TypeDesc;

/// Channels pair by name, so a repeated name would hide a channel.
std::vector<std::string> distinct(std::vector<std::string> names)
{
    for (auto name = names.begin(); name != names.end(); ++name) {
        while (std::find(names.begin(), name, *name) != name)
            *name += '+';
    }
    return names;
}

/// Only Photoshop names its channels; for the rest the count says more than alpha_channel.
std::vector<std::string> channelNames(const ImageSpec& spec, std::string_view format)
{
    if (format == "psd")
        return distinct(spec.channelnames);
    std::vector<std::string> names =
        usualChannelNames(std::min(spec.nchannels, kernels::maxChannels));
    while (std::ssize(names) < spec.nchannels)
        names.push_back("channel" + std::to_string(names.size()));
    return names;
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

/// OpenImageIO narrows HEIF and AVIF to 8 bits. The file's "pixi" box has the true depth.
bool isDeepHeif(Bytes bytes)
{
    constexpr std::size_t depthOffset = 9;
    const std::string_view boxes = asText(bytes).substr(0, asText(bytes).find("mdat"));
    const std::size_t box = boxes.find("pixi");
    return box != std::string_view::npos && bigEndian(bytes, box + depthOffset, 1) > 8;
}

/// OpenImageIO unpacks a BMP file's runs as it opens it, before it tells the size.
Size bmpSize(Bytes bytes)
{
    constexpr std::uint64_t os2HeaderBytes = 12;
    const int width = littleEndian(bytes, 14, 4) == os2HeaderBytes ? 2 : 4;
    const auto side = [&](int offset) {
        return std::abs(Index{static_cast<std::int32_t>(littleEndian(bytes, offset, width))});
    };
    return {side(18), side(18 + width)};
}

class Reader {
public:
    Reader(Bytes bytes, std::string_view key)
        : m_key(key), m_bytes(bytes.size()), m_rawColour(key == "psd" && !isPhotoshopRgb(bytes))
    {
        if (key == "bmp")
            checkClaim(bmpSize(bytes));
        m_file.write(asText(bytes));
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
        return std::move(m_image);
    }

private:
    [[nodiscard]] std::string_view format() const { return m_input->format_name(); }

    /// The common formats among these pack nothing but runs of up to 255 pixels.
    void checkClaim(Size size) const
    {
        DecodeBudget().claim(size, 1, 1);
        if (isKnownBySignature(m_key) && m_key != "heif" && m_key != "jpeg2000")
            checkRoom(size, 4096, m_bytes);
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

    /// Content that has no signature is never in a format that has one, nor a video, nor the
    /// picture that the "null" plug-in makes up.
    [[nodiscard]] bool isRareFormat() const
    {
        return !isKnownBySignature(format()) && format() != "null" && format() != "FFmpeg movie";
    }

    [[noreturn]] void fail() const
    {
        std::string message = m_input->geterror();
        if (const auto at = message.find(m_file.path()); at != std::string::npos)
            message.replace(at, m_file.path().size(), "it");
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
        // These two libraries turn the picture upright themselves.
        if (format() != "heif" && format() != "raw")
            applyOrientation(page, spec.get_int_attribute("Orientation", 1));
        if (const OIIO::ParamValue* profile = spec.find_attribute("ICCProfile"))
            m_image.colourTags = profileTag({static_cast<const std::uint8_t*>(profile->data()),
                                             static_cast<std::size_t>(profile->datasize())});
        m_image.format = format();
        m_image.pages.push_back(std::move(page));
    }

    std::string m_key;
    std::size_t m_bytes;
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
    if (key == "heif" && isDeepHeif(bytes))
        throwInexact();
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
