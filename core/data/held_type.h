#pragma once

#include "core/data/image.h"

namespace deltascope::core {

/// Calls `work` with a value of the type in which samples of `type` are held in memory.
template <class Work>
auto withHeldType(SampleType type, const Work& work)
{
    switch (type) {
    case SampleType::UInt8:
        return work(std::uint8_t{});
    case SampleType::UInt16:
        return work(std::uint16_t{});
    case SampleType::Int8:
    case SampleType::Int16:
        return work(std::int16_t{});
    case SampleType::Half:
    case SampleType::Float:
        return work(float{});
    default:
        return work(double{});
    }
}

} // namespace deltascope::core
