#pragma once

#include "core/base/bytes.h"
#include "core/base/error.h"
#include "core/image/image.h"

/// What the decoders of all formats share.
namespace deltascope::core {

/// Limits on what one file may decode to.
inline constexpr Index maxSide = Index{1} << 24;
inline constexpr Index maxPagePixels = Index{1} << 30;
inline constexpr int maxPageChannels = 1024;
inline constexpr int maxPages = 10'000;

/// Holds one file to the limits. A decoder claims each page before it allocates for it.
class DecodeBudget {
public:
    /// Throws DecodeError.
    void claim(Size size, int channels, int bytesPerSample);

private:
    Index m_bytes = 0;
    int m_pages = 0;
};

/// Throws DecodeError if a file of `fileBytes` cannot hold so many pixels, when one byte of its
/// format holds no more than `pixelsPerByte`. Call it after DecodeBudget::claim().
void checkRoom(Size size, double pixelsPerByte, std::size_t fileBytes);

[[noreturn]] void throwNotAnImage();
[[noreturn]] void throwInexact();
/// Refuses a valid file. `variant` is in the plural, such as "DDS video formats".
[[noreturn]] void throwUnsupported(std::string_view variant);

/// For a library's failure that may as well come from a feature that it lacks as from damage.
[[noreturn]] void throwUndecodable(std::string_view library, std::string_view detail = {});

/// The `count` bytes at `offset`. Throws DecodeError if the file ends before them.
[[nodiscard]] Bytes bytesAt(Bytes bytes, std::uint64_t offset, std::uint64_t count);

/// How many bytes a sample takes in memory.
[[nodiscard]] int heldBytes(SampleType type);

/// The usual names for up to four channels, and then "channel4" and so on.
[[nodiscard]] std::vector<std::string> numberedChannelNames(int channels);

/// Appends a channel's name, with a "+" for each namesake, since channels pair by name.
void addChannelName(std::vector<std::string>& names, std::string name);

/// A level of 0 to `maximum` on the scale of `type`. Different levels stay different.
[[nodiscard]] double stretched(double level, double maximum, SampleType type);

/// Writes the interleaved samples of row `y`. It is called on several threads at once.
using RowReader = std::function<void(Index y, std::span<double> samples)>;

/// Claims a page from the budget, and fills it row by row. Throws DecodeError.
[[nodiscard]] Page pageFromRows(DecodeBudget& budget, Size size,
                                const std::vector<std::string>& names, SampleType type,
                                const RowReader& readRow);

/// Calls `visit` with the type and the content of each box of an ISO media container. Throws
/// DecodeError if one ends beyond `boxes`.
void forBoxes(Bytes boxes, const std::function<void(std::string_view, Bytes)>& visit);

/// Keeps a copy of the file, to be read only if Image::readLumaChroma is called.
[[nodiscard]] std::function<LumaChroma()> deferred(LumaChroma (*read)(Bytes), Bytes bytes);

/// The hash of `height` rows of `rowBytes` each, which lie `step` bytes apart.
[[nodiscard]] std::string hashOfRows(const std::uint8_t* first, Index rowBytes, Index height,
                                     Index step);

} // namespace deltascope::core
