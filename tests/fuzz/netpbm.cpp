#include "core/image/read/format.h"
#include "core/image/read/read_image.h"
#include "tests/fuzz/target.h"

namespace deltascope::fuzz {

namespace {

using namespace core;

bool check(std::string_view input)
{
    const Format* format = imageFormatOf(asBytes(input));
    if (!format || !format->module.empty() || format->key == "png")
        return false;
    const auto image = unlessRefused("a.pnm", [&] { return readImage(asBytes(input), "a.pnm"); });
    if (!image)
        return false;
    Index samples = 0;
    for (const Page& page : image->pages)
        samples += page.size.area() * page.groups.at(0).pixels.channels();
    expect(samples > 0 && samples <= 8 * std::ssize(input), "every sample is in the file");
    return true;
}

Texts seeds()
{
    const auto raster = [](std::size_t bytes) { return std::string(bytes, '\3'); };
    return {"P1\n# bits\n3 2\n010\n1 1 0\n",
            "P2 2 2 1000\n0 1 999 1000\n",
            "P3\r\n1 2\r\n255\r\n1 2 3\r\n4 5 6\r\n",
            "P4 9 2\n" + raster(4),
            "P5 2 2 65535\n" + raster(8) + "P5 1 1 7\n" + raster(1),
            "P6 2 1 255\r\n" + raster(6),
            "P7\nWIDTH 2\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n" + raster(8),
            "Pf\n2 1\n-1.0\n" + raster(8),
            "PF\n1 2\n2.5\n" + raster(24)};
}

} // namespace

const Target netpbmTarget{check, seeds,
                          "0 1 -1 5 255 256 65535 65536 30000 16777216 2147483647 4294967297 "
                          "9223372036854775807 nan 1e999 # P1 P7 PF"};

} // namespace deltascope::fuzz
