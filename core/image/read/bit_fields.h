#pragma once

#include "core/image/read/decoding.h"

namespace deltascope::core {

/// Pixels that are little-endian numbers, in which a mask marks the bits of each channel.
class BitFields {
public:
    struct Mask {
        std::string_view channel;
        std::uint64_t bits = 0; ///< With none, the pixels lack this channel.
    };

    /// Throws DecodeError if no mask has bits, or one has gaps or is wider than the pixel.
    BitFields(int bytesPerPixel, std::span<const Mask> masks);

    [[nodiscard]] const std::vector<std::string>& names() const { return m_names; }
    /// The narrowest that holds every channel.
    [[nodiscard]] SampleType type() const { return m_type; }

    /// Fills `samples` from the start of `row`, stretched to the range of type().
    void unpack(Bytes row, std::span<double> samples) const;

private:
    struct Field {
        int shift = 0;
        std::uint64_t maximum = 0;
    };

    int m_bytesPerPixel;
    std::vector<std::string> m_names;
    std::vector<Field> m_fields;
    SampleType m_type = SampleType::UInt8;
};

} // namespace deltascope::core
