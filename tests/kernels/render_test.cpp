#include "deltascope/kernels/frame_renderer.h"
#include "tests/support/backend.h"
#include "tests/support/generators.h"

#include <numeric>

#include <QTest>

using namespace deltascope::kernels;
using namespace deltascope::testing;

namespace {

using Pixels = std::vector<Colour>;
using Channels = std::array<double, 3>;

constexpr Colour background = 0xff123456;

/// A pair in padded, unaligned rows.
template <class T>
struct Scene {
    Scene(Size imageSize, int channelCount, Content content, Random& random)
        : size(imageSize), channels(channelCount), states(size), mask(size), map(size)
    {
        const Index rowBytes = size.width * channels * Index{sizeof(T)};
        for (Surface& side : sides)
            side = Surface(rowBytes, size.height,
                           Margins::of(Margins::Style::Odd, rowBytes, sizeof(T), random), random);
        fillPair(image(0), image(1), content, random);
        std::fill_n(mask.view().data, size.area(), 1);
    }

    HostView<T> image(std::size_t side)
    {
        CpuContext host;
        return sides.at(side).plane(host).template view<T, Memory::Host>(size, channels);
    }

    template <Memory M>
    Pixels render(Context<M>& context, const FrameRequest& request, Size frameSize)
    {
        const auto resident = [&](std::size_t side) {
            return sides.at(side).plane(context).template view<T, M>(size, channels).readOnly();
        };
        Buffer<PixelState, M> residentStates(size);
        Buffer<std::uint8_t, M> residentMask(size);
        copy(context, states.view(), residentStates.view());
        copy(context, mask.view(), residentMask.view());
        FrameRenderer<M> renderer(context, resident(0), resident(1));
        renderer.setMarks(residentStates.view(), residentMask.view());
        Buffer<float, M> residentMap(size);
        copy(context, map.view(), residentMap.view());
        renderer.setMap(residentMap.view());
        Buffer<Colour, M> frame(frameSize);
        renderer.render(request, frame.view());
        Pixels pixels(frameSize.area());
        copy(context, frame.view(),
             HostView<Colour>{pixels.data(), frameSize.width, frameSize.height, 1,
                              frameSize.width * 4});
        return pixels;
    }

    Size size;
    int channels;
    std::array<Surface, 2> sides;
    HostBuffer<PixelState> states;
    HostBuffer<std::uint8_t> mask;
    HostBuffer<float> map;
};

FrameRequest requestFor(FrameView view, Placement placement, int channels, double white)
{
    FrameRequest request{.view = view,
                         .placement = placement,
                         .tone = {},
                         .range = white,
                         .background = background,
                         .underlay = {.black = 0.02F, .white = 0.17F}};
    if (channels >= 3)
        request.tone.route = {0, 1, 2, Tone::noChannel};
    request.tone.white = white;
    request.maxReference = {1, 2, 4, 8};
    request.scale = -4;
    return request;
}

Channels channelsOf(Colour colour)
{
    return {static_cast<double>(colour >> 16 & 255), static_cast<double>(colour >> 8 & 255),
            static_cast<double>(colour & 255)};
}

bool near(Colour colour, Channels expected, double tolerance)
{
    return std::ranges::equal(channelsOf(colour), expected,
                              [=](double a, double b) { return std::abs(a - b) <= tolerance; });
}

/// The plain-loop oracle for pictures.
template <class T>
bool showsPicture(Colour colour, const FrameRequest& request, const T* reference, const T* test)
{
    Channels expected{};
    for (std::size_t slot = 0; slot < 3; ++slot) {
        const double a = reference[request.tone.route.at(slot)];
        const double b = test[request.tone.route.at(slot)];
        const std::map<FrameView, std::pair<double, double>> mixtures{
            {FrameView::Reference, {a, a}},
            {FrameView::Test, {b, b}},
            {FrameView::Blend, {a, b}},
            {FrameView::Min, {std::fmin(a, b), std::fmin(a, b)}},
            {FrameView::Max, {std::fmax(a, b), std::fmax(a, b)}}};
        const auto [first, second] = mixtures.at(request.view);
        if (!std::isfinite(static_cast<float>(first)) || !std::isfinite(static_cast<float>(second)))
            return colour == nonFiniteColour;
        expected.at(slot) = 127.5 * (std::clamp(first / request.tone.white, 0.0, 1.0) +
                                     std::clamp(second / request.tone.white, 0.0, 1.0));
    }
    return near(colour, expected, 0.51);
}

/// The plain-loop oracle for heat maps.
template <class T>
bool showsError(Colour colour, const FrameRequest& request, const T* reference, const T* test,
                int channels)
{
    double worst = 0;
    for (int c = 0; c < channels; ++c) {
        const double a = reference[c];
        const double b = test[c];
        if (!request.channels[c] || a == b || (std::isnan(a) && std::isnan(b)))
            continue;
        if (!std::isfinite(b - a))
            return colour == nonFiniteColour;
        const double unit = request.view == FrameView::Relative        ? request.maxReference.at(c)
                            : request.view == FrameView::PixelRelative ? std::abs(a)
                                                                       : 1;
        const double share =
            std::copysign(std::clamp(std::abs(b - a) / unit / request.range, 1e-30, 2.0), b - a);
        worst = std::abs(share) > std::abs(worst) ? share : worst;
    }
    if (worst == 0)
        return near(colour, {24, 24, 24}, 20);
    worst = std::clamp(worst, -1.0, 1.0);
    const double index = request.view == FrameView::Signed
                             ? 127.5 + std::copysign(0.5 + 127 * std::abs(worst), worst)
                             : 255 * std::abs(worst);
    const ColourMap& map = request.view == FrameView::Signed ? divergingMap() : sequentialMap();
    return colour == map.at(std::lround(index - 1e-3)) ||
           colour == map.at(std::lround(index + 1e-3));
}

template <class T>
void checkAgainstPlainLoop(double white)
{
    Random random(7);
    for (int round = 0; round < 8; ++round) {
        const int channels = 1 + round % 4;
        const Index zoom = round < 4 ? 1 : 3;
        Scene<T> scene({37 + round, 9}, channels, round < 4 ? Content::Special : Content::Small,
                       random);
        const Size frame{scene.size.width * zoom + 13, scene.size.height * zoom + 7};
        for (const FrameView view :
             {FrameView::Reference, FrameView::Test, FrameView::Blend, FrameView::Min,
              FrameView::Max, FrameView::Difference, FrameView::Signed, FrameView::Relative,
              FrameView::PixelRelative}) {
            FrameRequest request = requestFor(view, {-2, -1, static_cast<double>(zoom)}, channels,
                                              round < 4 ? white : 8);
            request.channels.set(1, round != 3);
            const bool heat = view == FrameView::Difference || view == FrameView::Signed ||
                              view == FrameView::Relative || view == FrameView::PixelRelative;
            forEachBackend([&](auto& context) {
                const Pixels pixels = scene.render(context, request, frame);
                for (Index i = 0; i < frame.area(); ++i) {
                    const Index x = i % frame.width / zoom - 2;
                    const Index y = i / frame.width / zoom - 1;
                    if (x < 0 || y < 0 || x >= scene.size.width || y >= scene.size.height) {
                        QCOMPARE(pixels[i], background);
                        continue;
                    }
                    const T* reference = scene.image(0).pixel(x, y);
                    const T* test = scene.image(1).pixel(x, y);
                    QVERIFY2(heat ? showsError(pixels[i], request, reference, test, channels)
                                  : showsPicture(pixels[i], request, reference, test),
                             qPrintable(QString("round %1, view %2, pixel %3, %4")
                                            .arg(round)
                                            .arg(static_cast<int>(view))
                                            .arg(x)
                                            .arg(y)));
                }
            });
        }
    }
}

template <class T>
void checkBackendsAgree(double white)
{
    Random random(11);
    for (int round = 0; round < 60; ++round) {
        const int channels = 1 + static_cast<int>(random() % 4);
        Scene<T> scene(
            {1 + static_cast<Index>(random() % 300), 1 + static_cast<Index>(random() % 90)},
            channels, contents.at(random() % contents.size()), random);
        fillMask(scene.mask.view(), random);
        std::generate_n(scene.states.view().data, scene.size.area(),
                        [&] { return static_cast<PixelState>(random() % 16 / 5); });
        std::generate_n(scene.map.view().data, scene.size.area(),
                        [&] { return static_cast<float>((random() % 100 - 50.0) * white / 40); });
        const double zoom = std::exp2(static_cast<double>(random() % 700) / 100 - 4);
        FrameRequest request =
            requestFor(static_cast<FrameView>(round % 15), {-3.3, -1.7, zoom}, channels, white);
        request.tone.route[3] = channels % 2 == 0 ? channels - 1 : Tone::noChannel;
        request.tone.linear = random() % 2 == 0;
        request.tone.exposure = 0.7;
        request.split = 0.3;
        request.tone.hashed = random() % 4 == 0;
        request.stretch = random() % 2 == 0 ? 0 : 777;
        request.markOutliers = random() % 2 == 0;
        request.underlay = {0.2F, 0.9F, 0.4F, 0.1F, 0.8F};
        for (auto& table : request.tone.tables) {
            const auto domain =
                request.tone.linear ? DisplayTable::Domain::Light : DisplayTable::Domain::Encoded;
            std::vector<DisplayTable::Rgb> colours = DisplayTable::inputs(domain);
            std::ranges::shuffle(colours, random);
            if (random() % 3 == 0)
                table = std::make_shared<DisplayTable>(domain, colours);
        }

        CpuContext host;
        const Pixels expected = scene.render(host, request, {131, 45});
        forEachBackend([&](auto& context) {
            QVERIFY2(scene.render(context, request, {131, 45}) == expected,
                     qPrintable(QString::number(round)));
        });
    }
}

Scene<std::uint8_t> flatScene(Size size, int channels, std::uint8_t reference, std::uint8_t test)
{
    Random random(3);
    Scene<std::uint8_t> scene(size, channels, Content::Small, random);
    CpuContext host;
    fill(host, scene.image(0), reference);
    fill(host, scene.image(1), test);
    return scene;
}

} // namespace

class RenderTest : public QObject {
    Q_OBJECT
private slots:
    void initTestCase()
    {
        if (const std::string reason = whyNoDevice(); !reason.empty())
            QSKIP(reason.c_str());
    }

    void matchesThePlainLoop()
    {
        checkAgainstPlainLoop<std::uint8_t>(255);
        checkAgainstPlainLoop<std::uint16_t>(65535);
        checkAgainstPlainLoop<std::int16_t>(32768);
        checkAgainstPlainLoop<float>(2);
        checkAgainstPlainLoop<double>(2);
    }

    void backendsGiveTheSameBits()
    {
        checkBackendsAgree<std::uint8_t>(255);
        checkBackendsAgree<std::uint16_t>(65535);
        checkBackendsAgree<std::int16_t>(32768);
        checkBackendsAgree<float>(2);
        checkBackendsAgree<double>(2);
    }

    void oneWrongPixelShowsAtAnyZoom()
    {
        for (const Point at : {Point{0, 0}, Point{1024, 512}, Point{1024, 0}, Point{333, 257}}) {
            auto scene = flatScene({1025, 513}, 3, 90, 90);
            scene.image(1).pixel(at.x, at.y)[2] = 91;
            scene.states.view().row(at.y)[at.x] = PixelState::Differs;
            for (const double zoom : {0.004, 0.03, 0.125, 0.126, 0.249, 0.37}) {
                const Size frame{std::lround(1025 * zoom) + 5, std::lround(513 * zoom) + 5};
                FrameRequest heat =
                    requestFor(FrameView::Difference, {-1 / zoom, -1 / zoom, zoom}, 3, 255);
                heat.range = 1;
                FrameRequest highlight = heat;
                highlight.view = FrameView::Highlight;
                forEachBackend([&](auto& context) {
                    const auto marked = std::ranges::count(scene.render(context, heat, frame),
                                                           sequentialMap().back());
                    QVERIFY(marked >= 1 && marked <= 4);
                    QCOMPARE(std::ranges::count(scene.render(context, highlight, frame),
                                                differingColour),
                             marked);
                });
            }
        }
    }

    void zoomingOutAveragesPictures()
    {
        auto scene = flatScene({64, 64}, 1, 0, 0);
        for (Index y = 0; y < 64; y += 4)
            std::fill_n(scene.image(0).row(y), 64, 200);
        forEachBackend([&](auto& context) {
            const Pixels pixels = scene.render(
                context, requestFor(FrameView::Reference, {0, 0, 0.25}, 1, 255), {16, 16});
            QCOMPARE(std::ranges::count(pixels, 0xff323232), 256);
        });
    }

    void dividesTheFrameBetweenBothImages()
    {
        auto scene = flatScene({6, 1}, 1, 0x10, 0x20);
        constexpr Colour a = 0xff101010;
        constexpr Colour b = 0xff202020;
        FrameRequest wipe = requestFor(FrameView::Wipe, {}, 1, 255);
        wipe.split = 0.25;
        const FrameRequest beside = requestFor(FrameView::SideBySide, {3, 0, 1}, 1, 255);
        forEachBackend([&](auto& context) {
            QCOMPARE(scene.render(context, wipe, {8, 1}),
                     (Pixels{a, a, b, b, b, b, background, background}));
            QCOMPARE(scene.render(context, beside, {8, 1}),
                     (Pixels{a, a, a, background, b, b, b, background}));
        });
    }

    void ratioFollowsRoundingAndScale()
    {
        auto scene = flatScene({1, 1}, 1, 80, 130); // 1.625, which is 6.5 quarters.
        FrameRequest request = requestFor(FrameView::Ratio, {}, 1, 255);
        request.range = 1;
        request.scale = -2;
        forEachBackend([&](auto& context) {
            request.rounding = Rounding::NearestEven;
            QCOMPARE(scene.render(context, request, {1, 1}).front(), divergingMap()[128 + 64]);
            request.rounding = Rounding::NearestAway;
            QCOMPARE(scene.render(context, request, {1, 1}).front(), divergingMap()[128 + 95]);
        });
    }

    void appliesExposureCurveAndAlpha()
    {
        auto scene = flatScene({16, 1}, 2, 51, 0);
        FrameRequest request = requestFor(FrameView::Reference, {}, 2, 255);
        request.tone.linear = true;
        request.tone.exposure = 1;
        request.tone.offset = 0.1;
        FrameRequest transparent = requestFor(FrameView::Test, {}, 2, 255);
        transparent.tone.route[3] = 1;
        forEachBackend([&](auto& context) {
            QCOMPARE(scene.render(context, request, {1, 1}).front(), 0xffbcbcbc); // sRGB of 0.5.
            const Pixels squares = scene.render(context, transparent, {16, 1});
            QCOMPARE(squares[7], 0xffcccccc);
            QCOMPARE(squares[8], 0xff999999);
        });
    }

    void aLogScaleIsWithinAStepOfTheTrueLogarithm()
    {
        auto scene = flatScene({256, 1}, 1, 0, 0);
        std::iota(scene.image(1).row(0), scene.image(1).row(0) + 256, 0);
        FrameRequest request = requestFor(FrameView::Difference, {}, 1, 250);
        request.stretch = 1000;
        request.markOutliers = true;
        forEachBackend([&](auto& context) {
            const Pixels pixels = scene.render(context, request, {256, 1});
            for (int error = 1; error <= 250; ++error) {
                const double step = 255 * std::log1p(4.0 * error) / std::log1p(1000);
                QVERIFY(pixels[error] == sequentialMap().at(std::lround(step - 0.45)) ||
                        pixels[error] == sequentialMap().at(std::lround(step + 0.45)));
            }
            QCOMPARE(pixels[251], outlierColour);
        });
    }

    void aMapKeepsItsPeakOverThePicture()
    {
        auto scene = flatScene({64, 64}, 1, 255, 255);
        scene.map.view().row(33)[17] = 0.5F;
        FrameRequest request = requestFor(FrameView::Map, {0, 0, 0.125}, 1, 255);
        request.range = 0.5;
        request.underlay.white = 0.8F;
        forEachBackend([&](auto& context) {
            const Pixels pixels = scene.render(context, request, {8, 8});
            QCOMPARE(std::ranges::count(pixels, sequentialMap().back()), 1);
            QCOMPARE(std::ranges::count(pixels, 0xffcccccc), 63);
        });
        scene.map.view().row(33)[18] = -0.75F;
        request.view = FrameView::SignedMap;
        forEachBackend([&](auto& context) {
            QCOMPARE(
                std::ranges::count(scene.render(context, request, {8, 8}), divergingMap().front()),
                1);
        });
    }

    void colourMapsGetEvenlyDarker()
    {
        const auto lightness = [](Colour colour) {
            const auto [r, g, b] = channelsOf(colour);
            return std::cbrt(0.2126 * std::pow(r / 255, 2.2) + 0.7152 * std::pow(g / 255, 2.2) +
                             0.0722 * std::pow(b / 255, 2.2));
        };
        for (std::size_t i = 16; i < 256; i += 16) {
            const double step =
                lightness(sequentialMap().at(i - 16)) - lightness(sequentialMap().at(i));
            QVERIFY(step > 0.015 && step < 0.05);
        }
        QCOMPARE(divergingMap()[127], divergingMap()[128]);
        for (std::size_t i = 16; i < 128; i += 16) {
            QVERIFY(lightness(divergingMap().at(128 + i)) < lightness(divergingMap().at(112 + i)));
            QVERIFY(lightness(divergingMap().at(127 - i)) < lightness(divergingMap().at(143 - i)));
        }
    }
};

QTEST_APPLESS_MAIN(RenderTest)
#include "render_test.moc"
