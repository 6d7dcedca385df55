#include "core/image/read/modules/oiio.h"

#include <OpenImageIO/imageio.h>

#include <array>

namespace deltascope::core {

namespace {

using OIIO::TypeDesc;

[[noreturn]] void throwUnfit(const std::string& cause)
{
    throw DecodeError(cause, "Choose .png for 8 and 16 bits, .exr for floats and layers, or .tif");
}

TypeDesc typeOf(SampleType type)
{
    constexpr std::array types{TypeDesc::UINT8, TypeDesc::INT8,   TypeDesc::UINT16,
                               TypeDesc::INT16, TypeDesc::UINT32, TypeDesc::INT32,
                               TypeDesc::FLOAT, TypeDesc::FLOAT,  TypeDesc::DOUBLE};
    return types.at(static_cast<std::size_t>(type));
}

OIIO::ImageSpec specOf(const Page& page)
{
    OIIO::ImageSpec spec(static_cast<int>(page.size.width), static_cast<int>(page.size.height), 0,
                         typeOf(page.groups.front().type));
    spec.channelnames.clear();
    for (const ChannelGroup& group : page.groups) {
        for (const std::string& name : group.names) {
            if (name == "A")
                spec.alpha_channel = spec.nchannels;
            spec.channelnames.push_back(name);
            spec.channelformats.push_back(typeOf(group.type));
            ++spec.nchannels;
        }
    }
    if (std::ranges::count(spec.channelformats, spec.format) == spec.nchannels)
        spec.channelformats.clear();
    spec.attribute("oiio:UnassociatedAlpha", 1);
    if (!page.name.empty())
        spec.attribute("oiio:subimagename", page.name);
    return spec;
}

template <class T>
void append(std::string& bytes, double value)
{
    const auto stored = static_cast<T>(value);
    bytes.append(reinterpret_cast<const char*>(&stored), sizeof stored);
}

/// Interleaved samples, each in its own channel's type.
std::string nativePixels(const Page& page)
{
    constexpr std::array appenders{
        append<std::uint8_t>, append<std::int8_t>,   append<std::uint16_t>,
        append<std::int16_t>, append<std::uint32_t>, append<std::int32_t>,
        append<float>,        append<float>,         append<double>};
    std::string bytes;
    for (Point at; at.y < page.size.height; ++at.y) {
        for (at.x = 0; at.x < page.size.width; ++at.x) {
            for (const ChannelGroup& group : page.groups) {
                for (int c = 0; c < std::ssize(group.names); ++c)
                    appenders[static_cast<std::size_t>(group.type)](bytes,
                                                                    group.pixels.sample(at, c));
            }
        }
    }
    return bytes;
}

} // namespace

std::string encodeWithOiio(const Image& image, std::string_view extension)
{
    const auto output = OIIO::ImageOutput::create("image" + std::string(extension));
    // OpenImageIO's FITS writer loses a row, and its "null" writer discards everything.
    const std::string_view format = output ? output->format_name() : "null";
    if (format == "null" || format == "fits")
        throwUnfit("its extension names no format that can be written");
    if (image.pages.size() > 1 && !output->supports("multiimage"))
        throwUnfit("its format holds only one page");
    std::vector<OIIO::ImageSpec> specs(image.pages.size());
    std::ranges::transform(image.pages, specs.begin(), specOf);

    // Not all of OpenImageIO's plug-ins can write to memory, but all take a path.
    const Descriptor file = Descriptor::inMemory();
    for (std::size_t i = 0; i < specs.size(); ++i) {
        const OIIO::ImageSpec& wanted = specs[i];
        if (!(i == 0 ? output->open(file.path(), static_cast<int>(specs.size()), specs.data())
                     : output->open(file.path(), wanted, OIIO::ImageOutput::AppendSubimage)))
            throwUnfit("its format cannot hold this image (" + output->geterror() + ")");
        const OIIO::ImageSpec& granted = output->spec();
        if (granted.nchannels != wanted.nchannels ||
            granted.channelformats != wanted.channelformats ||
            (wanted.channelformats.empty() && granted.format != wanted.format))
            throwUnfit("its format cannot hold these channels at their depth");
        // Not every plug-in takes UNKNOWN to mean the native types.
        const TypeDesc given = wanted.channelformats.empty() ? wanted.format : OIIO::TypeUnknown;
        if (!output->write_image(given, nativePixels(image.pages[i]).data()))
            throwUnfit("it cannot be encoded (" + output->geterror() + ")");
    }
    if (!output->close())
        throwUnfit("it cannot be encoded (" + output->geterror() + ")");
    std::string written = file.readRest();
    if (written.empty())
        throwUnfit("its format can only be read");
    return written;
}

} // namespace deltascope::core
