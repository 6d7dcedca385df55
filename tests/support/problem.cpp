#include "tests/support/problem.h"

namespace deltascope::testing {
namespace {

template <class T>
kernels::HostView<T> viewOf(Surface& surface, Size size, int channels)
{
    kernels::CpuContext host;
    return surface.plane(host).view<T, Memory::Host>(size, channels);
}

template <class T>
void storeAs(Surface& surface, Size size, int channels, const Answer& numbers)
{
    if constexpr (kernels::ComplexSample<T>) {
        storeAs<decltype(T::re)>(surface, size, 2 * channels, numbers);
    } else {
        const auto view = viewOf<T>(surface, size, channels);
        if (std::ssize(numbers) != view.rowSamples() * view.height)
            throw std::invalid_argument("the count of samples does not fit the size");
        for (Index i = 0; i < std::ssize(numbers); ++i)
            view.row(i / view.rowSamples())[i % view.rowSamples()] = static_cast<T>(numbers[i]);
    }
}

} // namespace

Problem::Problem(const Variant& of, Size extent, Margins::Style style, Random& random)
    : variant(of), size(extent)
{
    const auto surface = [&](Index pixelBytes, Index sampleBytes) {
        const Index rowBytes = size.width * pixelBytes;
        return Surface(rowBytes, size.height, Margins::of(style, rowBytes, sampleBytes, random),
                       random);
    };
    first = surface(variant.pixelBytes(), variant.sampleBytes());
    second = surface(variant.pixelBytes(), variant.sampleBytes());
    if (variant.kind == Kind::Div)
        target = surface(variant.pixelBytes(), variant.sampleBytes());
    if (variant.isMasked())
        mask = surface(1, 1);
}

void Problem::randomize(Content content, Random& random)
{
    variant.visit([&]<class T>(std::type_identity<T>) {
        fillPair(viewOf<T>(second, size, variant.layout.channels),
                 viewOf<T>(first, size, variant.layout.channels), content, random);
    });
    fillMask(viewOf<std::uint8_t>(mask, size, 1), random);
    channel = static_cast<int>(random() % variant.layout.channels);
    const int reach = std::array{0, 2, 12, kernels::maxScale}[random() % 4];
    scaling = {static_cast<kernels::Rounding>(random() % 3),
               static_cast<int>(random() % (2 * reach + 1)) - reach};
}

void Problem::store(Surface& surface, const Answer& numbers) const
{
    if (&surface == &mask)
        return storeAs<std::uint8_t>(surface, size, 1, numbers);
    variant.visit([&]<class T>(std::type_identity<T>) {
        storeAs<T>(surface, size, variant.layout.channels, numbers);
    });
}

Answer Problem::writtenSamples()
{
    Answer samples;
    samples.reserve(size.area() * variant.layout.channels);
    variant.visit([&]<class T>(std::type_identity<T>) {
        if constexpr (kernels::ImageSample<T>) {
            const auto view = viewOf<T>(written(), size, variant.layout.channels);
            for (Index y = 0; y < view.height; ++y)
                samples.insert(samples.end(), view.row(y), view.row(y) + view.rowSamples());
        }
    });
    return samples;
}

} // namespace deltascope::testing
