#include "core/image/compare/accounting.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

namespace deltascope::core {

namespace {

bool isOpaque(const ChannelGroup& group)
{
    const Index alpha = std::ranges::find(group.names, "A") - group.names.begin();
    if (alpha == std::ssize(group.names))
        return true;
    const double opaque = fullScale(group.type);
    return std::visit(
        [&](auto view) {
            for (Index y = 0; y < view.height; ++y) {
                for (Index x = 0; x < view.width; ++x) {
                    if (view.pixel(x, y)[alpha] != opaque)
                        return false;
                }
            }
            return true;
        },
        group.pixels.view());
}

/// Whether only one page is premultiplied, and that makes a difference.
bool alphaKindsDiffer(const Page& a, const Page& b)
{
    return (a.alphaKind == AlphaKind::Premultiplied) != (b.alphaKind == AlphaKind::Premultiplied) &&
           !(std::ranges::all_of(a.groups, isOpaque) && std::ranges::all_of(b.groups, isOpaque));
}

/// Rounding to the coarser step moves a duration by less than that step.
bool durationsConflict(const Page& a, const Page& b)
{
    constexpr double arithmeticError = 1e-6;
    return a.duration && b.duration &&
           std::abs(a.duration->milliseconds - b.duration->milliseconds) >
               std::max(a.duration->step, b.duration->step) - arithmeticError;
}

/// The first unproven part of `image` that `other` does not have too, or null.
const UnprovenPart* unmatchedPart(const Image& image, const Image& other)
{
    const auto found = std::ranges::mismatch(image.unproven, other.unproven).in1;
    return found == image.unproven.end() ? nullptr : &*found;
}

bool hasEqualSides(const Layer& layer)
{
    const auto reference = layer.reference.bytes();
    const auto test = layer.test.bytes();
    bool equal = reference.size() == test.size();
    for (Index y = 0; equal && y < test.height; ++y)
        equal = std::memcmp(reference.row(y), test.row(y), test.width) == 0;
    return equal;
}

LumaChroma lumaChromaOf(const Image& image)
try {
    return image.readLumaChroma();
} catch (const DecodeError& error) {
    throw Error(image.name, error.what(), error.remedy());
}

} // namespace

void addAttributes(const Page& reference, const Page& test, const std::string& name,
                   AlignedPair& pair)
{
    bool alphaKinds = alphaKindsDiffer(reference, test);
    if (alphaKinds &&
        (reference.alphaKind == AlphaKind::Unstated || test.alphaKind == AlphaKind::Unstated)) {
        addOnce(
            pair.notes,
            "Only one file says that its alpha is premultiplied. Samples are compared as stored.");
        alphaKinds = false;
    }
    const bool durations = durationsConflict(reference, test);
    const auto addSide = [&](const Page& page, std::vector<Attribute>& attributes) {
        const auto add = [&](Attribute attribute) {
            if (!name.empty())
                attribute.name += " of " + name;
            attributes.push_back(std::move(attribute));
        };
        std::ranges::for_each(page.attributes, add);
        if (alphaKinds)
            add({"alpha", page.alphaKind == AlphaKind::Straight ? "straight" : "premultiplied",
                 Attribute::Role::Meaning});
        if (durations)
            add({"duration", fmt::format("{:g} ms", page.duration->milliseconds),
                 Attribute::Role::Meaning});
    };
    addSide(reference, pair.referenceAttributes);
    addSide(test, pair.testAttributes);
}

void addClippedChroma(AlignedPair& pair)
{
    const auto isEqual = [](const AlignedPage& page) {
        return std::ranges::all_of(page.layers, hasEqualSides);
    };
    // Files with equal bytes share their samples.
    const auto samplesOf = [](const Image& image) {
        return image.pages.front().groups.front().pixels.bytes();
    };
    if (!pair.reference.readLumaChroma || !pair.test.readLumaChroma ||
        samplesOf(pair.reference) == samplesOf(pair.test) ||
        !std::ranges::all_of(pair.pages, isEqual))
        return;
    const LumaChroma reference = lumaChromaOf(pair.reference);
    const LumaChroma test = lumaChromaOf(pair.test);
    if (reference.layout == test.layout && reference.hash != test.hash)
        pair.unseenFaults.emplace_back(
            reference.isCoded ? "The pictures are coded differently. They give the same RGB, but "
                                "that hides whether the stored YCbCr samples differ."
                              : "The stored YCbCr samples differ, although they are rounded or "
                                "clipped to the same RGB.");
}

bool differsInUnprovenParts(const AlignedPair& pair)
{
    return pair.reference.unproven != pair.test.unproven;
}

void requireProof(const AlignedPair& pair)
{
    for (const auto& [image, other] :
         {std::pair{&pair.test, &pair.reference}, {&pair.reference, &pair.test}}) {
        if (const UnprovenPart* part = unmatchedPart(*image, *other))
            throw Error(image->name,
                        fmt::format("{} are not supported in full, and the bytes differ from those "
                                    "of {}, so the pair cannot pass",
                                    part->name, other->name),
                        "Convert both files to PNG, OpenEXR or a plain TIFF");
    }
}

} // namespace deltascope::core
