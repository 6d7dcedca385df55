#include "core/base/error.h"
#include "core/base/text.h"
#include "core/trace/read/modules.h"

#include <sndfile.h>

namespace deltascope::core {

namespace {

struct Stream {
    Bytes bytes;
    sf_count_t position = 0;
};

SF_VIRTUAL_IO streamCalls()
{
    SF_VIRTUAL_IO calls{};
    calls.get_filelen = [](auto* user) -> sf_count_t {
        return std::ssize(static_cast<Stream*>(user)->bytes);
    };
    calls.tell = [](auto* user) { return static_cast<Stream*>(user)->position; };
    calls.seek = [](sf_count_t offset, int whence, auto* user) {
        Stream& stream = *static_cast<Stream*>(user);
        const sf_count_t size = std::ssize(stream.bytes);
        const sf_count_t base = whence == SEEK_SET   ? 0
                                : whence == SEEK_CUR ? stream.position
                                                     : size;
        return stream.position = std::clamp<sf_count_t>(base + std::min(offset, size), 0, size);
    };
    calls.read = [](auto* into, sf_count_t count, auto* user) {
        Stream& stream = *static_cast<Stream*>(user);
        count = std::min<sf_count_t>(count, std::ssize(stream.bytes) - stream.position);
        std::copy_n(stream.bytes.begin() + stream.position, count,
                    static_cast<std::uint8_t*>(into));
        stream.position += count;
        return count;
    };
    return calls;
}

/// libsndfile takes a WAV file that was cut short for a shorter one.
void checkDataChunk(Bytes bytes)
{
    constexpr std::uint64_t unknown = 0xFFFFFFFF;
    const std::string_view text = asText(bytes);
    const auto number = text.starts_with("RIFX") ? bigEndian : littleEndian;
    for (std::uint64_t at = 12;;) {
        std::uint64_t size = number(bytes, at + 4, 4);
        if (text.substr(at, 4) != "data") {
            at += 8 + size + size % 2;
            continue;
        }
        if (size == unknown)
            size = text.starts_with("RF64") ? number(bytes, 28, 8) : 0;
        if (size > bytes.size() - at - 8)
            throwTruncated();
        return;
    }
}

/// Reads as `Read`, in which libsndfile fills the top bits, and keeps the file's own values as `T`.
template <class T, class Read>
void readFrames(SNDFILE* file, sf_count_t (*read)(SNDFILE*, Read*, sf_count_t), Audio& audio)
{
    const Index frameBytes = audio.channels * Index{sizeof(Read)};
    if (audio.frames > maxDecodedBytes / frameBytes)
        throw DecodeError("it claims more than 16 GiB of samples, or an unknown length",
                          "Write it again to a file, in parts if it is that long");
    audio.type = TypeTag<T>{};
    audio.bytes.reshape({audio.frames * frameBytes, 1});
    auto* const samples = reinterpret_cast<Read*>(audio.bytes.view().data);
    if (read(file, samples, audio.frames) != audio.frames || sf_error(file) != SF_ERR_NO_ERROR)
        throwTruncated();
    if constexpr (std::is_integral_v<T>) {
        const int shift = 8 * sizeof(Read) - audio.bits;
        const int zero = std::is_signed_v<T> ? 0 : 128;
        for (Index i = 0; shift > 0 && i < audio.frames * audio.channels; ++i)
            reinterpret_cast<T*>(samples)[i] = static_cast<T>((samples[i] >> shift) + zero);
    }
}

Audio decode(Bytes bytes)
{
    if (asText(bytes).starts_with('R'))
        checkDataChunk(bytes);
    Stream stream{bytes};
    SF_VIRTUAL_IO calls = streamCalls();
    SF_INFO info{};
    const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file(
        sf_open_virtual(&calls, SFM_READ, &info, &stream), sf_close);
    if (!file)
        throwDamaged(sf_strerror(nullptr));

    // FLAC packs silence best, with a dozen bytes for a block of up to 65,535 frames.
    if (info.frames != SF_COUNT_MAX && info.frames / 8192 > std::ssize(bytes))
        throwDamaged("it is too short for " + countText(info.frames, "sample"));

    const int coding = info.format & SF_FORMAT_SUBMASK;
    Audio audio{{}, {}, 16, info.channels, info.frames, info.samplerate};
    if (coding == SF_FORMAT_FLOAT) {
        readFrames<float>(file.get(), sf_readf_float, audio);
    } else if (coding == SF_FORMAT_DOUBLE) {
        readFrames<double>(file.get(), sf_readf_double, audio);
    } else if (coding == SF_FORMAT_PCM_24 || coding == SF_FORMAT_PCM_32) {
        audio.bits = coding == SF_FORMAT_PCM_24 ? 24 : 32;
        readFrames<std::int32_t>(file.get(), sf_readf_int, audio);
    } else if (coding == SF_FORMAT_PCM_U8 || coding == SF_FORMAT_PCM_S8) {
        audio.bits = 8;
        readFrames<std::uint8_t>(file.get(), sf_readf_short, audio);
    } else {
        readFrames<std::int16_t>(file.get(), sf_readf_short, audio);
    }
    return audio;
}

} // namespace

extern "C" [[gnu::visibility("default")]] const AudioModule deltascopeModule{{}, decode};

} // namespace deltascope::core
