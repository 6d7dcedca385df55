#include "core/image/compare/image_comparer.h"

#include "core/image/compare/verdict.h"
#include "core/image/explain/drawing.h"
#include "core/image/explain/explain.h"
#include "core/image/layout/changes.h"

namespace deltascope::core {

namespace {

bool selectSameSamples(const Options& a, const Options& b)
{
    return a.channels == b.channels && a.mask == b.mask && a.maskPixels == b.maskPixels &&
           a.roi == b.roi && a.ignore == b.ignore && a.samplesOnly == b.samplesOnly;
}

bool isKind(const std::optional<Diagnosis>& diagnosis, Diagnosis::Kind kind)
{
    return diagnosis && diagnosis->kind == kind;
}

} // namespace

template <Memory M>
ImageComparer<M>::ImageComparer(AlignedPair aligned) : m_pair(std::move(aligned))
{
    for (const AlignedPage& page : m_pair.pages)
        m_pages.emplace_back(m_context, page);
    m_context.synchronize();
}

template <Memory M>
void ImageComparer<M>::measure(const Options& options, const std::stop_token& stop)
{
    if (m_measured && !m_mask.hasChanged() && selectSameSamples(*m_measured, options))
        return;
    checkChannels(m_pair, options);
    m_measured.reset();
    m_mask.update(m_context, options);
    for (PageComparer<M>& page : m_pages)
        page.measure(m_mask, options, stop);
    m_measured = options;
}

template <Memory M>
void ImageComparer<M>::addPage(std::size_t index, const ShiftRules& shiftedWith, PairResult& result,
                               const std::stop_token& stop)
{
    const AlignedPage& page = m_pair.pages[index];
    Index compared = 0;
    for (std::size_t layer = 0; layer < page.layers.size(); ++layer) {
        const kernels::Figures& figures = m_pages[index].figures(layer);
        addChannels(result, m_pair, index, layer, figures);
        compared = std::max(compared, figures.compared);
    }
    if (!result.options.limits.empty() && !result.options.maxDiffering)
        result.uncovered += m_pages[index].countUncovered(result.options, stop);
    const kernels::StateCounts counts =
        m_pages[index].classify(result.options, shiftedWith[index], stop);
    const Index differing = counts.differs + counts.nonFinite;
    result.pages.push_back({page.name, page.referenceSize, page.testSize, differing});
    result.compared += compared;
    result.differing += differing;
    result.excused += counts.excused;
    result.nonFinite += counts.nonFinite;
    if (differing + counts.excused > 0)
        m_latest.unequalPages.insert(index);
}

/// Each group of channels is m_measured under its own mask.
template <Memory M>
void ImageComparer<M>::addMetric(const Metric& metric, PairResult& result,
                                 const std::stop_token& stop)
{
    for (const Options& group : m_latest.groups) {
        measure(group, stop);
        for (ChannelResult& channel : result.channels) {
            throwIfStopped(stop);
            PageComparer<M>& page = m_pages[channel.page];
            if (channel.metrics.contains(metric.name) ||
                !page.channels(channel.layer)[channel.channel])
                continue;
            const Layer& layer = m_pair.pages[channel.page].layers[channel.layer];
            const auto& figures =
                page.measureMetric(metric, channel.layer, group, comparedChannels(layer, m_whole));
            channel.metrics.merge(MetricValues(figures[channel.channel]));
        }
    }
    setWorstOfChannels(metric, result);
}

template <Memory M>
void ImageComparer<M>::addNorms(const PairResult& result, ImageDetails& details)
{
    const bool masked =
        std::ranges::any_of(m_pages, [](auto& page) { return !page.mask().empty(); });
    for (PageComparer<M>& page : m_pages) {
        if (masked)
            page.raiseNorms(PageComparer<M>::Lifted::Masking, details.unmasked);
        if (!result.options.channels.empty())
            page.raiseNorms(PageComparer<M>::Lifted::Channels, details.allChannels);
    }
}

template <Memory M>
const std::vector<Region>& ImageComparer<M>::pixelRegionsOf(const PairResult& result,
                                                            std::size_t page)
{
    if (!m_latest.regions.contains(page) && result.pages[page].differing > 0)
        return m_latest.regions[page] = regionsOn(m_pages[page].evidence(), page);
    return m_latest.regions[page];
}

template <Memory M>
std::vector<Region> ImageComparer<M>::regionsOf(const PairResult& result,
                                                const std::stop_token& stop)
{
    std::vector<Region> found;
    for (const std::size_t page : m_latest.unequalPages) {
        throwIfStopped(stop);
        std::ranges::copy(pixelRegionsOf(result, page), std::back_inserter(found));
    }
    sortWorstFirst(found);
    if (!result.options.limits.contains("bias") &&
        !isKind(diagnosisOf(result, stop), Diagnosis::Kind::Bias))
        return found;
    for (const std::size_t page : m_latest.unequalPages) {
        const NoiseAnalysis* noise =
            result.pages[page].differing > 0 ? noiseOf(page, result) : nullptr;
        std::vector<Region> others = found;
        std::erase_if(others, [=](const Region& region) { return region.page == page; });
        if (noise &&
            addBiasedRegions(*noise, result.options, m_pages[page].evidence(), page, others))
            found = std::move(others);
    }
    return found;
}

template <Memory M>
const std::vector<Change>& ImageComparer<M>::changesOf(const PairResult& result,
                                                       const std::stop_token& stop)
{
    if (!m_latest.changes) {
        std::vector<Change> found;
        for (std::size_t page = 0; result.verdict == Verdict::Fail && page < m_pages.size();
             ++page) {
            const PageSummary& summary = result.pages[page];
            if (summary.differing > 0 || summary.referenceSize != summary.testSize ||
                (result.options.allowMoves && m_latest.unequalPages.contains(page)))
                std::ranges::move(layout::changesOf(m_pages[page].evidence(), page,
                                                    pixelRegionsOf(result, page), stop),
                                  std::back_inserter(found));
        }
        m_latest.changes = std::move(found);
    }
    return *m_latest.changes;
}

template <Memory M>
const std::optional<Diagnosis>& ImageComparer<M>::diagnosisOf(const PairResult& result,
                                                              const std::stop_token& stop)
{
    if (m_latest.diagnosis)
        return *m_latest.diagnosis;
    const std::set<std::size_t>& unequal = m_latest.unequalPages;
    std::optional<Diagnosis> found =
        diagnose(m_pair, result, changesOf(result, stop), unequal, m_evidenceOf, stop);
    const bool leavesRoom = !found || isKind(found, Diagnosis::Kind::NonFinite);
    if (leavesRoom && unequal.size() == 1 && structuralFaults(m_pair, result.options).empty()) {
        const NoiseAnalysis* noise = noiseOf(*unequal.begin(), result);
        const std::optional<Diagnosis> rest =
            noise ? diagnoseNoise(*noise, m_evidenceOf(*unequal.begin()), result) : std::nullopt;
        if (found && rest)
            found->sentence += " Apart from that, t" + rest->sentence.substr(1);
        else if (rest)
            found = rest;
    }
    return m_latest.diagnosis.emplace(std::move(found));
}

template <Memory M>
const NoiseAnalysis* ImageComparer<M>::noiseOf(std::size_t page, const PairResult& result)
{
    auto known = m_latest.noise.find(page);
    if (known == m_latest.noise.end())
        known =
            m_latest.noise.emplace(page, analyseNoise(m_evidenceOf(page), result.options)).first;
    return known->second ? &*known->second : nullptr;
}

template <Memory M>
std::optional<Options> ImageComparer<M>::suggestionFor(const PairResult& result,
                                                       const Trial& passes,
                                                       const std::stop_token& stop)
{
    const std::optional<Diagnosis>& diagnosis = diagnosisOf(result, stop);
    if (isKind(diagnosis, Diagnosis::Kind::Noise)) {
        const std::size_t page = *m_latest.unequalPages.begin();
        // Other channels would need a tolerance of their own, and none has excused anything.
        if (differsBeyondColour(result, m_pair.pages[page]) && result.excused == 0 &&
            !result.options.maxDiffering)
            return std::nullopt;
        return suggestForNoise(*noiseOf(page, result), result.options, passes);
    }
    // No tolerance names the cause of a bias or of more noise.
    if ((diagnosis && speaksOfNoise(diagnosis->kind)) || result.options.limits.contains("bias"))
        return std::nullopt;
    return suggest(m_pair, result, changesOf(result, stop), diagnosis, passes);
}

template <Memory M>
PairResult ImageComparer<M>::compare(const Options& options, const std::stop_token& stop)
{
    m_whole = options;
    return compareWith(options, ShiftRules(m_pages.size()), stop);
}

template <Memory M>
PairResult ImageComparer<M>::compareWith(const Options& options, const ShiftRules& shiftedWith,
                                         const std::stop_token& stop)
{
    m_latest = {{options}};
    measure(options, stop);
    PairResult result =
        resultFor(PairKind::Image, m_pair.reference.name, m_pair.test.name, options);
    result.backend = M;
    for (std::size_t page = 0; page < m_pages.size(); ++page) {
        throwIfStopped(stop);
        addPage(page, shiftedWith, result, stop);
    }
    for (const Metric* metric : metricsOf(options))
        addMetric(*metric, result, stop);
    judge(m_pair, result);
    return result;
}

template <Memory M>
void ImageComparer<M>::explain(PairResult& result, const Extras& extras, const Trial& passes,
                               const std::stop_token& stop)
{
    auto& details = std::get<ImageDetails>(result.details);
    const std::set<std::size_t>& unequal = m_latest.unequalPages;
    const bool failed = result.verdict == Verdict::Fail;
    for (const Metric* metric : extras.metrics) {
        if (metric->covers != Metric::Covers::Signals)
            addMetric(*metric, result, stop);
    }
    if (extras.parts.contains(Extra::Norms))
        addNorms(result, details);
    if (extras.parts.contains(Extra::Regions)) {
        details.regions = regionsOf(result, stop);
        details.changes = changesOf(result, stop);
    }
    if (extras.parts.contains(Extra::Diagnosis))
        result.diagnosis = diagnosisOf(result, stop);
    if (result.diagnosis && speaksOfNoise(result.diagnosis->kind))
        result.metrics.merge(noiseOf(*unequal.begin(), result)->figures());
    if (extras.parts.contains(Extra::Suggestion) && failed)
        result.suggestion = suggestionFor(result, passes, stop);
    if (extras.parts.contains(Extra::Pictures) && (failed || !unequal.empty()))
        details.pictures =
            picturesOf({m_pair, m_evidenceOf, result.maxError, changesOf(result, stop)},
                       worstPage(result), regionsOf(result, stop), extras.pictureBytes, stop);
    if (extras.parts.contains(Extra::Difference)) {
        const Evidence& evidence = m_pages.at(worstPage(result)).evidence();
        details.difference =
            differencePicture(evidence, {evidence.page->extent()}, result.maxError,
                              changesOn(worstPage(result), changesOf(result, stop)));
    }
}

template <Memory M>
GroupResult ImageComparer<M>::compareGroup(std::size_t number, const Options& group,
                                           std::span<const Options> shiftedWith,
                                           const std::stop_token& stop)
{
    ShiftRules rules(m_pages.size());
    for (const Options& other : shiftedWith) {
        if ((group.shift == 0 && !group.allowMoves) || other.channels == group.channels)
            continue;
        measure(other, stop);
        for (std::size_t page = 0; page < m_pages.size(); ++page)
            m_pages[page].addRules(other, rules[page]);
    }
    GroupResult found{compareWith(group, rules, stop), {}};

    if (number == 0)
        m_kept = {};
    m_kept.groups.push_back(m_latest.groups.front());
    m_kept.unequalPages.merge(m_latest.unequalPages);
    for (std::size_t page = 0; page < m_pages.size(); ++page) {
        std::vector<Grade>& grades = found.grades.emplace_back(m_pages[page].grades());
        const Index inOverlap =
            std::ranges::count_if(grades, [](Grade grade) { return grade >= Grade::Differing; });
        grades.resize(grades.size() + found.result.pages[page].differing - inOverlap,
                      Grade::BeyondOverlap);
        m_pages[page].keepGroup(number);
    }
    return found;
}

template <Memory M>
void ImageComparer<M>::joinGroups(std::size_t /*leading*/)
{
    m_latest = {m_kept.groups, m_kept.unequalPages};
    for (PageComparer<M>& page : m_pages)
        page.joinGroups();
}

template class ImageComparer<Memory::Host>;
#if DELTASCOPE_HAS_CUDA
template class ImageComparer<Memory::Device>;
#endif

} // namespace deltascope::core
