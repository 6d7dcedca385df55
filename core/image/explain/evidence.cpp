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

} // namespace deltascope::core
