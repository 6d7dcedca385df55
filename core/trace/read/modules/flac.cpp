#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/units.h"
#include "core/trace/read/modules/audio.h"

#include <FLAC++/decoder.h>

#include <cstring>

namespace deltascope::core {

namespace {

/// Decodes every frame, whatever length the header states. Its callbacks are called from C, so
/// they only record what they see and never throw.
class FlacDecoder final : public FLAC::Decoder::Stream {
public:
    explicit FlacDecoder(Bytes bytes) : m_bytes(bytes) {}

    Audio run()
    {
        set_metadata_respond(FLAC__METADATA_TYPE_VORBIS_COMMENT);
        if (init() != FLAC__STREAM_DECODER_INIT_STATUS_OK)
            throw std::bad_alloc();
        const bool headed = process_until_end_of_metadata() && m_audio.channels > 0;
        FLAC__uint64 decoded = 0; // Bytes up to the end of the last whole frame.
        get_decode_position(&decoded);
        while (headed && !m_error && decoded < m_bytes.size()) {
            const Index before = m_audio.frames;
            if (!process_single() || m_audio.frames == before || m_error)
                break;
            get_decode_position(&decoded);
        }
        if (m_thrown)
            std::rethrow_exception(m_thrown);
        const bool complete = m_statedFrames > 0 && m_audio.frames >= m_statedFrames;
        if (complete && decoded < m_bytes.size())
            throw DecodeError("more data follows the samples that its header states",
                              "Encode it again, with one stream to a file");
        if (m_error && get_state() != FLAC__STREAM_DECODER_END_OF_STREAM)
            throwDamaged("one of its frames cannot be decoded");
        if (!headed || m_error || decoded < m_bytes.size() || m_audio.frames < m_statedFrames)
            throwTruncated();

        // The layouts that the format fixes, by channel count. For 5 and 6 it leaves a choice.
        constexpr std::array<std::uint64_t, 9> usualMasks{0, 0, 0x3, 0x7, 0x33, 0, 0, 0x70F, 0x63F};
        if (const std::uint64_t mask = m_mask.value_or(usualMasks.at(m_audio.channels)); mask != 0)
            m_audio.attributes.push_back(channelLayout(mask));
        m_audio.samples = Input({}, m_samples);
        return std::move(m_audio);
    }

private:
    FLAC__StreamDecoderReadStatus read_callback(FLAC__byte* into, std::size_t* count) override
    {
        *count = std::min(*count, m_bytes.size() - m_position);
        std::copy_n(m_bytes.begin() + m_position, *count, into);
        m_position += *count;
        return *count > 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                          : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
    }

    FLAC__StreamDecoderTellStatus tell_callback(FLAC__uint64* position) override
    {
        *position = m_position;
        return FLAC__STREAM_DECODER_TELL_STATUS_OK;
    }

    void error_callback(FLAC__StreamDecoderErrorStatus /*status*/) override { m_error = true; }

    void metadata_callback(const FLAC__StreamMetadata* block) override
    try {
        if (block->type == FLAC__METADATA_TYPE_STREAMINFO && m_audio.channels == 0) {
            const FLAC__StreamMetadata_StreamInfo& info = block->data.stream_info;
            m_audio.bits = static_cast<int>(info.bits_per_sample);
            m_audio.channels = static_cast<int>(info.channels);
            m_audio.rate = static_cast<int>(info.sample_rate);
            m_statedFrames = static_cast<Index>(info.total_samples);
        } else if (block->type == FLAC__METADATA_TYPE_VORBIS_COMMENT) {
            const FLAC__StreamMetadata_VorbisComment& tags = block->data.vorbis_comment;
            for (const auto& tag : std::span(tags.comments, tags.num_comments))
                addTag(asText({tag.entry, tag.length}));
        }
    } catch (...) {
        m_thrown = std::current_exception();
    }

    FLAC__StreamDecoderWriteStatus write_callback(const FLAC__Frame* frame,
                                                  const FLAC__int32* const* channels) override
    try {
        const FLAC__FrameHeader& header = frame->header;
        if (std::cmp_not_equal(header.channels, m_audio.channels) ||
            std::cmp_not_equal(header.bits_per_sample, m_audio.bits) ||
            std::cmp_not_equal(header.sample_rate, m_audio.rate))
            throw DecodeError("FLAC streams that change their channels, depth or rate are not "
                              "supported",
                              "Encode each part to a file of its own");
        if (m_audio.bits == 8)
            append<std::uint8_t>(channels, header.blocksize, 128);
        else if (m_audio.bits <= 16)
            append<std::int16_t>(channels, header.blocksize, 0);
        else
            append<std::int32_t>(channels, header.blocksize, 0);
        return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
    } catch (...) {
        m_thrown = std::current_exception();
        return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    }

    /// "NAME=value".
    void addTag(std::string_view tag)
    {
        const std::string_view name = tag.substr(0, tag.find('='));
        const std::string_view value = tag.substr(std::min(name.size() + 1, tag.size()));
        const auto number = parseInteger(value);
        if (folded(name) == "waveformatextensible_channel_mask" && number && *number >= 0)
            m_mask = static_cast<std::uint64_t>(*number);
        else
            m_audio.attributes.push_back({folded(name), std::string(value)});
    }

    template <class T>
    void append(const FLAC__int32* const* channels, Index frames, int zero)
    {
        Index end = std::ssize(m_samples);
        const Index size = end + frames * m_audio.channels * Index{sizeof(T)};
        if (size > maxDecodedBytes)
            throwTooMuchAudio();
        m_samples.resize(size);
        for (Index frame = 0; frame < frames; ++frame) {
            for (int channel = 0; channel < m_audio.channels; ++channel, end += sizeof(T)) {
                const auto sample = static_cast<T>(channels[channel][frame] + zero);
                std::memcpy(&m_samples[end], &sample, sizeof(T));
            }
        }
        m_audio.type = TypeTag<T>{};
        m_audio.frames += frames;
    }

    Bytes m_bytes;
    std::size_t m_position = 0;
    Audio m_audio;
    std::vector<std::uint8_t> m_samples;
    Index m_statedFrames = 0; ///< 0 in a stream that was written to a pipe.
    std::optional<std::uint64_t> m_mask;
    bool m_error = false;
    std::exception_ptr m_thrown;
};

} // namespace

Audio decodeFlac(Bytes bytes)
{
    return FlacDecoder(bytes).run();
}

} // namespace deltascope::core
