#include "core/base/error.h"
#include "core/trace/read/modules.h"
#include "core/trace/read/readers.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

Trace readAudio(const Input& source)
{
    Audio audio = openModule<AudioModule>("audio").decode(source.inMemory().bytes());
    const Input samples(source.name(), std::move(audio.bytes));
    const Index size = bytesOf(audio.type);
    const bool integers = fullScale(audio.type) > 1;

    Trace trace;
    trace.format = source.text(0, 4) == "fLaC" ? "FLAC" : "WAV";
    trace.rate = audio.rate;
    trace.audio = {audio.bits == 8 ? 128.0 : 0.0, integers ? std::ldexp(1.0, audio.bits - 1) : 1.0};
    for (int channel = 0; channel < audio.channels; ++channel) {
        trace.columns.push_back(
            {{}, {}, {samples, {audio.type, channel * size, audio.frames, audio.channels * size}}});
    }
    return trace;
}

Trace readRaw(const Input& source, SignalType type)
{
    const Index size = bytesOf(type);
    if (source.size() % size != 0)
        throw DecodeError(fmt::format("its {} bytes are no whole number of {} samples",
                                      source.size(), nameOf(type)),
                          "Check --raw, and that the file is complete");
    Trace trace;
    trace.format = "raw";
    trace.columns.push_back({{}, {}, {source, {type, 0, source.size() / size}}});
    return trace;
}

} // namespace deltascope::core
