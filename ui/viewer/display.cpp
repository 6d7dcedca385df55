#include "ui/viewer/display.h"

#include "core/image/explain/layer_look.h"
#include "ui/session/text.h"

#include <cmath>

namespace deltascope::ui {
namespace {

using kernels::FrameView;

/// A lone channel shows as grey; otherwise colour shows as colour.
std::array<int, 4> routeFor(const core::Layer& layer, kernels::ChannelSet interesting)
{
    constexpr int none = kernels::Tone::noChannel;
    std::vector<int> colours;
    for (int c = 0; std::cmp_less(c, layer.channels.size()); ++c) {
        if (interesting.count() == 1 && interesting[c])
            return {c, c, c, none};
        if (c != layer.alpha)
            colours.push_back(c);
    }
    if (colours.size() == 1)
        colours.assign(3, colours.front());
    colours.resize(3, none);
    return {colours[0], colours[1], colours[2], layer.alpha.value_or(none)};
}

/// `worst` is the one of `channels` that has changed most.
kernels::Tone toneFor(const Display& display, const ShownLayer& shown, kernels::ChannelSet channels,
                      int worst)
{
    using Kind = core::LayerLook::Kind;
    const core::Layer& layer = shown.layer;
    const core::LayerLook look = core::lookOf(layer, shown.page.extent(), worst);
    if (look.channel)
        channels = kernels::ChannelSet().set(*look.channel);
    const bool linear = display.srgb.value_or(!layer.integer && look.kind == Kind::Colour);
    const double span = look.white - look.black;
    const double gain = std::exp2(display.exposure / (linear ? 1 : kernels::Tone::gamma));
    kernels::Tone tone{routeFor(layer, channels),
                       span,
                       display.exposure,
                       display.offset - look.black / span * gain,
                       linear,
                       look.kind == Kind::Identifiers};
    if (look.kind != Kind::Colour)
        tone.route[3] = kernels::Tone::noChannel;
    return tone;
}

/// The largest finite figures of the channels on show.
struct Largest {
    double error = 0;
    double norm = 0;
    int channel = 0; ///< That of the norm.
};

/// The colour map's scale before the gain, in the units of FrameRequest::range.
core::HeatScale heatScaleFor(const Display& display, const core::Layer& layer, Largest largest,
                             const core::LayerSurvey* survey)
{
    const bool perPixel = display.view == View::PixelRelative;
    const bool fitted = survey && display.range == HeatRange::Fitted && !core::holdsBytes(layer);
    const auto scaled = [&](double range, double fullScale, double stretch = 0) {
        const bool usable =
            display.range != HeatRange::FullScale && range > 0 && std::isfinite(range);
        return core::HeatScale{usable ? range : fullScale, stretch};
    };

    if (infoOf(display.view).metric)
        return {1};
    if (perPixel && survey && display.range == HeatRange::Fitted) {
        const core::HeatScale relative = core::scaleFor(survey->relativeErrors);
        return scaled(relative.range, 1, relative.stretch);
    }
    if (perPixel)
        return scaled(survey ? survey->relativeErrors.largest() : 0, 1);
    if (display.view == View::Ratio) {
        const double range =
            fitted ? core::scaleFor(survey->relativeErrors).range : 4 * largest.norm;
        return scaled(std::min(range, 1.0), 1);
    }
    const core::HeatScale absolute =
        fitted ? core::scaleFor(survey->errors) : core::HeatScale{largest.error};
    const double range = std::min(absolute.range, largest.error);
    return display.view == View::Relative
               ? scaled(largest.norm * range / largest.error, 1, absolute.stretch)
               : scaled(range / layer.errorScale(), layer.white, absolute.stretch);
}

/// In the order of View.
const std::vector<ViewInfo> fixedViews = [] {
    using enum ViewGroup;
    return std::vector<ViewInfo>{
        {"reference", "Reference", "1", "what it should look like", Pictures, FrameView::Reference},
        {"test", "Test", "2", "what it looks like now", Pictures, FrameView::Test},
        {"side-by-side", "Side by side", "3", "pan and zoom them together", Pictures,
         FrameView::SideBySide},
        {"wipe", "Wipe", "4", "drag the line to check an edge", Pictures, FrameView::Wipe},
        {"flip", "Blink", "5", "in turn, so that changes jump out", Pictures, FrameView::Test},
        {"blend", "Blend", "6", "one over the other, to see shifts", Pictures, FrameView::Blend},
        {"difference", "Difference", "7", "where pixels are off, and by how much", Error,
         FrameView::Difference},
        {"signed", "Signed", "8", "where the test is lower, and where higher", Error,
         FrameView::Signed},
        {"relative", "Relative", "9", "as a share of the channel's largest value", Error,
         FrameView::Relative},
        {"per-pixel", "Per pixel", "Alt+9", "as a share of each pixel's own reference", Error,
         FrameView::PixelRelative},
        {"highlight", "Highlight", "0", "what fails, and what a tolerance excuses", Error,
         FrameView::Highlight},
        {"min", "Min", "[", "the darker of the two", Composites, FrameView::Min},
        {"max", "Max", "]", "the brighter of the two", Composites, FrameView::Max},
        {"ratio", "Ratio", "/", "test over reference, to find a gain", Composites,
         FrameView::Ratio},
    };
}();

} // namespace

Display Display::untuned() const
{
    return {.view = view,
            .onlySide = onlySide,
            .flipTimed = flipTimed,
            .page = page,
            .layer = layer,
            .channel = channel,
            .colourView = colourView,
            .followMoves = followMoves,
            .outlines = outlines,
            .overlay = overlay};
}

FrameView Display::drawn() const
{
    if (onlySide)
        return onlySide == Side::Test ? FrameView::Test : FrameView::Reference;
    const bool flipped = view == View::Flip && flipTimed && flipOnReference;
    return (referenceHeld && view != View::SideBySide) || flipped ? FrameView::Reference
                                                                  : infoOf(view).drawn;
}

Display Display::fittedTo(double least, double greatest, const core::Layer& shown,
                          int shownChannel) const
{
    Display fitted = *this;
    if (!std::isfinite(greatest - least) || greatest <= least)
        return fitted;
    const core::LayerLook look = core::lookOf(
        shown,
        core::boundingBox(core::rectOf(shown.reference.size()), core::rectOf(shown.test.size())),
        shownChannel);
    const bool linear = srgb.value_or(!shown.integer && look.kind == core::LayerLook::Kind::Colour);
    fitted.exposure = std::log2((look.white - look.black) / (greatest - least)) *
                      (linear ? 1 : kernels::Tone::gamma);
    fitted.offset = (look.black - least) / (greatest - least);
    return fitted;
}

ShownLayer::ShownLayer(const core::AlignedPair& pair, const Display& display)
    : pageIndex(std::min(display.page, pair.pages.size() - 1)), page(pair.pages[pageIndex]),
      layerIndex(std::min(display.layer, page.layers.size() - 1)), layer(page.layers[layerIndex])
{
}

kernels::FrameRequest requestFor(const Display& display, const ShownLayer& shown,
                                 const Outcome& outcome)
{
    const core::PairResult& result = outcome.result;
    const core::Layer& layer = shown.layer;
    const bool oneChannel =
        display.channel && std::cmp_less(*display.channel, layer.channels.size());
    kernels::FrameRequest request;
    kernels::ChannelSet compared;
    Largest largest;
    for (const core::ChannelResult& channel : outcome.finiteChannels()) {
        if (channel.page != shown.pageIndex || channel.layer != shown.layerIndex)
            continue;
        compared.set(channel.channel);
        request.maxReference.at(channel.channel) = channel.maxReference / layer.errorScale();
        if (oneChannel && channel.channel != display.channel)
            continue;
        largest.error = std::max(largest.error, channel.maxError);
        if (channel.maxReference > 0 && channel.relativeInfNorm > largest.norm)
            largest = {largest.error, channel.relativeInfNorm, channel.channel};
    }
    if (oneChannel)
        request.channels = kernels::ChannelSet().set(*display.channel);
    else if (compared.any() && !result.options.channels.empty())
        request.channels = compared;

    const core::LayerSurvey* survey = outcome.surveyed(shown.pageIndex, shown.layerIndex);
    const core::HeatScale scale = heatScaleFor(display, layer, largest, survey);
    constexpr double threeDecades = 1000;
    request.view = display.drawn();
    request.tone =
        toneFor(display, shown, request.channels, oneChannel ? *display.channel : largest.channel);
    request.range = scale.range / display.gain;
    request.stretch = !display.logarithmic.value_or(scale.stretch > 0) ? 0
                      : scale.stretch > 0                              ? scale.stretch
                                                                       : threeDecades;
    // A ratio's range is at most 1, which every doubled pixel would exceed.
    request.markOutliers = display.view != View::Ratio;
    const core::Index marked = survey && result.channels.size() > layer.channels.size()
                                   ? survey->errors.total() * std::ssize(result.pages)
                                   : result.differing + result.excused;
    request.underlay = core::underlayFor(marked, result.compared);
    if (display.view == View::Highlight)
        request.underlay.strongest = request.underlay.strongest < 1 ? 0.55F : 1;
    request.split = display.view == View::Blend ? display.blend : display.split;
    request.rounding = display.rounding;
    request.scale = display.scale.value_or(
        std::max(1 - static_cast<int>(std::ceil(std::log2(layer.white))), -kernels::maxScale));
    return request;
}

std::optional<std::size_t> colourViewFor(const Display& display, const ShownLayer& shown,
                                         const kernels::FrameRequest& request)
{
    const core::Layer& layer = shown.layer;
    const bool isOneOfSeveral = request.tone.route[0] == request.tone.route[1] &&
                                layer.channels.size() > 1 && request.channels.count() == 1;
    // Floats whose sRGB curve is switched off are shown as they are.
    if (isOneOfSeveral || (!layer.integer && !request.tone.linear) ||
        core::lookOf(layer, shown.page.extent()).kind != core::LayerLook::Kind::Colour)
        return std::nullopt;
    // Under the colours of errors, false colour would be taken for more errors.
    return isHeatMap(request.view) || request.view == FrameView::Highlight ? 0 : display.colourView;
}

kernels::Underlay sceneUnderlay(const core::PairResult& result)
{
    const core::Index marked = result.differing + result.excused;
    const float opacity = marked > result.compared / 2    ? 0.15F
                          : marked > result.compared / 20 ? 0.4F
                                                          : 1;
    return {.black = 0, .white = 1, .saturation = 1, .strongest = opacity};
}

std::span<const ViewInfo> allViews()
{
    static const std::vector<ViewInfo> views = [] {
        std::vector<ViewInfo> all = fixedViews;
        for (const core::Metric& metric : core::allMetrics()) {
            if (!metric.mapTitle.empty())
                all.push_back({toQt(metric.view), toQt(metric.label),
                               QString("Alt+Shift+%1").arg(toQt(metric.label).front()),
                               toQt(metric.mapTitle), ViewGroup::Error,
                               metric.isSigned() ? FrameView::SignedMap : FrameView::Map, &metric});
        }
        for (int place = 0; ViewInfo & info : all)
            info.view = View{place++};
        return all;
    }();
    return views;
}

const ViewInfo& infoOf(View view)
{
    return allViews()[static_cast<std::size_t>(view)];
}

bool isHeatMap(FrameView view)
{
    return view == FrameView::Difference || view == FrameView::Signed ||
           view == FrameView::Relative || view == FrameView::Ratio ||
           view == FrameView::PixelRelative || view == FrameView::Map ||
           view == FrameView::SignedMap;
}

} // namespace deltascope::ui
