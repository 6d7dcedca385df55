#include "core/image/display/display_views.h"

#include "core/base/error.h"
#include "deltascope/kernels/colour_maps.h"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <mutex>

namespace deltascope::core {

namespace {

using kernels::DisplayTable;

/// Codes of ITU-T H.273.
namespace transfer {
constexpr int gamma22 = 4;
constexpr int gamma28 = 5;
constexpr int linear = 8;
constexpr int srgb = 13;
constexpr int pq = 16;
constexpr int cinema = 17;
constexpr int hlg = 18;
} // namespace transfer

/// Light of which 1 is diffuse white: 203 cd/m² for PQ, and a signal of 0.75 for HLG.
double lightOf(double signal, int code)
{
    switch (code) {
    case transfer::gamma22:
        return std::pow(signal, 2.2);
    case transfer::gamma28:
        return std::pow(signal, 2.8);
    case transfer::cinema:
        return std::pow(signal, 2.6);
    case transfer::linear:
        return signal;
    case transfer::pq: {
        const double root = std::pow(signal, 1 / 78.84375);
        return std::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root),
                        1 / 0.1593017578125) *
               10'000 / 203;
    }
    case transfer::hlg:
        return (signal <= 0.5 ? signal * signal / 3
                              : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12) /
               0.26496256;
    default: // Browsers show the curves of video as sRGB too.
        return signal <= 0.04045 ? signal / 12.92 : std::pow((signal + 0.055) / 1.055, 2.4);
    }
}

void forEachSample(Colours colours, const auto& change)
{
    for (DisplayTable::Rgb& colour : colours) {
        for (float& sample : colour)
            sample = static_cast<float>(change(sample));
    }
}

const ColourModule& colourLibraries()
{
    return openModule<ColourModule>(colourModule);
}

void convertToLight(const ColourTags& tags, bool linear, Colours colours)
{
    if (!tags.profile.empty() && !linear)
        return colourLibraries().profileToLight(asBytes(tags.profile), colours);
    if (!linear)
        forEachSample(colours, [&](double signal) {
            return lightOf(signal, tags.transfer.value_or(transfer::srgb));
        });
    if (tags.chromaticities != ColourTags::ofSrgb)
        colourLibraries().primariesToLight(tags.chromaticities, colours);
}

void showLight(const DisplayView& view, Colours colours)
{
    constexpr double middleGrey = 0.18;
    switch (view.kind) {
    case DisplayView::Kind::Config:
        return colourLibraries().showByView(view.config, view.inConfig, colours);
    case DisplayView::Kind::Aces:
        return colourLibraries().showByAces(colours);
    case DisplayView::Kind::FalseColour:
        for (DisplayTable::Rgb& colour : colours)
            colour = falseColourAt(std::log2(
                std::max(0.2126 * colour[0] + 0.7152 * colour[1] + 0.0722 * colour[2], 1e-9) /
                middleGrey));
        return;
    default:
        forEachSample(colours, [](double light) {
            return std::copysign(kernels::encodeSrgb(std::abs(light)), light);
        });
    }
}

DisplayTable bakedTable(const Image& image, bool linear, const DisplayView& view)
{
    const auto domain = linear ? DisplayTable::Domain::Light : DisplayTable::Domain::Encoded;
    std::vector<DisplayTable::Rgb> colours = DisplayTable::inputs(domain);
    const std::string* culprit = &image.name;
    try {
        // A config says itself what its linear samples mean.
        if (!linear || view.kind != DisplayView::Kind::Config)
            convertToLight(image.colourTags, linear, colours);
        culprit = view.config.empty() ? culprit : &view.config;
        showLight(view, colours);
    } catch (const DecodeError& error) {
        throw Error(*culprit, error.what(), error.remedy());
    }
    return {domain, colours};
}

} // namespace

std::vector<DisplayView> displayViewsOf(const std::string& config)
try {
    using enum DisplayView::Kind;
    std::vector<DisplayView> views;
    for (const ConfigView& view :
         config.empty() ? std::vector<ConfigView>() : colourLibraries().viewsOf(config))
        views.push_back({fmt::format("{} ({})", view.view, view.display), Config, config, view});
    if (views.empty())
        views = {{"sRGB", Srgb}, {"ACES", Aces}};
    views.push_back({"False colour", FalseColour});
    return views;
} catch (const DecodeError& error) {
    throw Error(config, error.what(), error.remedy());
}

bool holdsLight(const ColourTags& tags, bool linear)
{
    return linear || tags.transfer == transfer::pq || tags.transfer == transfer::hlg;
}

std::shared_ptr<const DisplayTable> displayTableFor(const Image& image, bool linear,
                                                    const DisplayView& view)
{
    const ColourTags& tags = image.colourTags;
    const DisplayView used = holdsLight(tags, linear) || view.kind == DisplayView::Kind::FalseColour
                                 ? view
                                 : DisplayView();
    const bool isTagged = tags.chromaticities != ColourTags::ofSrgb ||
                          (!linear && (!tags.profile.empty() || tags.transfer));
    if (used.kind == DisplayView::Kind::Srgb && !isTagged)
        return nullptr;

    constexpr std::size_t mostKept = 16;
    static std::mutex mutex;
    static std::map<std::string, std::shared_ptr<const DisplayTable>> kept;
    const std::scoped_lock lock(mutex);
    if (kept.size() > mostKept)
        kept.clear();
    auto& table = kept[fmt::format("{}\n{}\n{}\n{}", tags.words, linear, used.config, used.name)];
    if (!table)
        table = std::make_shared<DisplayTable>(bakedTable(image, linear, used));
    return table;
}

DisplayTable::Rgb falseColourAt(double stops)
{
    // One for every two stops. Middle grey stays grey.
    constexpr auto marks = std::to_array<DisplayTable::Rgb>({{0, 0, 0},
                                                             {0.25, 0, 0.55},
                                                             {0, 0.3, 1},
                                                             {0, 0.8, 0.8},
                                                             {0.5, 0.5, 0.5},
                                                             {0.4, 0.9, 0},
                                                             {1, 0.85, 0},
                                                             {1, 0.1, 0},
                                                             {1, 1, 1}});
    const double place = std::clamp((stops + falseColourStops) / 2, 0.0, marks.size() - 1.0001);
    const auto before = static_cast<std::size_t>(place);
    DisplayTable::Rgb colour{};
    for (std::size_t c = 0; c < colour.size(); ++c)
        colour[c] = std::lerp(marks[before][c], marks[before + 1][c],
                              static_cast<float>(place - std::floor(place)));
    return colour;
}

} // namespace deltascope::core
