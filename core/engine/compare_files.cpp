#include "core/engine/compare_files.h"

#include "core/base/machine.h"
#include "core/engine/comparison.h"
#include "core/engine/shared_reference.h"
#include "core/image/compare/verdict.h"

namespace deltascope::core {

namespace {

/// Uploading a trace takes longer than the CPU needs to compare it, so only images go by
/// themselves.
Backend chosenBackend(const LoadedPair& pair, const CompareRequest& request)
try {
    if (pair.reference.empty() || pair.test.empty())
        return Backend::Cpu;
    const double cores =
        request.backend == Backend::Auto && pair.images()
            ? coresToMatchCuda(*pair.images(), request.options, request.extras.metrics)
            : 0;
    // The pairs of a run are taken to be alike. Each still costs an upload, which is about this
    // share of a start.
    constexpr double uploadShare = 0.02;
    const double starts = uploadShare + 1 / static_cast<double>(request.pairsInRun);
    if (cores == 0 || cores <= starts * usableCores())
        return request.backend;
    std::ignore = kernels::probeDevice();
    return Backend::Cuda;
} catch (const kernels::CudaError&) {
    return Backend::Cpu;
}

LoadedPair pairOf(const CompareRequest& request)
{
    const LoadSettings settings{request.hashes, request.backend != Backend::Cuda};
    if (request.shared)
        return request.shared->pairWith(Input(request.test), request.options, settings);
    const Input reference(request.reference);
    return loadPair(reference, Input(request.test), request.options, settings);
}

std::string marked(std::string png)
{
    constexpr std::size_t lastChunkBytes = 12;
    png.insert(png.size() - std::min(png.size(), lastChunkBytes), differenceMark);
    return png;
}

PairResult explainedResult(const LoadedPair& pair, const CompareRequest& request, Backend backend)
{
    Comparison comparison(pair, backend == Backend::Cuda ? Memory::Device : Memory::Host);
    PairResult result = comparison.evaluate(request.options);
    const bool drawn = result.verdict == Verdict::Fail && !request.difference.empty();
    Extras extras = request.extras;
    if (result.verdict == Verdict::Pass)
        extras.parts.clear();
    if (drawn)
        extras.parts.insert(Extra::Difference);
    comparison.explain(result, extras);

    if (drawn && result.kind == PairKind::Image)
        writeFile(request.difference,
                  marked(std::exchange(std::get<ImageDetails>(result.details).difference, {})));
    else if (drawn)
        result.notes.emplace_back(
            "Traces have no difference picture; an HTML or PDF report plots them.");
    return result;
}

} // namespace

PairResult compareFiles(const CompareRequest& request)
try {
    const LoadedPair pair = pairOf(request);
    std::vector<std::string> notes;
    PairResult result = withCpuFallback(
        chosenBackend(pair, request),
        [&](Backend backend) { return explainedResult(pair, request, backend); },
        [&](const std::string& sentence) { notes.push_back(sentence); });
    result.notes.insert(result.notes.end(), notes.begin(), notes.end());
    return result;
} catch (const Error& error) {
    return errorResult(request, error.what());
} catch (const kernels::CudaError& error) {
    return errorResult(request, cudaRefusal(error).what());
} catch (const std::bad_alloc&) {
    return errorResult(request,
                       Error(request.test.string(), "there is not enough memory to compare it",
                             "Compare it in parts")
                           .what());
}

PairResult errorResult(const CompareRequest& request, std::string reason)
{
    PairResult result =
        resultFor(PairKind::Image, request.reference, request.test, request.options);
    result.reasons.push_back(std::move(reason));
    // With its hashes, a sound test file can be approved in place of a damaged reference.
    if (request.hashes) {
        result.referenceHash = hashOfFile(request.reference);
        result.testHash = hashOfFile(request.test);
    }
    return result;
}

} // namespace deltascope::core
