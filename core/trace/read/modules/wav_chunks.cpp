#include "core/trace/read/modules/wav_chunks.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/trace/read/modules/audio.h"

#include <fmt/core.h>

namespace deltascope::core {

namespace {

constexpr Index chunkHeaderBytes = 8;
constexpr Index largestChunk = 0xFFFFFFFF;
// Where RF64 keeps the sizes that need 64 bits.
constexpr Index longFileSizeAt = 20;
constexpr Index longDataSizeAt = 28;

/// A program that writes to a pipe cannot know the length, and states about 2^31 or 2^32 bytes.
bool isPlaceholder(Index size)
{
    constexpr Index margin = 1 << 16;
    return std::abs(size - (Index{1} << 31)) <= margin || std::abs(size - largestChunk) <= margin;
}

class ChunkReader {
public:
    explicit ChunkReader(Bytes bytes)
        : m_bytes(bytes), m_size(std::ssize(bytes)), m_bigEndian(textAt(0, 4) == "RIFX"),
          m_long(textAt(0, 4) == "RF64")
    {
    }

    WavChunks run()
    {
        Index at = 12;
        for (; textAt(at, 4) != "data"; at = after(at))
            addChunk(at);
        if (m_out.frameBytes == 0)
            throwDamaged("no format precedes its samples");

        const Index start = at + chunkHeaderBytes;
        const Index stated = m_long ? numberAt(longDataSizeAt, 8) : numberAt(at + 4, 4);
        const bool fits = stated >= 0 && stated <= m_size - start;
        if (!fits && (m_long ? stated >= 0 && stated != INT64_MAX : !isPlaceholder(stated)))
            throwTruncated();
        m_out.dataBytes = stated;
        if (!fits || !addChunksAfter(start + stated))
            extendToEnd(start);
        if (fits && stated > 0 && m_out.dataBytes > stated)
            m_out.notes.push_back(
                fmt::format("its header states {} of samples, and all {} are compared",
                            countText(stated, "byte"), countText(m_out.dataBytes)));
        return std::move(m_out);
    }

private:
    [[nodiscard]] std::string_view textAt(Index at, Index count) const
    {
        return asText(m_bytes).substr(std::min(at, m_size), count);
    }

    [[nodiscard]] Index numberAt(Index at, int count) const
    {
        return static_cast<Index>((m_bigEndian ? bigEndian : littleEndian)(m_bytes, at, count));
    }

    [[nodiscard]] bool hasChunkName(Index at) const
    {
        return at + chunkHeaderBytes <= m_size &&
               std::ranges::all_of(textAt(at, 4), [](char c) { return c >= ' ' && c <= '~'; });
    }

    [[nodiscard]] bool isChunk(Index at) const
    {
        return hasChunkName(at) && numberAt(at + 4, 4) <= m_size - at - chunkHeaderBytes;
    }

    /// Where the next chunk starts. Chunks are padded to an even length.
    [[nodiscard]] Index after(Index at) const
    {
        const Index size = numberAt(at + 4, 4);
        return at + chunkHeaderBytes + size + size % 2;
    }

    [[nodiscard]] std::string_view contentOf(Index at) const
    {
        return textAt(at + chunkHeaderBytes, numberAt(at + 4, 4));
    }

    void addChunk(Index at)
    {
        constexpr Index extensible = 0xFFFE;
        const std::string_view name = textAt(at, 4);
        const std::string_view content = contentOf(at);
        const Index start = at + chunkHeaderBytes;
        if (name == "data")
            throw DecodeError("WAV files with several data chunks are not supported",
                              "Save each part to a file of its own");
        if (name == "fmt ") {
            m_out.frameBytes = numberAt(start + 12, 2);
            if (numberAt(start, 2) == extensible && numberAt(start + 20, 4) != 0)
                m_out.attributes.push_back(channelLayout(numberAt(start + 20, 4)));
        } else if (name == "LIST" && content.starts_with("INFO")) {
            for (Index tag = start + 4; tag < after(at) && isChunk(tag); tag = after(tag)) {
                const std::string_view text = contentOf(tag);
                m_out.attributes.push_back(
                    {std::string(textAt(tag, 4)), std::string(text.substr(0, text.find('\0')))});
            }
        } else if (name != "fact" && name != "ds64") { // These two only repeat the length.
            m_out.attributes.push_back(
                {fmt::format("chunk {}", trimmed(name)), "content " + hashOf(asBytes(content))});
        }
    }

    /// Taggers may append an ID3 tag of version 1, which is no chunk. Returns whether one is here.
    bool addId3Tag(Index at)
    {
        constexpr Index tagBytes = 128;
        const bool found = m_size - at == tagBytes && textAt(at, 3) == "TAG";
        if (found)
            m_out.attributes.push_back({"ID3 tag", "content " + hashOf(m_bytes.last(tagBytes))});
        return found;
    }

    /// Reads what follows the stated samples. Returns false if that is more samples.
    bool addChunksAfter(Index end)
    {
        // Some writers leave out the padding byte.
        Index at = end + (end % 2 != 0 && !isChunk(end) ? 1 : 0);
        if (at >= m_size || addId3Tag(at))
            return true;
        const Index statedEnd = 8 + (m_long ? numberAt(longFileSizeAt, 7) : numberAt(4, 4));
        if (!isChunk(at)) {
            // A header that counts more than the samples and the file hold promised a chunk here.
            if (statedEnd > m_size && statedEnd > at + chunkHeaderBytes && m_out.dataBytes > 0)
                throwTruncated();
            return false;
        }
        for (; isChunk(at); at = after(at))
            addChunk(at);
        if (addId3Tag(at))
            return true;
        if (at < m_size && statedEnd > m_size)
            throwTruncated();
        if (textAt(at, m_size).find_first_not_of('\0') != std::string_view::npos)
            throw DecodeError("more data follows its last chunk",
                              "Write it again, with one recording to a file");
        return true;
    }

    /// Takes everything from `start` on for samples, and corrects the header to say so.
    void extendToEnd(Index start)
    {
        const Index rest = m_size - start;
        m_out.dataBytes = rest - rest % m_out.frameBytes;
        if (rest - m_out.dataBytes > m_out.dataBytes % 2)
            throwTruncated();
        if (!m_long && m_size > largestChunk)
            throw DecodeError("WAV files beyond 4 GiB are supported only as RF64",
                              "Convert it to RF64 or FLAC");
        m_out.corrected.assign(m_bytes.begin(), m_bytes.end());
        const int width = m_long ? 8 : 4;
        const auto put = [&](Index at, Index value) {
            for (int i = 0; i < width; ++i)
                m_out.corrected[at + (m_bigEndian ? width - 1 - i : i)] = value >> 8 * i & 0xFF;
        };
        put(m_long ? longFileSizeAt : 4, m_size - chunkHeaderBytes);
        put(m_long ? longDataSizeAt : start - 4, m_out.dataBytes);
    }

    Bytes m_bytes;
    Index m_size;
    bool m_bigEndian;
    bool m_long; ///< RF64.
    WavChunks m_out;
};

} // namespace

WavChunks readWavChunks(Bytes bytes)
{
    return ChunkReader(bytes).run();
}

} // namespace deltascope::core
