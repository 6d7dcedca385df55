#include "core/image/read/decoding.h"

#include "core/base/text.h"

#include <fmt/core.h>
#include <libdeflate.h>

namespace deltascope::core {

namespace {

[[noreturn]] void throwTooLarge(const std::string& what)
{
    throw DecodeError("the image is too large: " + what, "Compare it in parts");
}

} // namespace

void DecodeBudget::claim(Size size, int channels, int bytesPerSample)
{
    if (size.width <= 0 || size.height <= 0 || channels <= 0)
        throwDamaged("it claims to have no pixels");
    if (size.width > maxSide || size.height > maxSide || size.area() > maxPagePixels)
        throwTooLarge(fmt::format("it claims {} pixels, and the limit is {} in all and {} a side",
                                  toText(size), countText(maxPagePixels), countText(maxSide)));
    if (channels > maxPageChannels)
        throwTooLarge(fmt::format("it has more than {}", countText(maxPageChannels, "channel")));
    if (++m_pages > maxPages)
        throwTooLarge(fmt::format("it has more than {}", countText(maxPages, "page")));
    m_bytes += size.area() * channels * bytesPerSample;
    if (m_bytes > maxDecodedBytes)
        throwTooLarge(fmt::format("it decodes to more than {} GiB", maxDecodedBytes >> 30));
}

void checkRoom(Size size, double pixelsPerByte, std::size_t fileBytes)
{
    if (size.area() > pixelsPerByte * fileBytes)
        throwDamaged(fmt::format("it is too short for {} pixels", toText(size)));
}

void throwNotAnImage()
{
    throw DecodeError("this is not an image in any known format",
                      "Check the file; `deltascope info` lists the formats");
}

void throwInexact()
{
    throw DecodeError("its sample type cannot be compared exactly",
                      "Save it as PNG, OpenEXR or a plain TIFF");
}

std::string profileTag(Bytes profile)
{
    return fmt::format("ICC profile {:08x}", libdeflate_crc32(0, profile.data(), profile.size()));
}

} // namespace deltascope::core
