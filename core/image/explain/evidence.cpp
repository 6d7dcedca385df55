#include "core/image/explain/evidence.h"

#include "kernels/math/sample_error.h"
#include "kernels/shapes.h"

namespace deltascope::core {

namespace {

template <int Channels, class T>
double pixelError(const T* expected, const T* test, kernels::ChannelSet compared)
{
    kernels::math::Error<T> largest = 0;
#pragma GCC unroll 4
    for (int c = 0; c < Channels; ++c) {
        if (compared[c])
            largest = std::max(largest, kernels::math::exactError(expected[c], test[c]));
    }
    return largest;
}

template <class T>
void raiseToLayer(const Layer& layer, kernels::HostView<const T> expected,
                  kernels::ChannelSet compared, Point first, std::span<double> errors)
{
    const T* from = expected.pixel(first.x, first.y);
    const T* to = std::get<decltype(expected)>(layer.test.view()).pixel(first.x, first.y);
    kernels::withChannels(expected.channels, [&]<int Channels>(kernels::ChannelCount<Channels>) {
        for (double& error : errors) {
            error = std::max(error, layer.reported(pixelError<Channels>(from, to, compared)));
            from += Channels;
            to += Channels;
        }
    });
}

template <class T>
double largestOfAll(const T* expected, const T* test, Index samples)
{
    kernels::math::Error<T> largest = 0;
    if constexpr (std::is_floating_point_v<T>) {
        // Without NaN the rule is a plain difference, which vectorises.
        double sum = 0;
#pragma omp simd reduction(max : largest) reduction(+ : sum)
        for (Index i = 0; i < samples; ++i) {
            const double error = std::abs(double{test[i]} - double{expected[i]});
            largest = error > largest ? error : largest;
            sum += error;
        }
        if (!std::isnan(sum))
            return largest;
        largest = 0;
    }
#pragma omp simd reduction(max : largest)
    for (Index i = 0; i < samples; ++i) {
        const auto error = kernels::math::exactError(expected[i], test[i]);
        largest = error > largest ? error : largest;
    }
    return largest;
}

template <class T>
double largestIn(kernels::HostView<const T> expected, kernels::HostView<const T> test,
                 kernels::ChannelSet compared)
{
    const bool all = (compared | kernels::allChannels << test.channels).all();
    double largest = 0;
    for (Index y = 0; y < test.height && compared.any(); ++y) {
        const T* from = expected.row(y);
        const T* to = test.row(y);
        if (all)
            largest = std::max(largest, largestOfAll(from, to, test.rowSamples()));
        for (int c = 0; !all && c < test.channels; ++c) {
            for (Index i = c; compared[c] && i < test.rowSamples(); i += test.channels)
                largest = std::max(largest, kernels::math::sampleError(from[i], to[i]));
        }
    }
    return largest;
}

} // namespace

std::array<double, Evidence::runPixels> Evidence::errorsOf(const PixelRun& run) const
{
    std::array<double, runPixels> errors{};
    for (std::size_t i = 0; i < channels.size(); ++i) {
        const Layer& layer = page->layers[i];
        std::visit(
            [&](auto expected) {
                raiseToLayer(layer, expected, channels[i], run.first,
                             std::span(errors).first(run.states.size()));
            },
            layer.expected().view());
    }
    return errors;
}

double Evidence::largestError(Rect box, Point by) const
{
    double largest = 0;
    for (std::size_t i = 0; i < channels.size(); ++i) {
        const Layer& layer = page->layers[i];
        const auto errorIn = [&]<class Typed>(const Typed& expected) {
            return largestIn(expected.region(moved(box, opposite(by))),
                             std::get<Typed>(layer.test.view()).region(box), channels[i]);
        };
        largest = std::max(largest, layer.reported(std::visit(errorIn, layer.expected().view())));
    }
    return largest;
}

} // namespace deltascope::core
