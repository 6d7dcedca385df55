#include "core/base/error.h"
#include "core/trace/read/modules/audio.h"
#include "core/trace/read/modules/wav_chunks.h"

#include <fmt/core.h>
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

/// Reads as `Read`, in which libsndfile fills the top bits, and keeps the file's own values as `T`.
template <class T, class Read>
void readFrames(SNDFILE* file, sf_count_t (*read)(SNDFILE*, Read*, sf_count_t), Audio& audio)
{
    const Index frameBytes = audio.channels * Index{sizeof(Read)};
    if (audio.frames > maxDecodedBytes / frameBytes)
        throwTooMuchAudio();
    audio.type = TypeTag<T>{};
    Input::Buffer buffer({audio.frames * frameBytes, 1});
    auto* const samples = reinterpret_cast<Read*>(buffer.view().data);
    if (read(file, samples, audio.frames) != audio.frames || sf_error(file) != SF_ERR_NO_ERROR)
        throwTruncated();
    if constexpr (std::is_integral_v<T>) {
        const int shift = 8 * sizeof(Read) - audio.bits;
        const int zero = std::is_signed_v<T> ? 0 : 128;
        for (Index i = 0; shift > 0 && i < audio.frames * audio.channels; ++i)
            reinterpret_cast<T*>(samples)[i] = static_cast<T>((samples[i] >> shift) + zero);
    }
    audio.samples = Input({}, std::move(buffer));
}

[[noreturn]] void rejectCoding(int coding)
{
    SF_FORMAT_INFO info{coding, "an unknown coding", nullptr};
    sf_command(nullptr, SFC_GET_FORMAT_INFO, &info, sizeof(info));
    throw DecodeError(fmt::format("WAV files in {} are not supported", info.name),
                      "Convert it to PCM");
}

} // namespace

Audio decodeWav(Bytes bytes)
{
    WavChunks chunks = readWavChunks(bytes);
    Stream stream{chunks.corrected.empty() ? bytes : chunks.corrected};
    SF_VIRTUAL_IO calls = streamCalls();
    SF_INFO info{};
    const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file(
        sf_open_virtual(&calls, SFM_READ, &info, &stream), sf_close);
    if (!file)
        throw DecodeError(
            fmt::format("this kind of WAV file is not supported ({})", sf_strerror(nullptr)),
            "Convert it to PCM");

    const int coding = info.format & SF_FORMAT_SUBMASK;
    const bool blocks = coding == SF_FORMAT_IMA_ADPCM || coding == SF_FORMAT_MS_ADPCM;
    Audio audio{{},
                {},
                16,
                info.channels,
                info.frames,
                info.samplerate,
                std::move(chunks.attributes),
                std::move(chunks.notes)};
    // No coding that is read packs more than two samples in a byte.
    if (blocks && info.frames / 2 > chunks.dataBytes + chunks.frameBytes)
        throwDamaged("it is too short for the samples that it states");
    if (coding == SF_FORMAT_FLOAT) {
        readFrames<float>(file.get(), sf_readf_float, audio);
    } else if (coding == SF_FORMAT_DOUBLE) {
        readFrames<double>(file.get(), sf_readf_double, audio);
    } else if (coding == SF_FORMAT_PCM_24 || coding == SF_FORMAT_PCM_32) {
        audio.bits = coding == SF_FORMAT_PCM_24 ? 24 : 32;
        readFrames<std::int32_t>(file.get(), sf_readf_int, audio);
    } else if (coding == SF_FORMAT_PCM_U8) {
        audio.bits = 8;
        readFrames<std::uint8_t>(file.get(), sf_readf_short, audio);
    } else if (coding == SF_FORMAT_PCM_16 || coding == SF_FORMAT_ULAW || coding == SF_FORMAT_ALAW ||
               blocks) {
        readFrames<std::int16_t>(file.get(), sf_readf_short, audio);
    } else {
        rejectCoding(coding);
    }
    if (audio.frames < chunks.dataBytes / chunks.frameBytes)
        throwDamaged("its format does not match the length of its samples");
    return audio;
}

} // namespace deltascope::core
