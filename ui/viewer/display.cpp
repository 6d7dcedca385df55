#include "ui/viewer/display.h"

#include "ui/session/text.h"

#include <cmath>

namespace deltascope::ui {
namespace {

using kernels::FrameView;

/// A lone channel of interest shows as grey; otherwise colour shows as colour.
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

/// Where the colour map ends before the gain, in the units of FrameRequest::range.
double rangeFor(const Display& display, const core::Layer& layer, double largestError,
                double largestNorm)
{
    const auto automatic = [&](double value, double otherwise) {
        return display.autoRange && value > 0 && std::isfinite(value) ? value : otherwise;
    };
    if (infoOf(display.view).metric)
        return 1;
    if (display.view == View::Relative)
        return automatic(largestNorm, 1);
    if (display.view == View::Ratio)
        return std::min(automatic(4 * largestNorm, 1), 1.0);
    return automatic(largestError / layer.errorScale(), layer.white);
}

/// In the order of View.
const std::vector<ViewInfo> fixedViews{
    {"reference", "Reference", "1", "The reference image", FrameView::Reference},
    {"test", "Test", "2", "The test image", FrameView::Test},
    {"side-by-side", "Side by side", "3", "Both images, locked together", FrameView::SideBySide},
    {"wipe", "Wipe", "4", "Reference and test on either side of a line that you drag",
     FrameView::Wipe},
    {"flip", "Flip", "5", "Reference and test in turn, by a timer or by holding Shift",
     FrameView::Test},
    {"blend", "Blend", "6", "The test faded over the reference", FrameView::Blend},
    {"difference", "Difference", "7", "A heat map of each pixel's largest error",
     FrameView::Difference},
    {"signed", "Signed", "8", "Where the test is lower and where it is higher", FrameView::Signed},
    {"relative", "Relative", "9", "Each error over its channel's largest reference value",
     FrameView::Relative},
    {"highlight", "Highlight", "0", "Pixels that differ, and pixels that a tolerance excuses",
     FrameView::Highlight},
    {"min", "Min", "[", "The lower of the two samples, everywhere", FrameView::Min},
    {"max", "Max", "]", "The higher of the two samples, everywhere", FrameView::Max},
    {"ratio", "Ratio", "/", "The test divided by the reference", FrameView::Ratio},
};

} // namespace

Display Display::untuned() const
{
    return {.view = view,
            .onlySide = onlySide,
            .flipTimed = flipTimed,
            .page = page,
            .layer = layer,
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

Display Display::fittedTo(double least, double greatest, const core::Layer& shown) const
{
    Display fitted = *this;
    if (!std::isfinite(greatest - least) || greatest <= least)
        return fitted;
    const double factor = shown.white / (greatest - least);
    fitted.exposure =
        std::log2(factor) * (srgb.value_or(!shown.integer) ? 1 : kernels::Tone::gamma);
    fitted.offset = -least / (greatest - least);
    return fitted;
}

ShownLayer::ShownLayer(const core::AlignedPair& pair, const Display& display)
    : pageIndex(std::min(display.page, pair.pages.size() - 1)), page(pair.pages[pageIndex]),
      layerIndex(std::min(display.layer, page.layers.size() - 1)), layer(page.layers[layerIndex])
{
}

kernels::FrameRequest requestFor(const Display& display, const ShownLayer& shown,
                                 const core::PairResult& result)
{
    const core::Layer& layer = shown.layer;
    kernels::FrameRequest request;
    kernels::ChannelSet compared;
    double largestError = 0;
    double largestNorm = 0;
    for (const core::ChannelResult& channel : result.channels) {
        if (channel.page != shown.pageIndex || channel.layer != shown.layerIndex)
            continue;
        compared.set(channel.channel);
        request.maxReference.at(channel.channel) = channel.maxReference / layer.errorScale();
        // Beside a NaN, the histogram still knows the largest finite error.
        const double error = std::isinf(channel.maxError) && result.image().histogram
                                 ? result.image().histogram->limit
                                 : channel.maxError;
        largestError = std::max(largestError, error);
        if (channel.maxReference > 0)
            largestNorm = std::max(largestNorm, error / channel.maxReference);
    }

    const bool narrowed = compared.any() && !result.options.channels.empty();
    request.view = display.drawn();
    request.channels = narrowed ? compared : kernels::allChannels;
    request.tone = {routeFor(layer, request.channels), layer.white, display.exposure,
                    display.offset, display.srgb.value_or(!layer.integer)};
    request.range = rangeFor(display, layer, largestError, largestNorm) / display.gain;
    request.split = display.split;
    request.rounding = display.rounding;
    request.scale = display.scale.value_or(
        std::max(1 - static_cast<int>(std::ceil(std::log2(layer.white))), -kernels::maxScale));
    return request;
}

std::span<const ViewInfo> allViews()
{
    static const std::vector<ViewInfo> views = [] {
        std::vector<ViewInfo> all = fixedViews;
        for (const core::Metric& metric : core::allMetrics()) {
            if (!metric.mapTitle.empty())
                all.push_back({toQt(metric.view), toQt(metric.label),
                               QString("Alt+Shift+%1").arg(toQt(metric.label).front()),
                               "A heat map of " + toQt(metric.mapTitle), FrameView::Difference,
                               &metric});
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
           view == FrameView::Relative || view == FrameView::Ratio;
}

} // namespace deltascope::ui
