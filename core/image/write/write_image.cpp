#include "core/image/write/write_image.h"

#include "core/base/error.h"
#include "core/image/read/format.h"

#include <memory>
#include <vector>

#include <turbojpeg.h>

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

std::string encodeJpeg(kernels::HostView<const std::uint8_t> pixels)
{
    constexpr int quality = 75;
    std::vector<std::uint8_t> samples(pixels.rowSamples() * pixels.height);
    for (Index y = 0; y < pixels.height; ++y)
        std::copy_n(pixels.row(y), pixels.rowSamples(), &samples[y * pixels.rowSamples()]);
    for (std::size_t at = 0; pixels.channels == 4 && at < samples.size(); at += 4) {
        for (std::size_t c = 0; c < 3 && samples[at + 3] < 255; ++c)
            samples[at + c] = 255 - (255 - samples[at + c]) * samples[at + 3] / 255;
    }
    const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(), tjDestroy);
    unsigned char* file = nullptr;
    unsigned long size = 0;
    const int failed = tjCompress2(encoder.get(), samples.data(), pixels.width, 0, pixels.height,
                                   pixels.channels == 4 ? TJPF_RGBX : TJPF_RGB, &file, &size,
                                   TJSAMP_420, quality, TJFLAG_ACCURATEDCT);
    const std::unique_ptr<unsigned char, decltype(&tjFree)> owned(file, tjFree);
    if (failed != 0)
        throw Error("JPEG picture", tjGetErrorStr2(encoder.get()),
                    "Write a report without pictures");
    return {file, file + size};
}

} // namespace deltascope::core
