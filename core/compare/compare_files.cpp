#include "core/compare/compare_files.h"

#include "core/compare/cuda_gain.h"
#include "core/compare/image_comparer.h"
#include "core/io/read_image.h"
#include "core/trace/read_trace.h"
#include "core/trace/trace_pair.h"

#include <thread>

namespace deltascope::core {

namespace {

bool isAbsent(const std::filesystem::path& path)
{
    return path == "/dev/null";
}

PairResult withoutFigures(const Job& job, Verdict verdict, std::string reason)
{
    PairResult result;
    result.name = (isAbsent(job.test) ? job.reference : job.test).filename();
    result.reference = job.reference;
    result.test = job.test;
    result.options = job.options;
    result.verdict = verdict;
    result.reasons.push_back(std::move(reason));
    return result;
}

Image imageIn(const Source& source)
{
    return readImage(source.inMemory().bytes(), source.name());
}

PairResult oneSided(const Job& job)
{
    const bool isNew = isAbsent(job.reference);
    const Source source(isNew ? job.test : job.reference);
    PairResult result = isNew ? withoutFigures(job, Verdict::New, "There is no reference.")
                              : withoutFigures(job, Verdict::Missing, "There is no test file.");
    // The side that exists must be sound, or a damaged file could be approved as new.
    result.kind = kindOf(source, job.options);
    if (result.kind == PairKind::Trace)
        std::ignore = readTrace(source, job.options);
    else
        std::ignore = imageIn(source);
    return result;
}

bool isFasterOnCuda(const AlignedPair& pair, const Job& job)
{
    return (job.options.minSsim || std::ranges::count(job.extras, Extra::Ssim) > 0) &&
           isSsimFasterOnCuda(pair, job.options, std::thread::hardware_concurrency());
}

bool hasDevice()
try {
    std::ignore = kernels::probeDevice();
    return true;
} catch (const kernels::CudaError&) {
    return false;
}

/// Returns `compare(context)`, with a note if the CPU had to take over from the device.
template <class Compare>
PairResult compareOn(Backend wanted, const Compare& compare)
try {
    std::string note;
    PairResult result = withCpuFallback(
        wanted, [&](Backend backend) { return runOn(backend == Backend::Cuda, compare); },
        [&](std::string sentence) { note = std::move(sentence); });
    if (!note.empty())
        result.notes.push_back(note);
    return result;
} catch (const kernels::CudaError& error) {
    throw cudaRefusal(error);
}

AlignedPair pairOf(const Job& job, const Source& reference, const Source& test)
{
    // A pipe has been read to tell its kind, and cannot be read again.
    auto [first, second] = reference.isInMemory() || test.isInMemory()
                               ? std::pair{imageIn(reference), imageIn(test)}
                               : readImages(job.reference, job.test, Reading::Shape);
    return alignImages(std::move(first), std::move(second), readAll(job.options.alsoAccept));
}

template <Memory M>
PairResult resultOf(kernels::Context<M>& context, const AlignedPair& pair, const Job& job)
{
    ImageComparer<M> comparer(context, pair);
    PairResult result = comparer.compare(job.options);
    const bool failed = result.verdict == Verdict::Fail;
    for (const Extra extra : job.extras) {
        if (failed && extra == Extra::Pictures)
            comparer.addPictures(job.pictureBytes, result);
        else if (failed || extra == Extra::Ssim)
            comparer.add(extra, result);
    }
    if (failed && !job.difference.empty())
        writeFile(job.difference, comparer.differencePng(worstPage(result)));
    return result;
}

PairResult compareImages(const Job& job, const Source& reference, const Source& test)
{
    const AlignedPair pair = pairOf(job, reference, test);
    const bool turnToCuda =
        job.backend == Backend::Auto && isFasterOnCuda(pair, job) && hasDevice();
    return compareOn(turnToCuda ? Backend::Cuda : job.backend,
                     [&](auto& context) { return resultOf(context, pair, job); });
}

/// Uploading a trace takes longer than the CPU needs to compare it, so Backend::Auto is the CPU.
PairResult compareTraces(const Job& job, const Source& reference, const Source& test)
{
    const Trace expected = readTrace(reference, job.options);
    const Trace actual = readTrace(test, job.options);
    PairResult result = compareOn(job.backend, [&](auto& context) {
        return TracePair(context, expected, actual, job.options, job.extras).result();
    });
    if (result.verdict == Verdict::Fail && !job.difference.empty())
        result.notes.emplace_back(
            "Traces have no difference picture; an HTML or PDF report plots them.");
    return result;
}

PairResult twoSided(const Job& job)
{
    const Source reference(job.reference);
    const Source test(job.test);
    return kindOfPair(reference, test, job.options) == PairKind::Trace
               ? compareTraces(job, reference, test)
               : compareImages(job, reference, test);
}

} // namespace

PairResult compareFiles(const Job& job)
try {
    return isAbsent(job.reference) || isAbsent(job.test) ? oneSided(job) : twoSided(job);
} catch (const Error& error) {
    return withoutFigures(job, Verdict::Error, error.what());
} catch (const std::bad_alloc&) {
    const Error error(job.test.string(), "there is not enough memory to compare it",
                      "Compare it in parts");
    return withoutFigures(job, Verdict::Error, error.what());
}

} // namespace deltascope::core
