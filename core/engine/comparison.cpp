#include "core/engine/comparison.h"

#include "core/image/compare/accounting.h"
#include "core/image/explain/explain.h"
#include "core/model/verdict.h"
#include "core/trace/trace_comparer.h"

namespace deltascope::core {

namespace {

std::unique_ptr<Comparer> comparerFor(const LoadedPair& pair, Memory backend)
{
    if (pair.traces())
        return std::make_unique<TraceComparer>(*pair.traces(), backend);
    if (!pair.images())
        return makeSameBytesComparer(std::get<SameBytes>(pair.content), pair.reference, pair.test);
    if (backend == Memory::Device)
        return std::make_unique<ImageComparer<deviceOrHost>>(*pair.images());
    return std::make_unique<ImageComparer<Memory::Host>>(*pair.images());
}

} // namespace

Comparison::Comparison(LoadedPair pair, Memory backend)
    : m_pair(std::move(pair)), m_backend(backend), m_comparer(comparerFor(m_pair, backend))
{
}

PairResult Comparison::evaluate(const Options& options, const std::stop_token& stop)
{
    std::optional<PairResult> result = m_pair.newOrMissing(options);
    if (!result) {
        if (m_pair.images() && m_pair.images()->accepted != options.alsoAccept)
            *this = Comparison(m_pair.withAccepted(options.alsoAccept), m_backend);
        result = m_comparer->applies(options.channelRules)
                     ? m_comparer->compare(options, stop)
                     : compareInGroups(*m_comparer, options, stop);
        if (m_pair.images() && result->verdict == Verdict::Pass)
            requireProof(*m_pair.images());
    }
    if (m_pair.flaky)
        markFlaky(*result, options);
    result->referenceHash = m_pair.referenceHash;
    result->testHash = m_pair.testHash;
    return std::move(*result);
}

void Comparison::explain(PairResult& result, const Extras& extras, const std::stop_token& stop)
{
    if (result.verdict == Verdict::New || result.verdict == Verdict::Missing) {
        const auto side = result.verdict == Verdict::New ? &Pictures::test : &Pictures::reference;
        if (m_pair.images() && extras.parts.contains(Extra::Pictures))
            std::get<ImageDetails>(result.details).pictures = {
                lonePicture(*m_pair.images(), side, extras.pictureBytes)};
        return;
    }
    const auto passes = [&](const Options& options) {
        return !(m_pair.images() && differsInUnprovenParts(*m_pair.images())) &&
               Comparison(m_pair).evaluate(options, stop).verdict == Verdict::Pass;
    };
    m_comparer->explain(result, extras, passes, stop);
}

ComparedTraces Comparison::traces(const PairResult& result) const
{
    return dynamic_cast<const TraceComparer&>(*m_comparer).compared(result);
}

} // namespace deltascope::core
