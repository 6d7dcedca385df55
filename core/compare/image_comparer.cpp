#include "core/compare/image_comparer.h"

#include "core/compare/channel_rules.h"
#include "core/compare/page_comparer.h"
#include "core/compare/verdict.h"
#include "core/explain/diagnosis.h"
#include "core/explain/difference_picture.h"
#include "core/explain/histogram.h"
#include "core/explain/pictures.h"
#include "core/explain/regions.h"
#include "core/explain/suggestion.h"

#include <cmath>
#include <deque>

namespace deltascope::core {

namespace {

bool selectSameSamples(const Options& a, const Options& b)
{
    return a.channels == b.channels && a.mask == b.mask && a.maskPixels == b.maskPixels &&
           a.roi == b.roi && a.ignore == b.ignore;
}

bool passesOnHost(const AlignedPair& pair, const Options& options, const std::stop_token& stop)
{
    kernels::CpuContext context;
    return ImageComparer<Memory::Host>(context, pair).compare(options, stop).verdict ==
           Verdict::Pass;
}

} // namespace

template <Memory M>
struct ImageComparer<M>::State {
    State(kernels::Context<M>& backend, AlignedPair aligned)
        : context(backend), pair(std::move(aligned))
    {
        for (const AlignedPage& page : pair.pages)
            pages.emplace_back(context, page);
    }

    void measure(const Options& options, const std::stop_token& stop)
    {
        if (measured && !mask.hasChanged() && selectSameSamples(*measured, options))
            return;
        checkChannels(pair, options);
        measured.reset();
        mask.update(context, options);
        for (PageComparer<M>& page : pages)
            page.measure(mask, options, stop);
        measured = options;
    }

    void addPage(std::size_t index, PairResult& result, const std::stop_token& stop)
    {
        const AlignedPage& page = pair.pages[index];
        Index compared = 0;
        for (std::size_t layer = 0; layer < page.layers.size(); ++layer) {
            const kernels::Figures& figures = pages[index].figures(layer);
            addChannels(result, pair, index, layer, figures);
            compared = std::max(compared, figures.compared);
        }
        const kernels::StateCounts counts = pages[index].classify(result.options, stop);
        const Index differing = counts.differs + counts.nonFinite;
        result.pages.push_back({page.name, page.referenceSize, page.testSize, differing});
        result.compared += compared;
        result.differing += differing;
        result.excused += counts.excused;
        result.nonFinite += counts.nonFinite;
        if (differing + counts.excused > 0)
            unequalPages.push_back(index);
    }

    void addSsim(PairResult& result, const std::stop_token& stop)
    {
        double worst = 1;
        for (ChannelResult& channel : result.channels) {
            throwIfStopped(stop);
            if (!channel.ssim)
                channel.ssim = pages[channel.page].ssim(channel.layer, channel.channel);
            // A figure for the pair must cover every channel.
            if (!channel.ssim)
                return;
            worst = std::min(worst, *channel.ssim);
        }
        result.ssim = worst;
    }

    const std::vector<Region>& regionsOf(const PairResult& result, const std::stop_token& stop)
    {
        if (!regions) {
            std::vector<Region> found;
            for (const std::size_t page : unequalPages) {
                throwIfStopped(stop);
                if (result.pages[page].differing > 0)
                    addRegions(pages[page].evidence(), page, found);
            }
            regions = std::move(found);
        }
        return *regions;
    }

    const std::optional<Diagnosis>& diagnosisOf(const PairResult& result,
                                                const std::stop_token& stop)
    {
        if (!diagnosed) {
            diagnosis = diagnose(pair, result, unequalPages, evidenceOf(), stop);
            diagnosed = true;
        }
        return diagnosis;
    }

    ErrorHistogram histogramOf(const PairResult& result, const std::stop_token& stop)
    {
        double limit = 0;
        for (const std::size_t page : unequalPages) {
            limit = std::isfinite(result.maxError)
                        ? result.maxError
                        : std::max(limit, largestFiniteError(pages[page].evidence()));
        }
        ErrorHistogram histogram{limit, std::vector<Index>(histogramBins)};
        for (const std::size_t page : unequalPages) {
            throwIfStopped(stop);
            addErrors(pages[page].evidence(), histogram);
        }
        return histogram;
    }

    EvidenceOf evidenceOf()
    {
        return [this](std::size_t page) -> const Evidence& { return pages[page].evidence(); };
    }

    kernels::Context<M>& context;
    const AlignedPair pair;
    std::deque<PageComparer<M>> pages;
    ResidentMask<M> mask;
    std::optional<Options> measured; ///< What the pages' figures are for.

    // Of the latest compare().
    std::vector<std::size_t> unequalPages;
    double maxError = 0;
    std::optional<std::vector<Region>> regions;
    bool diagnosed = false;
    std::optional<Diagnosis> diagnosis;
};

template <Memory M>
ImageComparer<M>::ImageComparer(kernels::Context<M>& context, AlignedPair pair)
    : m_state(std::make_unique<State>(context, std::move(pair)))
{
}

template <Memory M>
ImageComparer<M>::~ImageComparer() = default;

template <Memory M>
PairResult ImageComparer<M>::compare(const Options& options, const std::stop_token& stop)
{
    if (!options.channelRules.empty())
        return compareByChannel(options, [&](const Options& own) { return compare(own, stop); });
    if (options.alsoAccept != pair().accepted)
        m_state =
            std::make_unique<State>(m_state->context, withAccepted(pair(), options.alsoAccept));
    State& state = *m_state;
    state.unequalPages.clear();
    state.regions.reset();
    state.diagnosed = false;
    state.measure(options, stop);

    PairResult result;
    result.name = std::filesystem::path(pair().test.name).filename();
    result.reference = pair().reference.name;
    result.test = pair().test.name;
    result.backend = M;
    result.options = options;
    for (std::size_t page = 0; page < state.pages.size(); ++page) {
        throwIfStopped(stop);
        state.addPage(page, result, stop);
    }
    state.maxError = result.maxError;
    if (options.minSsim)
        state.addSsim(result, stop);
    judge(pair(), result);
    return result;
}

template <Memory M>
void ImageComparer<M>::maskPixelsChanged(Rect area)
{
    m_state->mask.markChanged(area);
}

template <Memory M>
void ImageComparer<M>::add(Extra extra, PairResult& result, const std::stop_token& stop)
{
    State& state = *m_state;
    const bool failed = result.verdict == Verdict::Fail;
    switch (extra) {
    case Extra::Ssim:
        state.addSsim(result, stop);
        break;
    case Extra::Regions:
        result.regions = state.regionsOf(result, stop);
        break;
    case Extra::Diagnosis:
        result.diagnosis = state.diagnosisOf(result, stop);
        break;
    case Extra::Suggestion:
        if (failed)
            result.suggestion = suggest(
                pair(), result, state.regionsOf(result, stop), state.diagnosisOf(result, stop),
                [&](const Options& options) { return passesOnHost(pair(), options, stop); });
        break;
    case Extra::Histogram:
        if (!state.unequalPages.empty())
            result.histogram = state.histogramOf(result, stop);
        break;
    case Extra::Pictures:
        addPictures(reportPictureBytes, result, stop);
        break;
    }
}

template <Memory M>
void ImageComparer<M>::addPictures(Index bytes, PairResult& result, const std::stop_token& stop)
{
    State& state = *m_state;
    if (result.verdict == Verdict::Fail || !state.unequalPages.empty())
        result.pictures = picturesOf({pair(), state.evidenceOf(), state.maxError},
                                     worstPage(result), state.regionsOf(result, stop), bytes, stop);
}

template <Memory M>
std::string ImageComparer<M>::differencePng(std::size_t page)
{
    const Evidence& evidence = m_state->pages.at(page).evidence();
    return differencePicture(evidence, {extentOf(*evidence.page)}, m_state->maxError);
}

template <Memory M>
const AlignedPair& ImageComparer<M>::pair() const
{
    return m_state->pair;
}

template <Memory M>
const ResidentLayer<M>& ImageComparer<M>::layer(std::size_t page, std::size_t layer) const
{
    return m_state->pages.at(page).layer(layer);
}

template <Memory M>
kernels::MaskView<M> ImageComparer<M>::mask(std::size_t page) const
{
    // After a failed compare() a page's mask may be gone.
    return m_state->measured ? m_state->pages.at(page).mask() : kernels::MaskView<M>{};
}

template <Memory M>
kernels::View<const kernels::PixelState, M> ImageComparer<M>::states(std::size_t page)
{
    return m_state->pages.at(page).states();
}

template class ImageComparer<Memory::Host>;
#if DELTASCOPE_HAS_CUDA
template class ImageComparer<Memory::Device>;
#endif

} // namespace deltascope::core
