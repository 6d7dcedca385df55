#include "core/image/read/modules/codecs.h"

#include "core/image/read/format.h"

namespace deltascope::core {

namespace {

Image decode(Bytes bytes, std::string_view key)
{
    if (key == "jpeg")
        return decodeJpeg(bytes);
    return key == "gif" ? decodeGif(bytes) : decodeWebp(bytes);
}

} // namespace

extern "C" [[gnu::visibility("default")]] const ImageModule deltascopeModule{{}, decode, nullptr};

} // namespace deltascope::core
