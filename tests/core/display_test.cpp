#include "core/image/display/display_views.h"
#include "core/image/read/tags.h"
#include "deltascope/kernels/frame_renderer.h"
#include "tests/core/images.h"

#include <QColorSpace>
#include <QTemporaryDir>

using namespace deltascope;
using namespace deltascope::testing;

namespace {

using Triple = std::array<double, 3>;

/// How a pixel of this colour is drawn, from 0 to 255.
Triple shown(Triple colour, const ColourTags& tags, bool linear, const DisplayView& view = {})
{
    Image image =
        paint({1, 1}, 3, [&](Index, Index, int c) { return colour.at(c); }, SampleType::Float);
    image.colourTags = tags;
    kernels::FrameRequest request;
    request.view = kernels::FrameView::Test;
    request.tone = {.route = {0, 1, 2, kernels::Tone::noChannel},
                    .linear = linear,
                    .tables = {nullptr, displayTableFor(image, linear, view)}};
    kernels::CpuContext context;
    const auto samples = image.pages[0].groups[0].pixels.view();
    kernels::HostBuffer<kernels::Colour> frame({1, 1});
    kernels::FrameRenderer<Memory::Host>(context, samples, samples).render(request, frame.view());
    const QRgb pixel = *frame.view().data;
    return {1.0 * qRed(pixel), 1.0 * qGreen(pixel), 1.0 * qBlue(pixel)};
}

bool isNear(Triple got, Triple wanted, double levels = 1.5)
{
    const bool near = std::ranges::equal(
        got, wanted, [=](double a, double b) { return std::abs(a - b) <= levels; });
    if (!near)
        qWarning("%g %g %g is not %g %g %g", got[0], got[1], got[2], wanted[0], wanted[1],
                 wanted[2]);
    return near;
}

Triple grey(double value)
{
    return {value, value, value};
}

} // namespace

class DisplayTest : public QObject {
    Q_OBJECT

private slots:
    void untaggedPicturesNeedNoTable()
    {
        const std::vector views = displayViewsOf({});
        QVERIFY(!displayTableFor({}, true, views[0]));
        QVERIFY(!displayTableFor({}, false, views[1]));
    }

    /// Qt's own colour management is the independent answer.
    void profilesAndCodePointsAreHonoured()
    {
        const QColorSpace p3(QColorSpace::DisplayP3);
        const std::string profile = p3.iccProfile().toStdString();
        for (const QColor colour :
             {QColor(200, 90, 60), QColor(90, 170, 120), QColor(30, 30, 30)}) {
            const QColor wanted = p3.transformationToColorSpace(QColorSpace::SRgb).map(colour);
            for (const ColourTags& tags : {profileTag(asBytes(profile)), codePointTag(12, 13)})
                QVERIFY(isNear(shown({colour.redF(), colour.greenF(), colour.blueF()}, tags, false),
                               {1.0 * wanted.red(), 1.0 * wanted.green(), 1.0 * wanted.blue()}));
        }
    }

    void highRangeSignalsPutDiffuseWhiteAtWhite()
    {
        // ITU-R BT.2408 gives these signals for white and for a grey of 18 %.
        QVERIFY(isNear(shown(grey(0.58), codePointTag(9, 16), false), grey(255)));
        QVERIFY(isNear(shown(grey(0.75), codePointTag(9, 18), false), grey(255)));
        QVERIFY(isNear(shown(grey(0.38), codePointTag(9, 18), false), grey(118)));
    }

    void acesKeepsHighlightsApart()
    {
        const DisplayView aces = displayViewsOf({})[1];
        // The transform shows middle grey at a tenth of white's luminance.
        QVERIFY(isNear(shown(grey(0.18), {}, true, aces), grey(91), 2));
        QVERIFY(shown(grey(1), {}, true, aces)[0] + 20 < shown(grey(4), {}, true, aces)[0]);
    }

    void falseColourLeavesMiddleGreyGrey()
    {
        const DisplayView view = displayViewsOf({}).back();
        QVERIFY(isNear(shown(grey(0.18), {}, true, view), grey(127.5), 5));
        QVERIFY(isNear(shown(grey(0.18 * 16), {}, true, view), {255, 217, 0}, 6));
    }

    void aConfigGivesItsViews()
    {
        const QTemporaryDir folder;
        const std::string file = folder.filePath("config.ocio").toStdString();
        writeFile(file, R"(ocio_profile_version: 2
roles: {default: linear, scene_linear: linear}
displays:
  Monitor:
    - !<View> {name: Root, colorspace: root}
    - !<View> {name: Raw, colorspace: linear}
colorspaces:
  - !<ColorSpace> {name: linear}
  - !<ColorSpace> {name: root, to_scene_reference: !<ExponentTransform> {value: [2, 2, 2, 1]}}
)");
        const std::vector views = displayViewsOf(file);
        QCOMPARE(views.size(), 3U);
        QCOMPARE(views[0].name, "Root (Monitor)");
        QVERIFY(isNear(shown({0.04, 0.25, 0.64}, {}, true, views[0]), {51, 127.5, 204}));
        QVERIFY(isNear(shown({0.04, 0.25, 3}, {}, true, views[1]), {10, 64, 255}));

        writeFile(file, "not a config");
        QVERIFY(errorOf([&] { std::ignore = displayViewsOf(file); }).contains("config.ocio"));
    }

    void aBrokenProfileIsNamed()
    {
        QVERIFY(errorOf([] {
                    std::ignore = shown(grey(0.5), profileTag(asBytes("no profile")), false);
                }).contains("colour profile"));
    }
};

QTEST_APPLESS_MAIN(DisplayTest)
#include "display_test.moc"
