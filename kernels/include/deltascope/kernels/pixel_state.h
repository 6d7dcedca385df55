#pragma once

#include <cstdint>

namespace deltascope::kernels {

/// What a comparison made of one pixel, from the least grave to the gravest.
enum class PixelState : std::uint8_t {
    Same,      ///< Equal in every compared channel, or not compared.
    Excused,   ///< Unequal, but a tolerance allows it.
    Differs,   ///< Unequal beyond every tolerance.
    NonFinite, ///< NaN or Inf against something else, which nothing excuses.
};

} // namespace deltascope::kernels
