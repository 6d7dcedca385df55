#include "core/compare/envelope.h"

#include "core/data/parallel.h"
#include "kernels/math/order.h"
#include "kernels/math/sample_error.h"

namespace deltascope::core {

namespace {

/// The nearest value once the envelope also spans `accepted`.
template <class T>
T widened(T nearest, T accepted, T test)
{
    using kernels::math::every;
    using enum kernels::math::Extreme;
    if (kernels::math::sampleError(accepted, test) == 0)
        return test;
    if (!std::isfinite(accepted) || !std::isfinite(test))
        return nearest;
    if (!std::isfinite(nearest))
        return accepted;
    return std::clamp(test, every<Min>(nearest, accepted), every<Max>(nearest, accepted));
}

template <class T>
Pixels nearestOf(kernels::HostView<const T> test, std::span<const Pixels> accepted, Size overlap)
{
    kernels::HostBuffer<T> buffer(overlap, test.channels);
    const auto nearest = buffer.view();
    parallelRows(overlap, [&](Index y) {
        const auto rowOf = [&](const Pixels& pixels) {
            return std::get<kernels::HostView<const T>>(pixels.view()).row(y);
        };
        T* row = nearest.row(y);
        const T* tested = test.row(y);
        const Index samples = nearest.rowSamples();
        std::copy_n(rowOf(accepted.front()), samples, row);
        for (const Pixels& other : accepted.subspan(1)) {
            const T* from = rowOf(other);
            for (Index i = 0; i < samples; ++i)
                row[i] = widened(row[i], from[i], tested[i]);
        }
    });
    return Pixels(std::move(buffer));
}

} // namespace

Pixels nearestInEnvelope(const Pixels& test, std::span<const Pixels> accepted, Size overlap)
{
    return std::visit([&](auto view) { return nearestOf(view, accepted, overlap); }, test.view());
}

} // namespace deltascope::core
