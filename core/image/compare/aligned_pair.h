#pragma once

#include "core/image/image.h"
#include "core/model/metrics.h"

#include <filesystem>
#include <optional>
#include <span>

namespace deltascope::core {

/// One to four channels that both images have, brought to one type and order. Colour comes in the
/// order R, G, B, A or Y, A. Each side keeps its own size.
struct Layer {
    std::string name; ///< Such as "RGBA", "Z" or "diffuse".
    std::vector<std::string> channels;
    std::optional<int> alpha; ///< Which of the channels.
    /// The page's own RGB or grey, with its alpha: the only layer that the perceptual rules and
    /// the rule for hidden colour may excuse.
    bool colour = false;
    bool overscan = false; ///< It is on a page of overscan, which --samples-only leaves out.

    Pixels reference;
    Pixels test;
    /// With accepted images, the point of their envelope that is closest to the test, in the size
    /// of the overlap. Errors are then measured from it. Otherwise empty.
    Pixels nearest;

    SampleType referenceType = SampleType::UInt8; ///< As stored in the files.
    SampleType testType = SampleType::UInt8;
    double white = 1;      ///< The sample value that displays as white.
    double errorWhite = 1; ///< The same in the units of reported errors.
    bool integer = false;  ///< Samples are whole numbers.

    /// What errors are measured from.
    [[nodiscard]] const Pixels& expected() const { return nearest.empty() ? reference : nearest; }
    /// Integers are taken for sRGB, and floats for linear light.
    [[nodiscard]] ColourCoding coding() const
    {
        const auto transferOf = [](SampleType type) {
            return isInteger(type) ? kernels::Transfer::Srgb : kernels::Transfer::Linear;
        };
        return {alpha, transferOf(referenceType), transferOf(testType)};
    }
    /// The factor from sample units to the units of reported errors.
    [[nodiscard]] double errorScale() const { return errorWhite / white; }
    /// The reference's levels in one unit of reported errors. 1 if it holds floats.
    [[nodiscard]] double levelsPerError() const { return fullScale(referenceType) / errorWhite; }
    /// An error as it is reported, with one rounding at most.
    [[nodiscard]] double reported(double error) const
    {
        return white == errorWhite ? error : error * errorWhite / white;
    }
};

struct AlignedPage {
    std::string name; ///< Empty where each file has one page; else its name, or "page 2".
    Size referenceSize;
    Size testSize;
    std::vector<Layer> layers; ///< Never empty. The colour layer, if there is one, is first.
    /// Channels that only one side has.
    std::vector<std::string> onlyInReference;
    std::vector<std::string> onlyInTest;
    /// Set if this is the overscan of the page before it: the area that that page has covered.
    std::optional<Rect> displayWindow{};

    /// Large enough for both sides.
    [[nodiscard]] Rect extent() const
    {
        return boundingBox(rectOf(referenceSize), rectOf(testSize));
    }
    /// What is compared: the top-left overlap.
    [[nodiscard]] Size overlap() const
    {
        return intersection(rectOf(referenceSize), rectOf(testSize)).size();
    }
};

/// Two images, with pages and channels paired. Samples are shared with the images unless they had
/// to be converted, so a pair is cheap to copy.
struct AlignedPair {
    Image reference;
    Image test;
    std::vector<std::filesystem::path> accepted; ///< The names of the envelope's other images.
    std::vector<AlignedPage> pages;              ///< Never empty.
    std::vector<std::string> mismatches;         ///< Pages without a partner; each fails the pair.
    std::vector<std::string> notes;
    /// Sentences on samples that the picture does not show: overscan that the test has lost or
    /// moved, and YCbCr that clips. Each fails the pair, unless Options::samplesOnly is set.
    std::vector<std::string> unseenFaults;
    // Of each file, and of its pages that have a partner.
    std::vector<Attribute> referenceAttributes;
    std::vector<Attribute> testAttributes;
};

/// Throws Error if the images share no channel, or an accepted image does not fit the reference.
[[nodiscard]] AlignedPair alignImages(Image reference, Image test,
                                      std::span<const Image> accepted = {});

/// For each test sample in `overlap`, the closest value between the least and the greatest of the
/// accepted samples. NaN and Inf span no range: they accept only themselves. All pixels have one
/// type and channel count.
[[nodiscard]] Pixels nearestInEnvelope(const Pixels& test, std::span<const Pixels> accepted,
                                       Size overlap);

} // namespace deltascope::core
