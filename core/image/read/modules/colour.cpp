#include "core/base/error.h"
#include "core/image/display/colour_module.h"

#include <OpenColorIO/OpenColorIO.h>
#include <lcms2.h>

namespace deltascope::core {

namespace {

namespace ocio = OCIO_NAMESPACE;

using Profile = std::unique_ptr<std::remove_pointer_t<cmsHPROFILE>, decltype(&cmsCloseProfile)>;

Profile linearProfile(const ColourTags::Chromaticities& xy)
{
    const cmsCIExyYTRIPLE primaries{{xy[0], xy[1], 1}, {xy[2], xy[3], 1}, {xy[4], xy[5], 1}};
    const cmsCIExyY white{xy[6], xy[7], 1};
    const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> line(cmsBuildGamma(nullptr, 1),
                                                                          cmsFreeToneCurve);
    std::array curves{line.get(), line.get(), line.get()};
    return {cmsCreateRGBProfile(&white, &primaries, curves.data()), cmsCloseProfile};
}

void toLight(const Profile& from, Colours colours)
{
    // A grey profile reads the first of three floats.
    const bool grey = from && cmsGetColorSpace(from.get()) == cmsSigGrayData;
    const Profile light = linearProfile(ColourTags::ofSrgb);
    const std::unique_ptr<std::remove_pointer_t<cmsHTRANSFORM>, decltype(&cmsDeleteTransform)>
        transform(from ? cmsCreateTransform(from.get(),
                                            grey ? TYPE_GRAY_FLT | EXTRA_SH(2) : TYPE_RGB_FLT,
                                            light.get(), TYPE_RGB_FLT, INTENT_RELATIVE_COLORIMETRIC,
                                            cmsFLAGS_NOOPTIMIZE)
                       : nullptr,
                  cmsDeleteTransform);
    if (!transform)
        throw DecodeError("its colour profile cannot be used", "It is shown as sRGB");
    cmsDoTransform(transform.get(), colours.data(), colours.data(),
                   static_cast<cmsUInt32Number>(colours.size()));
}

void profileToLight(Bytes profile, Colours colours)
{
    toLight({cmsOpenProfileFromMem(profile.data(), static_cast<cmsUInt32Number>(profile.size())),
             cmsCloseProfile},
            colours);
}

void primariesToLight(const ColourTags::Chromaticities& primaries, Colours colours)
{
    toLight(linearProfile(primaries), colours);
}

template <class Work>
auto reportingErrors(const Work& work)
try {
    return work();
} catch (const ocio::Exception& error) {
    throw DecodeError(error.what(), "Check it with ociocheck; configs up to version 2.1 are read");
}

void applyTo(const ocio::ConstProcessorRcPtr& processor, Colours colours)
{
    ocio::PackedImageDesc image(colours.data(), std::ssize(colours), 1, 3);
    processor->getDefaultCPUProcessor()->apply(image);
}

void showByAces(Colours colours)
{
    constexpr std::array srgbToXyz{0.412391, 0.357584, 0.180481, 0.0,      0.212639, 0.715169,
                                   0.072192, 0.0,      0.019331, 0.119195, 0.950532, 0.0,
                                   0.0,      0.0,      0.0,      1.0};
    reportingErrors([&] {
        const auto steps = ocio::GroupTransform::Create();
        const auto matrix = ocio::MatrixTransform::Create();
        matrix->setMatrix(srgbToXyz.data());
        steps->appendTransform(matrix);
        for (const auto& [style, direction] :
             {std::pair{"UTILITY - ACES-AP0_to_CIE-XYZ-D65_BFD", ocio::TRANSFORM_DIR_INVERSE},
              {"ACES-OUTPUT - ACES2065-1_to_CIE-XYZ-D65 - SDR-VIDEO_1.0",
               ocio::TRANSFORM_DIR_FORWARD},
              {"DISPLAY - CIE-XYZ-D65_to_sRGB", ocio::TRANSFORM_DIR_FORWARD}}) {
            const auto step = ocio::BuiltinTransform::Create();
            step->setStyle(style);
            step->setDirection(direction);
            steps->appendTransform(step);
        }
        applyTo(ocio::Config::CreateRaw()->getProcessor(steps), colours);
    });
}

std::vector<ConfigView> viewsOf(const std::string& file)
{
    return reportingErrors([&] {
        const ocio::ConstConfigRcPtr config = ocio::Config::CreateFromFile(file.c_str());
        std::vector<ConfigView> views;
        for (int d = 0; d < config->getNumDisplays(); ++d) {
            const char* display = config->getDisplay(d);
            for (int v = 0; v < config->getNumViews(display); ++v)
                views.push_back({display, config->getView(display, v)});
        }
        return views;
    });
}

void showByView(const std::string& file, const ConfigView& view, Colours colours)
{
    reportingErrors([&] {
        applyTo(ocio::Config::CreateFromFile(file.c_str())
                    ->getProcessor(ocio::ROLE_SCENE_LINEAR, view.display.c_str(), view.view.c_str(),
                                   ocio::TRANSFORM_DIR_FORWARD),
                colours);
    });
}

} // namespace

extern "C" [[gnu::visibility("default")]] const ColourModule deltascopeModule{
    {}, profileToLight, primariesToLight, showByAces, viewsOf, showByView};

} // namespace deltascope::core
