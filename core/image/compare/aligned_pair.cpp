#include "core/image/compare/aligned_pair.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/image/compare/accounting.h"
#include "core/image/compare/channel_pairing.h"

#include <fmt/core.h>

namespace deltascope::core {

namespace {

using Names = std::vector<std::string>;

bool hasNamedPages(const Image& image)
{
    return std::ranges::none_of(image.pages, &std::string::empty, &Page::name);
}

/// Pages pair by name where both files name them all, and else by position.
const Page* partnerOf(const Image& image, std::size_t index, const Image& other)
{
    if (!hasNamedPages(image) || !hasNamedPages(other))
        return index < other.pages.size() ? &other.pages[index] : nullptr;
    const std::string& name = image.pages[index].name;
    auto earlier = std::ranges::count(std::span(image.pages).first(index), name, &Page::name);
    for (const Page& page : other.pages) {
        if (page.name == name && earlier-- == 0)
            return &page;
    }
    return nullptr;
}

std::string pageName(const Image& image, std::size_t index)
{
    const std::string& name = image.pages[index].name;
    return name.empty() ? fmt::format("page {}", index + 1) : name;
}

void listLonePages(const Image& image, const Image& other, std::string_view side, Names& mismatches)
{
    constexpr std::size_t longestList = 5;
    Names lone;
    for (std::size_t i = 0; i < image.pages.size(); ++i) {
        if (!partnerOf(image, i, other))
            lone.push_back(pageName(image, i));
    }
    if (const std::size_t count = lone.size(); count > longestList) {
        lone.resize(longestList);
        lone.back() = fmt::format("and {} more", count - longestList + 1);
    }
    if (!lone.empty())
        mismatches.push_back(fmt::format("Only the {} has {}.", side, joined(lone)));
}

std::string layerName(const Names& channels)
{
    if (const std::string_view prefix = layerPrefix(channels.front()); prefix.size() > 1)
        return std::string(prefix.substr(0, prefix.size() - 1));
    const bool letters =
        std::ranges::all_of(channels, [](const std::string& name) { return name.size() == 1; });
    return joined(channels, letters ? "" : ", ");
}

/// The group's pages are the reference, the test, and then the accepted images.
Layer makeLayer(PairedChannels group, Size overlap)
{
    Layer layer;
    layer.name = layerName(group.names);
    layer.channels = group.names;
    const std::string alpha = std::string(layerPrefix(group.names.front())) + "A";
    if (const auto found = std::ranges::find(group.names, alpha); found != group.names.end())
        layer.alpha = static_cast<int>(found - group.names.begin());
    layer.colour = group.colour;
    layer.reference = group.pixels[0];
    layer.test = group.pixels[1];
    if (group.pixels.size() > 2) {
        group.pixels.erase(group.pixels.begin() + 1);
        layer.nearest = nearestInEnvelope(layer.test, group.pixels, overlap);
    }
    layer.referenceType = group.storedTypes[0];
    layer.testType = group.storedTypes[1];
    layer.white = fullScale(group.type);
    // An accepted image of another depth must not change what a tolerance means.
    layer.errorWhite = layer.referenceType == layer.testType ? fullScale(layer.testType) : 1;
    layer.integer = isInteger(group.type);
    return layer;
}

[[noreturn]] void throwUnfit(const Image& accepted, std::string_view cause)
{
    throw Error(accepted.name, cause,
                "Accept only images with the reference's size, pages and channels");
}

/// The reference's page, the test's, and then those of the accepted images.
std::vector<const Page*> sidesOf(const Image& reference, std::size_t index, const Page& test,
                                 std::span<const Image> accepted)
{
    std::vector<const Page*> sides{&reference.pages[index], &test};
    for (const Image& other : accepted) {
        sides.push_back(partnerOf(reference, index, other));
        if (!sides.back())
            throwUnfit(other, "it lacks " + pageName(reference, index));
        if (sides.back()->size != sides.front()->size)
            throwUnfit(other, fmt::format("it is {}, and the reference is {}",
                                          toText(sides.back()->size), toText(sides.front()->size)));
    }
    return sides;
}

AlignedPage alignPage(std::span<const Page* const> sides, std::span<const Image> accepted)
{
    Pairing pairing = pairChannels(sides);
    for (std::size_t i = 0; i < accepted.size(); ++i) {
        if (pairing.lacking[i + 2] != pairing.lacking[0])
            throwUnfit(accepted[i], "its channels are not the reference's");
    }

    AlignedPage page{{}, sides[0]->size,     sides[1]->size,
                     {}, pairing.lacking[1], pairing.lacking[0]};
    for (PairedChannels& group : pairing.groups)
        page.layers.push_back(makeLayer(std::move(group), page.overlap()));
    return page;
}

bool haveSameOverscanArea(const Page& a, const Page& b)
{
    return a.overscan && b.overscan && a.overscan->shown == b.overscan->shown &&
           a.overscan->stored.size == b.overscan->stored.size;
}

/// Pairs the overscan of a page's sides as a page of its own. `name` is the page's, or empty.
void addOverscan(std::span<const Page* const> sides, const std::string& name,
                 std::span<const Image> accepted, AlignedPair& pair)
{
    const std::string title = name.empty() ? "overscan" : "overscan of " + name;
    if (!sides[0]->overscan) {
        if (sides[1]->overscan)
            pair.notes.push_back(fmt::format("The test's {} is new, and is not compared.", title));
        return;
    }
    if (!haveSameOverscanArea(*sides[0], *sides[1])) {
        pair.unseenFaults.push_back(
            fmt::format("The reference's {} {} in the test.", title,
                        sides[1]->overscan ? "covers another area" : "is missing"));
        return;
    }
    std::vector<const Page*> stored;
    for (const Page* side : sides) {
        if (!haveSameOverscanArea(*sides[0], *side))
            throwUnfit(accepted[stored.size() - 2], "its overscan is not the reference's");
        stored.push_back(&side->overscan->stored);
    }
    AlignedPage page = alignPage(stored, accepted);
    page.name = title;
    page.displayWindow = sides[0]->overscan->shown;
    // The page itself already reports the channels that one side lacks.
    page.onlyInReference.clear();
    page.onlyInTest.clear();
    for (Layer& layer : page.layers)
        layer.overscan = true;
    pair.pages.push_back(std::move(page));
}

Names notesOn(const AlignedPair& pair)
{
    Names notes = pair.notes;
    for (const Image* image : {&pair.reference, &pair.test}) {
        for (const std::string& note : image->notes)
            addOnce(notes, fmt::format("{}: {}", image->name, note));
    }
    if (pair.reference.colourTags.words != pair.test.colourTags.words) {
        const auto tags = [](const Image& image) {
            return image.colourTags.words.empty() ? "none" : image.colourTags.words;
        };
        notes.push_back(
            fmt::format("Colour tags differ ({} against {}). Samples are compared as stored.",
                        tags(pair.reference), tags(pair.test)));
    }
    for (const AlignedPage& page : pair.pages) {
        for (const Layer& layer : page.layers) {
            if (fullScale(layer.referenceType) != fullScale(layer.testType))
                addOnce(notes,
                        fmt::format(
                            "The samples are {} against {}, so errors are on a scale "
                            "where white is 1.{}",
                            nameOf(layer.referenceType), nameOf(layer.testType),
                            isInteger(layer.referenceType)
                                ? " From 1 on, --abs and --max-error count the reference's levels."
                                : ""));
        }
    }
    return notes;
}

std::string channelList(const Image& image)
{
    Names names;
    for (const ChannelGroup& group : image.pages.front().groups)
        names.insert(names.end(), group.names.begin(), group.names.end());
    return joined(names);
}

} // namespace

AlignedPair alignImages(Image reference, Image test, std::span<const Image> accepted)
{
    AlignedPair pair;
    for (const Image& image : accepted)
        pair.accepted.emplace_back(image.name);
    pair.referenceAttributes = reference.attributes;
    pair.testAttributes = test.attributes;
    listLonePages(reference, test, "reference", pair.mismatches);
    listLonePages(test, reference, "test", pair.mismatches);

    for (std::size_t i = 0; i < reference.pages.size(); ++i) {
        const Page* partner = partnerOf(reference, i, test);
        if (!partner)
            continue;
        const std::vector<const Page*> sides = sidesOf(reference, i, *partner, accepted);
        const std::string name =
            reference.pages.size() > 1 || test.pages.size() > 1 ? pageName(reference, i) : "";
        AlignedPage page = alignPage(sides, accepted);
        if (page.layers.empty()) {
            pair.mismatches.push_back(fmt::format("No channel of {} is in both files.", name));
            continue;
        }
        page.name = name;
        pair.pages.push_back(std::move(page));
        addAttributes(*sides[0], *sides[1], name, pair);
        addOverscan(sides, name, accepted, pair);
    }
    if (pair.pages.empty())
        throw Error(test.name,
                    fmt::format("it shares no part or channel with {} ({} against {})",
                                reference.name, channelList(test), channelList(reference)),
                    "Compare images of one colour model, with the same names");
    pair.reference = std::move(reference);
    pair.test = std::move(test);
    addClippedChroma(pair);
    pair.notes = notesOn(pair);
    return pair;
}

} // namespace deltascope::core
