#include "core/image/explain/survey.h"

#include "core/base/machine.h"
#include "core/image/explain/explain.h"
#include "core/image/explain/layer_look.h"
#include "kernels/math/sample_error.h"

#include <mutex>

namespace deltascope::core {

namespace {

void keepBrightest(std::vector<Firefly>& fireflies)
{
    std::ranges::sort(fireflies, {}, [](const Firefly& firefly) {
        return std::tuple(-firefly.value, firefly.at.y, firefly.at.x);
    });
    fireflies.resize(std::min(fireflies.size(), LayerSurvey::mostFireflies));
}

void absorbBand(LayerSurvey& whole, const LayerSurvey& band)
{
    for (std::size_t c = 0; c < whole.channels.size(); ++c) {
        FiniteFigures& to = whole.channels[c];
        const FiniteFigures& from = band.channels[c];
        if (std::pair(from.maxError, -from.at.y) > std::pair(to.maxError, -to.at.y))
            std::tie(to.maxError, to.at) = std::tie(from.maxError, from.at);
        to.sumErrors += from.sumErrors;
        to.sumSquaredErrors += from.sumSquaredErrors;
        to.nonFinite += from.nonFinite;
    }
    whole.errors.add(band.errors);
    whole.relativeErrors.add(band.relativeErrors);
    whole.fireflies.insert(whole.fireflies.end(), band.fireflies.begin(), band.fireflies.end());
    whole.fireflyCount += band.fireflyCount;
    keepBrightest(whole.fireflies);
}

template <class T>
struct LayerSurveyor {
    static constexpr double fireflyFactor = 10;

    const Layer& layer;
    kernels::HostView<const T> expected;
    kernels::HostView<const T> test;
    kernels::ChannelSet compared;
    bool holdsLight;
    kernels::HostView<PixelState> nonFinite; ///< Empty if the layer has none.

    /// A pixel filter may spread a firefly over a few of its neighbours.
    [[nodiscard]] bool standsAlone(Point at, int channel) const
    {
        const Rect around = intersection(grown({at.x, at.y, 1, 1}, 1), rectOf(test.size()));
        const double bright = test.pixel(at.x, at.y)[channel] / fireflyFactor;
        Index count = 0;
        for (Index y = around.y; y < around.y + around.height; ++y) {
            for (Index x = around.x; x < around.x + around.width; ++x)
                count += test.pixel(x, y)[channel] > bright ? 1 : 0;
        }
        return 2 * count < around.size().area();
    }

    void addPixel(Point at, LayerSurvey& found) const
    {
        double worst = 0;
        double worstRelative = 0;
        double firefly = 0;
        for (int c = 0; c < test.channels; ++c) {
            const T from = expected.pixel(at.x, at.y)[c];
            const T to = test.pixel(at.x, at.y)[c];
            const double error = kernels::math::sampleError(from, to);
            if (error == 0 || !compared[c])
                continue;
            FiniteFigures& figures = found.channels[c];
            if (std::isinf(error)) {
                ++figures.nonFinite;
                if (!nonFinite.empty())
                    nonFinite.row(at.y)[at.x] = PixelState::NonFinite;
                continue;
            }
            const double reported = layer.reported(error);
            if (reported > figures.maxError)
                std::tie(figures.maxError, figures.at) = std::tie(reported, at);
            figures.sumErrors += reported;
            figures.sumSquaredErrors += reported * reported;
            worst = std::max(worst, reported);
            const double size = std::abs(static_cast<double>(from));
            if (size > 0)
                worstRelative = std::max(worstRelative, error / size);
            if (holdsLight && to > 2 * layer.white && to > fireflyFactor * size &&
                standsAlone(at, c))
                firefly = std::max<double>(firefly, to);
        }
        if (worst > 0)
            found.errors.add(worst);
        if (worstRelative > 0)
            found.relativeErrors.add(worstRelative);
        if (firefly > 0) {
            found.fireflies.push_back({at, firefly});
            ++found.fireflyCount;
        }
    }
};

template <class T>
void surveyBands(const LayerSurveyor<T>& surveyor, const Evidence& evidence, LayerSurvey& found,
                 const std::stop_token& stop)
{
    constexpr Index bandRows = 64;
    const Index height = evidence.size().height;
    std::mutex mutex;
    parallelFor((height + bandRows - 1) / bandRows, [&](Index band) {
        if (stop.stop_requested())
            return;
        LayerSurvey part;
        for (Index y = band * bandRows; y < std::min(height, (band + 1) * bandRows); ++y)
            evidence.forUnequal(y, [&](Point at, PixelState) { surveyor.addPixel(at, part); });
        const std::scoped_lock lock(mutex);
        absorbBand(found, part);
    });
    throwIfStopped(stop);
}

void surveyLayer(const Evidence& evidence, bool hasNonFinite, LayerSurvey& found,
                 const std::stop_token& stop)
{
    const Layer& layer = evidence.page->layers[found.layer];
    kernels::HostBuffer<PixelState> nonFinite(hasNonFinite ? evidence.size() : Size());
    const bool holdsLight = !layer.integer && lookOf(layer, {}).kind == LayerLook::Kind::Colour;
    std::visit(
        [&]<class View>(View expected) {
            surveyBands<typename View::Value>({layer, expected, std::get<View>(layer.test.view()),
                                               evidence.channels[found.layer], holdsLight,
                                               nonFinite.view()},
                                              evidence, found, stop);
        },
        layer.expected().view());
    if (hasNonFinite)
        found.nonFinite = regionsOn(
            {evidence.page, nonFinite.view(), evidence.mask, evidence.channels}, found.page);
}

} // namespace

Survey surveyOf(const PairResult& result, const EvidenceOf& evidenceOf, const std::stop_token& stop)
{
    Survey survey;
    for (const ChannelResult& channel : result.channels) {
        if (channel.maxError == 0 || findLayer(survey, channel.page, channel.layer))
            continue;
        const bool hasNonFinite = std::ranges::any_of(result.channels, [&](const auto& other) {
            return other.page == channel.page && other.layer == channel.layer &&
                   std::isinf(other.maxError);
        });
        survey.push_back({channel.page, channel.layer});
        surveyLayer(evidenceOf(channel.page), hasNonFinite, survey.back(), stop);
    }
    return survey;
}

const LayerSurvey* findLayer(const Survey& survey, std::size_t page, std::size_t layer)
{
    const auto found = std::ranges::find_if(
        survey, [&](const LayerSurvey& each) { return each.page == page && each.layer == layer; });
    return found == survey.end() ? nullptr : &*found;
}

std::vector<ChannelResult> finiteChannels(const PairResult& result, const Survey& survey)
{
    std::vector<ChannelResult> channels = result.channels;
    for (ChannelResult& channel : channels) {
        const LayerSurvey* layer =
            std::isinf(channel.maxError) ? findLayer(survey, channel.page, channel.layer) : nullptr;
        if (!layer)
            continue;
        const FiniteFigures& finite = layer->channels.at(channel.channel);
        const auto pixels = static_cast<double>(
            std::max<Index>(result.compared / std::ssize(result.pages) - finite.nonFinite, 1));
        channel.maxError = finite.maxError;
        channel.at = finite.maxError > 0 ? finite.at : channel.at;
        channel.relativeInfNorm = finite.maxError > 0 ? finite.maxError / channel.maxReference : 0;
        channel.meanError = finite.sumErrors / pixels;
        channel.rmsError = std::sqrt(finite.sumSquaredErrors / pixels);
    }
    return channels;
}

} // namespace deltascope::core
