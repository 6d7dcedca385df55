#include "core/trace/read/modules/audio.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/core.h>

namespace deltascope::core {

Attribute channelLayout(std::uint64_t mask)
{
    constexpr std::array speakers{"FL", "FR", "FC", "LFE", "BL",  "BR",  "FLC", "FRC", "BC",
                                  "SL", "SR", "TC", "TFL", "TFC", "TFR", "TBL", "TBC", "TBR"};
    std::vector<std::string> names;
    for (std::size_t bit = 0; bit < 32; ++bit) {
        if ((mask >> bit & 1) != 0)
            names.push_back(bit < speakers.size() ? speakers[bit] : fmt::format("bit{}", bit));
    }
    return {"channel layout", joined(names, " "), Attribute::Role::Meaning};
}

void throwTooMuchAudio()
{
    throw DecodeError("it holds more than 16 GiB of samples", "Compare it in parts");
}

extern "C"
    [[gnu::visibility("default")]] const AudioModule deltascopeModule{{}, decodeWav, decodeFlac};

} // namespace deltascope::core
