#include "core/image/compare/image_comparer.h"

#include "core/image/compare/page_comparer.h"
#include "core/image/compare/verdict.h"
#include "core/image/explain/diagnosis.h"
#include "core/image/explain/difference_picture.h"
#include "core/image/explain/histogram.h"
#include "core/image/explain/pictures.h"
#include "core/image/explain/regions.h"
#include "core/image/explain/suggestion.h"

#include <deque>

namespace deltascope::core {

namespace {

bool selectSameSamples(const Options& a, const Options& b)
{
    return a.channels == b.channels && a.mask == b.mask && a.maskPixels == b.maskPixels &&
           a.roi == b.roi && a.ignore == b.ignore;
}

} // namespace

template <Memory M>
struct ImageComparer<M>::State {
    explicit State(AlignedPair aligned) : pair(std::move(aligned))
    {
        for (const AlignedPage& page : pair.pages)
            pages.emplace_back(context, page);
        context.synchronize();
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
            latest.unequalPages.insert(index);
    }

    /// Each group of channels is measured under its own mask.
    void addMetric(const Metric& metric, PairResult& result, const std::stop_token& stop)
    {
        for (const Options& group : latest.groups) {
            measure(group, stop);
            const ChannelResult* previous = nullptr;
            std::optional<kernels::PerChannel<double>> figures;
            for (ChannelResult& channel : result.channels) {
                throwIfStopped(stop);
                PageComparer<M>& page = pages[channel.page];
                if (channel.metrics.contains(metric.name) ||
                    !page.channels(channel.layer)[channel.channel])
                    continue;
                if (!previous || previous->page != channel.page || previous->layer != channel.layer)
                    figures = page.measureMetric(metric, channel.layer, group);
                previous = &channel;
                if (figures)
                    channel.metrics.emplace(metric.name, figures->at(channel.channel));
            }
        }
        setWorstOfChannels(metric, result);
    }

    void addNorms(const PairResult& result, ImageDetails& details)
    {
        const bool masked =
            std::ranges::any_of(pages, [](auto& page) { return !page.mask().empty(); });
        for (PageComparer<M>& page : pages) {
            if (masked)
                page.raiseNorms(PageComparer<M>::Lifted::Masking, details.unmasked);
            if (!result.options.channels.empty())
                page.raiseNorms(PageComparer<M>::Lifted::Channels, details.allChannels);
        }
    }

    const std::vector<Region>& regionsOf(const PairResult& result, const std::stop_token& stop)
    {
        if (!latest.regions) {
            std::vector<Region> found;
            for (const std::size_t page : latest.unequalPages) {
                throwIfStopped(stop);
                if (result.pages[page].differing > 0)
                    addRegions(pages[page].evidence(), page, found);
            }
            latest.regions = std::move(found);
        }
        return *latest.regions;
    }

    const std::optional<Diagnosis>& diagnosisOf(const PairResult& result,
                                                const std::stop_token& stop)
    {
        if (!latest.diagnosis)
            latest.diagnosis.emplace(
                diagnose(pair, result, latest.unequalPages, evidenceOf(), stop));
        return *latest.diagnosis;
    }

    EvidenceOf evidenceOf()
    {
        return [this](std::size_t page) -> const Evidence& { return pages[page].evidence(); };
    }

    /// What one comparison, or several groups together, have left for explain().
    struct Findings {
        std::vector<Options> groups;
        std::set<std::size_t> unequalPages{};
        std::optional<std::vector<Region>> regions{};
        std::optional<std::optional<Diagnosis>> diagnosis{}; ///< Set once it has been looked for.
    };

    kernels::Context<M> context;
    const AlignedPair pair;
    std::deque<PageComparer<M>> pages;
    ResidentMask<M> mask;
    std::optional<Options> measured; ///< What the pages' figures are for.
    Findings latest;
    Findings kept;
};

template <Memory M>
ImageComparer<M>::ImageComparer(AlignedPair pair)
    : m_state(std::make_unique<State>(std::move(pair)))
{
}

template <Memory M>
ImageComparer<M>::~ImageComparer() = default;

template <Memory M>
PairResult ImageComparer<M>::compare(const Options& options, const std::stop_token& stop)
{
    State& state = *m_state;
    state.latest = {{options}};
    state.measure(options, stop);
    PairResult result =
        resultFor(PairKind::Image, pair().reference.name, pair().test.name, options);
    result.backend = M;
    for (std::size_t page = 0; page < state.pages.size(); ++page) {
        throwIfStopped(stop);
        state.addPage(page, result, stop);
    }
    for (const auto& [metric, limit] : listed(options.limits))
        state.addMetric(*metric, result, stop);
    judge(pair(), result);
    return result;
}

template <Memory M>
void ImageComparer<M>::explain(PairResult& result, const Extras& extras, const Trial& passes,
                               const std::stop_token& stop)
{
    State& state = *m_state;
    auto& details = std::get<ImageDetails>(result.details);
    const std::set<std::size_t>& unequal = state.latest.unequalPages;
    const bool failed = result.verdict == Verdict::Fail;
    for (const Metric* metric : extras.metrics)
        state.addMetric(*metric, result, stop);
    if (extras.parts.contains(Extra::Norms))
        state.addNorms(result, details);
    if (extras.parts.contains(Extra::Regions))
        details.regions = state.regionsOf(result, stop);
    if (extras.parts.contains(Extra::Histogram) && !unequal.empty())
        details.histogram = histogramOf(result.maxError, unequal, state.evidenceOf(), stop);
    if (extras.parts.contains(Extra::Diagnosis))
        result.diagnosis = state.diagnosisOf(result, stop);
    if (extras.parts.contains(Extra::Suggestion) && failed)
        result.suggestion = suggest(pair(), result, state.regionsOf(result, stop),
                                    state.diagnosisOf(result, stop), passes);
    if (extras.parts.contains(Extra::Pictures) && (failed || !unequal.empty()))
        details.pictures =
            picturesOf({pair(), state.evidenceOf(), result.maxError}, worstPage(result),
                       state.regionsOf(result, stop), extras.pictureBytes, stop);
    if (extras.parts.contains(Extra::Difference)) {
        const Evidence& evidence = state.pages.at(worstPage(result)).evidence();
        details.difference =
            differencePicture(evidence, {evidence.page->extent()}, result.maxError);
    }
}

template <Memory M>
void ImageComparer<M>::keepGroup(std::size_t number)
{
    State& state = *m_state;
    if (number == 0)
        state.kept = {};
    state.kept.groups.push_back(state.latest.groups.front());
    state.kept.unequalPages.merge(state.latest.unequalPages);
    for (PageComparer<M>& page : state.pages)
        page.keepGroup(number);
}

template <Memory M>
void ImageComparer<M>::joinGroups(std::size_t /*leading*/)
{
    m_state->latest = m_state->kept;
    for (PageComparer<M>& page : m_state->pages)
        page.joinGroups();
}

template <Memory M>
void ImageComparer<M>::maskPixelsChanged(Rect area)
{
    m_state->mask.markChanged(area);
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

template <Memory M>
kernels::Context<M>& ImageComparer<M>::context()
{
    return m_state->context;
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

template class ImageComparer<Memory::Host>;
#if DELTASCOPE_HAS_CUDA
template class ImageComparer<Memory::Device>;
#endif

} // namespace deltascope::core
