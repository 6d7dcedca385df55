#include "core/image/layout/describe.h"

#include "core/base/bytes.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <map>

namespace deltascope::core::layout {

namespace {

std::string boxText(Rect box, std::string_view noun)
{
    const std::string size = toText(box.size());
    const bool startsWithVowel = size.starts_with('8') || box.width == 11 || box.width == 18;
    return fmt::format("{} {} {} at {}", startsWithVowel ? "an" : "a", size, noun,
                       toText(Point{box.x, box.y}));
}

/// 0xRRGGBBAA.
std::uint32_t colourAt(kernels::HostView<const std::uint8_t> image, Index x, Index y)
{
    const std::uint8_t* pixel = image.pixel(x, y);
    const Index next = image.channels < 3 ? 0 : 1;
    const std::uint32_t alpha = image.channels % 2 == 0 ? pixel[image.channels - 1] : 0xFF;
    return std::uint32_t{pixel[0]} << 24 | pixel[next] << 16 | pixel[2 * next] << 8 | alpha;
}

std::string cssColour(std::uint32_t colour)
{
    return (colour & 0xFF) == 0xFF ? fmt::format("#{:06x}", colour >> 8)
                                   : fmt::format("#{:08x}", colour);
}

/// The words for a box in which one colour has taken the place of another, throughout.
std::optional<std::string> recolouring(const Layer& layer, const Change& change)
{
    using Image = kernels::HostView<const std::uint8_t>;
    const auto* reference = std::get_if<Image>(&layer.reference.view());
    if (!reference || !layer.colour)
        return std::nullopt;
    const Image before = reference->region(change.reference);
    const Image after = std::get<Image>(layer.test.view()).region(change.test);

    constexpr Index mostAlongSide = 48;
    constexpr std::size_t mostColours = 256;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Index> counts;
    for (Index y = 0; y < before.height && counts.size() <= mostColours;
         y += 1 + before.height / mostAlongSide) {
        for (Index x = 0; x < before.width; x += 1 + before.width / mostAlongSide)
            ++counts[{colourAt(before, x, y), colourAt(after, x, y)}];
    }
    const auto changedCount = [](const auto& entry) {
        return entry.first.first == entry.first.second ? 0 : entry.second;
    };
    const auto [colours, count] = *std::ranges::max_element(counts, {}, changedCount);
    Index exceptions = 0;
    for (const auto& [other, times] : counts)
        exceptions +=
            (other.first == colours.first) != (other.second == colours.second) ? times : 0;
    // Anti-aliased edges blend the two colours with their surroundings, and may hit one by chance.
    constexpr Index pixelsPerException = 20;
    if (colours.first == colours.second || counts.size() > mostColours ||
        exceptions * pixelsPerException > count)
        return std::nullopt;
    return fmt::format("a colour, from {} to {},", cssColour(colours.first),
                       cssColour(colours.second));
}

std::string editText(const Matcher& matcher, const Change& change)
{
    if (change.faint)
        return fmt::format("a faint difference, of at most {}, in {}", figureText(change.maxError),
                           boxText(change.test, "box"));
    const bool wasBlank = matcher.reference().isUniform(change.reference);
    const bool isBlank = matcher.test().isUniform(change.test);
    const std::string what = wasBlank == isBlank
                                 ? recolouring(matcher.evidence().page->layers.front(), change)
                                       .value_or("different content")
                             : wasBlank ? "new content"
                                        : "content gone";
    return fmt::format("{} in {}", what, boxText(change.test, "box"));
}

std::string gapText(const Matcher& matcher, const Change& change)
{
    const bool inserted = change.kind == Change::Kind::Inserted;
    const Rect box = change.box();
    const Rect page = (inserted ? matcher.test() : matcher.reference()).bounds();
    const bool rows = (inserted ? change.reference : change.test).height == 0;
    const Index count = rows ? box.height : box.width;
    const std::string lines = countText(
        count, fmt::format("{}{}", change.blank ? "blank " : "", rows ? "row" : "column"));
    if (change.pushed)
        return fmt::format("{} {} the page at the {}", lines, inserted ? "entered" : "left",
                           rows ? "bottom" : "right");
    std::string text =
        fmt::format("{} {} {} at {} = {}", lines, count == 1 ? "was" : "were",
                    inserted ? "inserted" : "removed", rows ? 'y' : 'x', rows ? box.y : box.x);
    if (change.blank || (rows ? box.width == page.width : box.height == page.height))
        return text;
    return fmt::format("{} ({} = {} to {})", text, rows ? 'x' : 'y', rows ? box.x : box.y,
                       (rows ? rightOf(box) : bottomOf(box)) - 1);
}

} // namespace

bool isFaint(const Matcher& matcher, const Change& change)
{
    constexpr double faintestVisible = 3.0 / 255;
    const std::vector<Layer>& layers = matcher.evidence().page->layers;
    return change.kind == Change::Kind::Changed && layers.size() == 1 && layers.front().colour &&
           change.maxError <= faintestVisible * layers.front().errorWhite;
}

std::string describe(const Matcher& matcher, const Change& change)
{
    switch (change.kind) {
    case Change::Kind::Changed:
        return editText(matcher, change);
    case Change::Kind::Moved:
        return fmt::format("{} moved {}", boxText(change.reference, "block"),
                           shiftText(change.shift()));
    default:
        return gapText(matcher, change);
    }
}

std::string fingerprintOf(const Matcher& matcher, const Change& change)
{
    // What an insertion pushed along, or off the page, differs from page to page.
    if (change.pushed && change.kind == Change::Kind::Removed)
        return {};
    if (change.pushed && change.kind == Change::Kind::Moved)
        return shiftText(change.shift());
    // Larger boxes are told apart by their pair's figures, which spares the time to hash them.
    constexpr Index mostHashedPixels = 1 << 21;
    if (change.box().size().area() > mostHashedPixels)
        return unknownFingerprint;
    const std::string content = fmt::format(
        "{} {} {} {} {}", nameOf(change.kind), toText(change.box().size()),
        change.kind == Change::Kind::Moved ? shiftText(change.shift()) : "",
        matcher.reference().hashOf(change.reference), matcher.test().hashOf(change.test));
    return hashOf(asBytes(content)).substr(0, 16);
}

} // namespace deltascope::core::layout
