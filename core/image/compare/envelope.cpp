#include "core/image/compare/aligned_pair.h"

#include "core/base/machine.h"
#include "deltascope/kernels/arithmetic.h"
#include "kernels/math/sample_error.h"

namespace deltascope::core {

namespace {

using kernels::HostView;

/// The nearest value once the envelope also spans `accepted`, where NaN or Inf may be involved.
template <class T>
T widened(T nearest, T accepted, T test)
{

    if (kernels::math::sampleError(accepted, test) == 0)
        return test;
    if (!std::isfinite(accepted) || !std::isfinite(test))
        return nearest;
    if (!std::isfinite(nearest))
        return accepted;
    return std::clamp(test, std::min(nearest, accepted), std::max(nearest, accepted));
}

/// Clamps a row of the test between the least and the greatest of the accepted rows.
template <class T>
void clampRow(HostView<const T> test, std::span<const HostView<const T>> accepted,
              HostView<T> nearest)
{
    kernels::CpuContext context;
    kernels::HostBuffer<T> greatest(test.size(), test.channels);
    copy(context, accepted.front(), nearest);
    copy(context, accepted.front(), greatest.view());
    for (const HostView<const T> other : accepted.subspan(1)) {
        kernels::minEvery(context, other, nearest);
        kernels::maxEvery(context, other, greatest.view());
    }
    std::vector<Index> nonFinite;
    for (Index i = 0; std::is_floating_point_v<T> && i < test.rowSamples(); ++i) {
        if (!std::isfinite(test.data[i] + nearest.data[i] + greatest.view().data[i]))
            nonFinite.push_back(i);
    }
    kernels::maxEvery(context, test, nearest);
    kernels::minEvery(context, greatest.view(), nearest);
    for (const Index i : nonFinite) {
        nearest.data[i] = accepted.front().data[i];
        for (const HostView<const T> other : accepted.subspan(1))
            nearest.data[i] = widened(nearest.data[i], other.data[i], test.data[i]);
    }
}

template <class T>
Pixels nearestOf(HostView<const T> test, std::span<const Pixels> accepted, Size overlap)
{
    kernels::HostBuffer<T> nearest(overlap, test.channels);
    parallelRows(overlap, [&](Index y) {
        const Rect row{0, y, overlap.width, 1};
        std::vector<HostView<const T>> rows;
        for (const Pixels& pixels : accepted)
            rows.push_back(std::get<HostView<const T>>(pixels.view()).region(row));
        clampRow<T>(test.region(row), rows, nearest.view().region(row));
    });
    return Pixels(std::move(nearest));
}

} // namespace

Pixels nearestInEnvelope(const Pixels& test, std::span<const Pixels> accepted, Size overlap)
{
    return std::visit([&](auto view) { return nearestOf(view, accepted, overlap); }, test.view());
}

} // namespace deltascope::core
