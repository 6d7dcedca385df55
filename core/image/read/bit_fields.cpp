#include "core/image/read/bit_fields.h"

#include <bit>

namespace deltascope::core {

BitFields::BitFields(int bytesPerPixel, std::span<const Mask> masks)
    : m_bytesPerPixel(bytesPerPixel)
{
    int widest = 0;
    for (const Mask& mask : masks) {
        if (mask.bits == 0)
            continue;
        const int shift = std::countr_zero(mask.bits);
        const int width = std::popcount(mask.bits);
        if (std::countr_one(mask.bits >> shift) != width || shift + width > 8 * bytesPerPixel)
            throwDamaged("a channel's mask is not valid");
        m_names.emplace_back(mask.channel);
        m_fields.push_back({shift, mask.bits >> shift});
        widest = std::max(widest, width);
    }
    if (m_fields.empty())
        throwDamaged("it has no channel");
    m_type = widest <= 8    ? SampleType::UInt8
             : widest <= 16 ? SampleType::UInt16
                            : SampleType::UInt32;
}

void BitFields::unpack(Bytes row, std::span<double> samples) const
{
    const auto white = static_cast<std::uint64_t>(fullScale(m_type));
    auto byte = row.begin();
    for (auto sample = samples.begin(); sample != samples.end();) {
        std::uint64_t pixel = 0;
        for (int i = 0; i < m_bytesPerPixel; ++i)
            pixel |= std::uint64_t{*byte++} << 8 * i;
        for (const auto [shift, maximum] : m_fields) {
            const std::uint64_t level = pixel >> shift & maximum;
            *sample++ = maximum == white ? level : (level * white + maximum / 2) / maximum;
        }
    }
}

} // namespace deltascope::core
