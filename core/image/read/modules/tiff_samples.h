#pragma once

#include "core/image/read/modules/tiff_file.h"

namespace deltascope::core {

/// How the current directory's samples are to be read.
struct TiffLayout {
    /// Throws DecodeError for samples that have no exact SampleType.
    explicit TiffLayout(const TiffFile& file);

    Size size;
    int channels = 1;
    int bits = 8;
    SampleType type = SampleType::UInt8;
    int photometric = PHOTOMETRIC_MINISBLACK;

    [[nodiscard]] bool hasPalette() const { return photometric == PHOTOMETRIC_PALETTE; }
};

/// One slice of the current directory, in groups without names. Odd depths are stretched to the
/// type's range and white-is-zero is inverted. CIELAB's signed a and b are moved up by half the
/// range. Palette indices stay as they are, in a group alone.
[[nodiscard]] std::vector<ChannelGroup> readTiffSamples(const TiffFile& file,
                                                        const TiffLayout& layout, Index slice);

} // namespace deltascope::core
