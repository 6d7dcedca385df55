#include "tests/core/images.h"

#include "core/image/image.h"

namespace deltascope::testing {

namespace {

template <class T>
Pixels paintAs(Size size, int channels, const Painter& painter)
{
    kernels::HostBuffer<T> buffer(size, channels);
    for (Index y = 0; y < size.height; ++y) {
        for (Index x = 0; x < size.width; ++x) {
            for (int c = 0; c < channels; ++c)
                buffer.view().pixel(x, y)[c] = static_cast<T>(painter(x, y, c));
        }
    }
    return Pixels(std::move(buffer));
}

} // namespace

Image paint(Size size, int channels, const Painter& painter, SampleType type)
{
    const Pixels pixels =
        withHeldType(type, [&]<class T>(T) { return paintAs<T>(size, channels, painter); });
    return {"painted", "", {pageOf(pixels, type)}};
}

Painter samplesOf(const Image& image)
{
    return [pixels = image.pages.front().groups.front().pixels](Index x, Index y, int channel) {
        return pixels.sample({x, y}, channel);
    };
}

Painter except(Painter base, Point at, int channel, double value)
{
    return [=, base = std::move(base)](Index x, Index y, int c) {
        return Point{x, y} == at && c == channel ? value : base(x, y, c);
    };
}

Painter constant(double value)
{
    return [value](Index, Index, int) { return value; };
}

Painter noise(unsigned seed, int largest)
{
    return [=](Index x, Index y, int channel) {
        std::uint64_t bits = ((seed * 7919ULL + y) * 104'729 + x) * 5 + channel;
        for (int round = 0; round < 2; ++round)
            bits = (bits ^ bits >> 29) * 0x9E3779B97F4A7C15;
        return static_cast<double>((bits >> 32) % (largest + 1));
    };
}

Options optionsOf(const QString& arguments)
{
    Options options;
    QStringList words = arguments.split(' ', Qt::SkipEmptyParts);
    while (!words.empty()) {
        const std::string name = words.takeFirst().mid(2).toStdString();
        const auto spec = std::ranges::find(optionSpecs(), name, &OptionSpec::name);
        if (spec == optionSpecs().end())
            throw std::logic_error("no option " + name);
        spec->apply(options, spec->valueName.empty() ? "" : words.takeFirst().toStdString());
    }
    return options;
}

PairResult compared(const AlignedPair& pair, const Options& options)
{
    using enum Extra;
    return explained(pair, options,
                     {{Regions, Diagnosis, Suggestion, Norms}, {&allMetrics().front()}},
                     backendUnderTest());
}

PairResult compared(const Image& reference, const Image& test, const QString& arguments)
{
    return compared(alignImages(reference, test), optionsOf(arguments));
}

QString errorOf(const std::function<void()>& action)
try {
    action();
    return {};
} catch (const Error& error) {
    return error.what();
}

} // namespace deltascope::testing
