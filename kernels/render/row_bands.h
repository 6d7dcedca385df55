#pragma once

#include "kernels/cpu/parallel.h"

namespace deltascope::kernels::render {

/// Calls work(firstRow, endRow) in parallel for bands that cover `target`.
template <class T, class Work>
void eachBand(HostView<T> target, const Work& work)
{
    constexpr Index rows = 32;
    cpu::parallelFor(
        (target.height + rows - 1) / rows, 4 * target.rowBytes() * target.height,
        [&](Index band) { work(band * rows, std::min((band + 1) * rows, target.height)); });
}

} // namespace deltascope::kernels::render
