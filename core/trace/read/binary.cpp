#include "core/base/error.h"
#include "core/trace/read/headings.h"
#include "core/trace/read/modules.h"
#include "core/trace/read/readers.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

namespace {

bool hasId3Tag(std::string_view start)
{
    return start.size() >= 10 && start.starts_with("ID3") && start[3] >= 2 && start[3] <= 4;
}

/// Removes the ID3 tags that taggers put around audio, and returns them as attributes.
std::vector<Attribute> takeId3Tags(Bytes& bytes)
{
    constexpr std::size_t headerBytes = 10;
    constexpr std::size_t versionOneBytes = 128;
    std::vector<Attribute> tags;
    while (hasId3Tag(asText(bytes))) {
        // The length has seven bits in each of four bytes, and leaves out the header and a footer.
        std::size_t length = 0;
        for (const std::uint8_t byte : bytes.subspan(6, 4))
            length = length << 7 | (byte & 0x7FU);
        length += headerBytes * ((bytes[5] & 0x10) != 0 ? 2 : 1);
        if (length > bytes.size())
            throwTruncated();
        tags.push_back({"ID3 tag", "content " + hashOf(bytes.first(length))});
        bytes = bytes.subspan(length);
    }
    // In WAV, which has no checksums, the same bytes could be samples.
    if (asText(bytes).starts_with("fLaC") && bytes.size() > versionOneBytes &&
        asText(bytes.last(versionOneBytes)).starts_with("TAG")) {
        tags.push_back({"ID3 tag", "content " + hashOf(bytes.last(versionOneBytes))});
        bytes = bytes.first(bytes.size() - versionOneBytes);
    }
    return tags;
}

} // namespace

bool isAudio(std::string_view start)
{
    const bool riff = start.starts_with("RIF") || start.starts_with("RF64");
    return start.starts_with("fLaC") || hasId3Tag(start) ||
           (riff && start.size() >= 12 && start.substr(8, 4) == "WAVE");
}

Trace readAudio(const Input& source)
{
    const Input content = source.inMemory();
    Bytes bytes = content.bytes();
    Trace trace;
    trace.attributes = takeId3Tags(bytes);
    if (!isAudio(asText(bytes)))
        throw DecodeError("MP3 and AAC audio are not supported", "Convert it to WAV or FLAC");
    trace.format = asText(bytes).starts_with("fLaC") ? "FLAC" : "WAV";
    const auto& module = openModule<AudioModule>("audio");
    const Audio audio = (trace.format == "FLAC" ? module.decodeFlac : module.decodeWav)(bytes);
    const Index size = bytesOf(audio.type);
    const bool integers = fullScale(audio.type) > 1;

    for (const Attribute& attribute : audio.attributes)
        trace.attributes.push_back(
            {validText(attribute.name), validText(attribute.value), attribute.role});
    trace.notes = audio.notes;
    trace.rate = audio.rate;
    trace.audio = {audio.bits == 8 ? 128.0 : 0.0, integers ? std::ldexp(1.0, audio.bits - 1) : 1.0};
    for (int channel = 0; channel < audio.channels; ++channel) {
        trace.columns.push_back(
            {{},
             {},
             {audio.samples, {audio.type, channel * size, audio.frames, audio.channels * size}}});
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
