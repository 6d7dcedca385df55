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

/// Words for Image::colourTags that tell one ICC profile from another.
[[nodiscard]] std::string profileTag(Bytes profile);

} // namespace deltascope::core
