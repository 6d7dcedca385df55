#include "core/image/write/write_image.h"

#include "core/image/read/format.h"

namespace deltascope::core {

namespace {

std::string encode(const Image& image, const std::string& extension)
{
    const ChannelGroup& group = image.pages.front().groups.front();
    if (extension == ".png" && image.pages.size() == 1 && image.pages.front().groups.size() == 1 &&
        group.names == usualChannelNames(group.pixels.channels())) {
        if (group.type == SampleType::UInt8)
            return encodePng(std::get<kernels::HostView<const std::uint8_t>>(group.pixels.view()));
        if (group.type == SampleType::UInt16)
            return encodePng(std::get<kernels::HostView<const std::uint16_t>>(group.pixels.view()));
    }
    return openModule<ImageModule>(oiioModule).encode(image, extension);
}

} // namespace

void writeImage(const std::filesystem::path& path, const Image& image)
try {
    writeFile(path, encode(image, extensionOf(path)));
} catch (const DecodeError& error) {
    throw Error(path.string(), error.what(), error.remedy());
}

} // namespace deltascope::core
