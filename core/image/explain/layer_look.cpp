#include "core/image/explain/layer_look.h"

#include "core/base/text.h"

#include <cmath>

namespace deltascope::core {

namespace {

/// "viewlayer", "object" and "id" for "ViewLayer.objectID".
std::vector<std::string> wordsOfName(std::string_view name)
{
    std::vector<std::string> words(1);
    unsigned char before = 0;
    for (const unsigned char letter : name) {
        if (std::isalpha(letter) == 0 || (std::isupper(letter) != 0 && std::islower(before) != 0))
            words.emplace_back();
        if (std::isalpha(letter) != 0)
            words.back() += static_cast<char>(std::tolower(letter));
        before = letter;
    }
    return words;
}

LayerLook::Kind kindOfLayer(const Layer& layer, std::optional<int> channel)
{
    using enum LayerLook::Kind;
    const auto isNamed = [words = wordsOfName(channel ? layer.channels.at(*channel) : layer.name)](
                             std::initializer_list<std::string_view> names) {
        return std::ranges::find_first_of(words, names) != words.end();
    };
    if (layer.colour)
        return Colour;
    if (layer.referenceType == SampleType::UInt32 ||
        isNamed({"id", "ids", "index", "objectid", "materialid", "crypto", "cryptomatte"}))
        return Identifiers;
    if (!layer.integer &&
        isNamed({"n", "normal", "normals", "tangent", "motion", "velocity", "vector", "flow"}))
        return Signed;
    return channel || layer.channels.size() == 1 || isNamed({"z", "depth", "p", "position"})
               ? Range
               : Colour;
}

std::optional<int> loneChannel(const Layer& layer, Rect area, std::optional<int> wanted)
{
    // A layer of unrelated channels is named by listing them.
    if (layer.colour || layer.channels.size() < 2 || layer.name != joined(layer.channels))
        return {};
    const Point middle{area.x + area.width / 2, area.y + area.height / 2};
    const bool inBoth = contains(rectOf(layer.reference.size()), middle) &&
                        contains(rectOf(layer.test.size()), middle);
    for (int c = 0; !wanted && inBoth && c < std::ssize(layer.channels); ++c) {
        if (layer.reference.sample(middle, c) != layer.test.sample(middle, c))
            wanted = c;
    }
    return wanted.value_or(0);
}

/// Finite and sorted.
std::vector<double> gridOfSamples(const Layer& layer, Rect area, std::optional<int> channel)
{
    constexpr Index side = 24;
    std::vector<double> samples;
    for (const Pixels* pixels : {&layer.reference, &layer.test}) {
        const Rect inside = intersection(area, rectOf(pixels->size()));
        for (Index i = 0; i < side * side && !isEmpty(inside); ++i) {
            const Point at{inside.x + i % side * (inside.width - 1) / (side - 1),
                           inside.y + i / side * (inside.height - 1) / (side - 1)};
            for (int c = 0; c < (channel ? 1 : std::min(pixels->channels(), 3)); ++c)
                samples.push_back(pixels->sample(at, channel.value_or(c)));
        }
    }
    std::erase_if(samples, [](double sample) { return !std::isfinite(sample); });
    std::ranges::sort(samples);
    return samples;
}

LayerLook lookFor(LayerLook::Kind kind, const Layer& layer, const std::vector<double>& samples)
{
    if (samples.empty())
        return {kind, 0, layer.white};

    const double least = samples.front();
    double greatest = samples.back();
    if (kind == LayerLook::Kind::Signed) {
        const double reach = std::max(-least, greatest);
        return reach > 0 ? LayerLook{kind, -reach, reach} : LayerLook{kind, -1, 1};
    }
    // Renderers give the empty background one huge depth, which would leave the scene black.
    if (const auto top = std::ranges::lower_bound(samples, greatest); top != samples.begin()) {
        if (const double next = top[-1]; next > least && greatest - least > 8 * (next - least))
            greatest = next;
    }
    if (least >= 0 && greatest <= layer.white && (layer.integer || least == greatest))
        return {kind, 0, layer.white};
    const double margin = least == greatest ? std::abs(least) : (greatest - least) / 16;
    return {kind, least - margin, greatest + margin};
}

} // namespace

LayerLook lookOf(const Layer& layer, Rect area, std::optional<int> wanted)
{
    const std::optional<int> channel = loneChannel(layer, area, wanted);
    const LayerLook::Kind kind = kindOfLayer(layer, channel);
    LayerLook look =
        lookFor(kind, layer,
                gridOfSamples(layer, kind == LayerLook::Kind::Colour ? Rect() : area, channel));
    look.channel = channel;
    return look;
}

std::optional<double> gainForHighRange(const Layer& layer)
{
    const Rect area = boundingBox(rectOf(layer.reference.size()), rectOf(layer.test.size()));
    if (layer.integer || lookOf(layer, area).kind != LayerLook::Kind::Colour)
        return std::nullopt;
    const std::vector<double> samples = gridOfSamples(layer, area, {});
    // A lone firefly is no reason to change the whole picture.
    if (samples.empty() || samples[samples.size() * 199 / 200] <= layer.white)
        return std::nullopt;
    return layer.white / std::max(layer.white, samples[samples.size() * 9 / 10]);
}

} // namespace deltascope::core
