#include "core/image/read/png/shared_rows.h"

#include "core/base/machine.h"
#include "core/image/read/png/checksum.h"
#include "core/image/read/png/unfilter.h"

#include <isa-l/igzip_lib.h>

#include <cstring>

namespace deltascope::core::png {

namespace {

constexpr Index bandBytes = 256 << 10;
constexpr Index bandsInFlight = 6;

/// Inflates a picture's filtered rows band by band, which libdeflate cannot do. It keeps the last
/// bandsInFlight bands.
class BandInflater {
public:
    BandInflater(const Header& header, const PackedRows::Stream& stream, Index bandRows)
        : m_height(header.size.height), m_bandRows(bandRows), m_claimed(stream.checksum),
          m_bands({header.rowBytes() + 1, bandsInFlight * bandRows})
    {
        isal_inflate_init(m_state.get());
        m_state->next_in = const_cast<std::uint8_t*>(stream.blocks.data());
        m_state->avail_in = stream.blocks.size();
    }

    /// Does nothing after a fault, or below the picture.
    void inflate(Index band)
    {
        const Index top = band * m_bandRows;
        const Index bytes = std::min(m_bandRows, m_height - top) * m_bands.size().width;
        if (m_faulty || bytes <= 0)
            return;
        std::uint8_t* start = m_bands.view().row(top % m_bands.size().height);
        m_faulty = inflateTo({start, static_cast<std::size_t>(bytes)}) != bytes;
        m_checksum = adler32(m_checksum, Bytes(start, bytes));
    }

    /// The filter type, and then the filtered bytes.
    [[nodiscard]] Bytes row(Index y) const
    {
        return {m_bands.view().row(y % m_bands.size().height),
                static_cast<std::size_t>(m_bands.size().width)};
    }

    /// After the last band: whether the stream ends there, and has the checksum that it claims.
    [[nodiscard]] bool endsSoundly()
    {
        std::array<std::uint8_t, 1> surplus{};
        return !m_faulty && inflateTo(surplus) == 0 && m_state->block_state == ISAL_BLOCK_FINISH &&
               m_state->avail_in == 0 && m_state->read_in_length < 8 && m_checksum == m_claimed;
    }

private:
    /// Returns how many bytes it wrote, or -1 for a fault.
    Index inflateTo(std::span<std::uint8_t> target)
    {
        m_state->next_out = target.data();
        m_state->avail_out = target.size();
        return isal_inflate(m_state.get()) == ISAL_DECOMP_OK
                   ? std::ssize(target) - m_state->avail_out
                   : -1;
    }

    Index m_height;
    Index m_bandRows;
    std::uint32_t m_claimed;
    std::uint32_t m_checksum = 1;
    bool m_faulty = false;
    std::unique_ptr<inflate_state> m_state = std::make_unique<inflate_state>();
    kernels::HostBuffer<std::uint8_t> m_bands;
};

/// One picture's way from its stream to its rows in a store that it shares with the other.
class SharingDecoder {
public:
    /// New rows go to `store` from `firstFree` on, and `starts` gets the place of every row. The
    /// store begins with a row of zeros.
    SharingDecoder(const Header& header, const PackedRows::Stream& stream, Index bandRows,
                   kernels::HostView<std::uint8_t> store, Index firstFree, std::span<Index> starts)
        : inflater(header, stream, bandRows), m_header(header), m_bandRows(bandRows),
          m_store(store), m_free(firstFree * store.step), m_starts(starts)
    {
    }

    /// `other` is null, or has already placed this band.
    void place(Index band, const SharingDecoder* other)
    {
        const Index top = band * m_bandRows;
        for (Index y = top; y < std::min(top + m_bandRows, m_header.size.height); ++y) {
            const bool hasPartner = other && y < other->m_header.size.height;
            const std::array<Twin, 2> twins{Twin{hasPartner ? other : nullptr, y},
                                            Twin{y > 0 ? this : nullptr, y - 1}};
            // The band above may already have made room for another.
            const std::optional<Index> known =
                codedAlike(y, std::span(twins).first(y > top ? 2 : 1));
            m_starts[y] = known ? *known : unfiltered(y, twins);
        }
    }

    [[nodiscard]] bool isSound() { return m_hasValidFilters && inflater.endsSoundly(); }

    BandInflater inflater;

private:
    /// A row that another may well equal.
    struct Twin {
        const SharingDecoder* picture = nullptr; ///< Null if there is no such row.
        Index y = 0;
    };

    [[nodiscard]] Index startAbove(Index y) const { return y == 0 ? 0 : m_starts[y - 1]; }

    /// The same filtered bytes below the same row give the same row, so it needs no unfiltering.
    [[nodiscard]] std::optional<Index> codedAlike(Index y, std::span<const Twin> twins) const
    {
        const Bytes coded = inflater.row(y);
        const bool needsAbove = Filter{coded.front()} > Filter::Sub;
        for (const auto [picture, row] : twins) {
            if (picture && (!needsAbove || picture->startAbove(row) == startAbove(y)) &&
                asText(picture->inflater.row(row)) == asText(coded))
                return picture->m_starts[row];
        }
        return std::nullopt;
    }

    /// Unfilters a row into the first free place, which stays free if the row equals a twin.
    [[nodiscard]] Index unfiltered(Index y, std::span<const Twin> twins)
    {
        const Bytes coded = inflater.row(y);
        const Filter filter{coded.front()};
        m_hasValidFilters &= filter <= Filter::Paeth;
        if (!m_hasValidFilters)
            return 0;
        const std::span samples(m_store.data + m_free, coded.size() - 1);
        std::memcpy(samples.data(), &coded[1], samples.size());
        unfilterRow(filter, samples, m_store.data + startAbove(y), m_header.channels());
        for (const auto [picture, row] : twins) {
            if (picture && std::memcmp(m_store.data + picture->m_starts[row], samples.data(),
                                       samples.size()) == 0)
                return picture->m_starts[row];
        }
        return std::exchange(m_free, m_free + m_store.step);
    }

    Header m_header;
    Index m_bandRows;
    kernels::HostView<std::uint8_t> m_store;
    Index m_free;
    std::span<Index> m_starts;
    bool m_hasValidFilters = true;
};

} // namespace

bool canShareRows(const Header& first, const Header& second)
{
    return first.depth == 8 && second.depth == 8 && first.colourType == second.colourType &&
           first.size.width == second.size.width;
}

std::optional<std::array<Pixels, 2>> decodeSharingRows(const PackedRows& reference,
                                                       const PackedRows& test)
{
    const Header& first = reference.header();
    const Header& second = test.header();
    const std::optional firstStream = reference.stream();
    const std::optional secondStream = test.stream();
    if (!firstStream || !secondStream || !canShareRows(first, second) ||
        !std::in_range<std::uint32_t>(
            std::max(firstStream->blocks.size(), secondStream->blocks.size())))
        return std::nullopt;

    // There is room for every row, but memory costs nothing until it is written.
    constexpr Index cacheLine = 64;
    const Index step = (first.rowBytes() + unfilterPadding + cacheLine - 1) / cacheLine * cacheLine;
    const Index rows = 1 + first.size.height + second.size.height;
    kernels::HostBuffer<std::uint8_t> store({step, rows});
    std::vector<Index> starts(rows);
    const std::span firstStarts = std::span(starts).first(first.size.height);
    const std::span secondStarts = std::span(starts).subspan(first.size.height);

    const Index bandRows = std::max<Index>(1, bandBytes / step);
    SharingDecoder expected(first, *firstStream, bandRows, store.view(), 1, firstStarts);
    SharingDecoder actual(second, *secondStream, bandRows, store.view(), 1 + first.size.height,
                          secondStarts);
    const std::array<std::function<void(Index)>, 4> stages{
        [&](Index band) { expected.inflater.inflate(band); },
        [&](Index band) { expected.place(band, nullptr); },
        [&](Index band) { actual.inflater.inflate(band); },
        [&](Index band) { actual.place(band, &expected); }};
    inStages((std::max(first.size.height, second.size.height) + bandRows - 1) / bandRows,
             bandsInFlight, stages);
    if (!expected.isSound() || !actual.isSound())
        return std::nullopt;

    const std::uint8_t* samples = store.view().data;
    const auto storage =
        std::make_shared<const Pixels::Storage>(std::move(store), std::move(starts));
    const auto pixelsOf = [&](const Header& header, const Index* own) {
        return Pixels(storage, kernels::HostView<const std::uint8_t>{
                                   samples + *own, header.size.width, header.size.height,
                                   header.channels(), 0, own});
    };
    return std::array{pixelsOf(first, firstStarts.data()), pixelsOf(second, secondStarts.data())};
}

} // namespace deltascope::core::png
