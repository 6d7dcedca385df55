#include "core/suite/runner.h"

#include "core/base/machine.h"
#include "core/engine/compare_bytes.h"
#include "core/model/verdict.h"
#include "core/report/wording.h"
#include "core/suite/memory_budget.h"

#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <mutex>
#include <numeric>
#include <thread>

namespace deltascope::core {

namespace {

PairResult compareAsFound(const Entry& entry, const CompareRequest& request)
{
    if (entry.kind == PairKind::FileBytes)
        return compareBytes(request);
    PairResult read = compareFiles(request);
    if (read.verdict != Verdict::Error || !entry.bytesIfUnreadable)
        return read;
    PairResult result = compareBytes(request);
    if (result.verdict == Verdict::Fail)
        result.notes.push_back("It was not read. " + joined(read.reasons, " "));
    return result;
}

/// Where the other attempts differ from the test, under the pair's own options.
void addUnsteadyParts(const Entry& entry, PairResult& result)
{
    constexpr std::size_t mostBoxes = 4;
    std::vector<Rect>& boxes = result.unsteady;
    bool differs = false;
    for (const std::filesystem::path& retry : entry.origin.retries) {
        const PairResult other =
            compareFiles({entry.test, retry, entry.options, Backend::Cpu, {{Extra::Regions}}});
        differs = differs || other.verdict != Verdict::Pass;
        for (const Region& region : other.image().regions) {
            Rect box = region.box;
            std::erase_if(boxes, [&](Rect earlier) {
                const bool touches = !isEmpty(intersection(grown(earlier, 8), box));
                box = touches ? boundingBox(box, earlier) : box;
                return touches;
            });
            boxes.push_back(box);
        }
    }
    if (boxes.size() > mostBoxes)
        boxes = {std::accumulate(boxes.begin(), boxes.end(), boxes.front(), boundingBox)};
    if (differs)
        result.notes.push_back(unsteadyText(result));
    result.tied = differs && entry.origin.tied;
    if (result.tied)
        result.notes.push_back("No picture has a majority, so this one may be the glitch. To take "
                               "the other, approve " +
                               entry.origin.retries.front().string() + " with its -expected file.");
}

} // namespace

PairResult compareEntry(const Entry& entry, const RunSettings& settings)
{
    const CompareRequest request{entry.reference,
                                 entry.test,
                                 entry.options,
                                 settings.backend,
                                 settings.extras,
                                 settings.hashes,
                                 settings.difference ? settings.difference(entry) : "",
                                 entry.shared,
                                 settings.pairsInRun};
    PairResult result;
    try {
        result = entry.problem.empty() ? compareAsFound(entry, request)
                                       : errorResult(request, entry.problem);
    } catch (const std::exception& error) {
        result = errorResult(
            request, Error(entry.name, error.what(), "Compare this pair on its own").what());
    }
    result.name = entry.name;
    result.baseline = entry.baseline;
    result.label = entry.origin.label;
    result.notes.insert(result.notes.end(), entry.origin.notes.begin(), entry.origin.notes.end());
    if (entry.origin.flaky)
        markFlaky(result, entry.options);
    if (result.verdict == Verdict::Fail)
        addUnsteadyParts(entry, result);
    if (result.pages.empty() && result.kind != PairKind::FileBytes)
        result.kind = entry.kind;
    return result;
}

void forEachEntry(std::span<const Entry> entries, const RunSettings& settings,
                  const std::function<void(std::size_t)>& work, const std::stop_token& stop)
{
    if (entries.size() == 1 && settings.jobs == 0)
        return work(0);

    const int cores = tbb::info::default_concurrency();
    const int jobs = settings.jobs > 0 ? settings.jobs : cores;
    MemoryBudget budget(settings.maxMemory > 0 ? settings.maxMemory : usableMemory() / 2);
    std::atomic<std::size_t> next = 0;
    std::exception_ptr failure;
    std::once_flag failed;
    // Threads of our own, because a oneTBB task must not wait for memory. Each pair keeps to one
    // core, unless there are too few pairs or too little memory to keep all cores busy that way.
    const auto loop = [&] {
        tbb::task_arena alone(1);
        tbb::task_arena helped(std::min(jobs, cores));
        try {
            for (std::size_t i = 0; !stop.stop_requested() && (i = next++) < entries.size();) {
                const Index need = memoryNeedOf(entries[i]);
                const MemoryBudget::Share share(budget, need);
                const bool wide = need > budget.total() / jobs || entries.size() - i < 1U * jobs ||
                                  entries.size() == 1;
                (wide ? helped : alone).execute([&] { work(i); });
            }
        } catch (...) {
            next = entries.size();
            std::call_once(failed, [&] { failure = std::current_exception(); });
        }
    };
    {
        std::vector<std::jthread> helpers(std::clamp<std::size_t>(entries.size(), 1, jobs) - 1);
        for (std::jthread& helper : helpers)
            helper = std::jthread(loop);
        loop();
    }
    if (failure)
        std::rethrow_exception(failure);
}

void runSuite(std::span<const Entry> entries, const RunSettings& settings,
              const std::function<void(std::size_t, PairResult)>& deliver,
              const std::stop_token& stop)
{
    std::mutex delivering;
    RunSettings ofRun = settings;
    ofRun.pairsInRun = std::ssize(entries);
    const auto work = [&](std::size_t index) {
        PairResult result = compareEntry(entries[index], ofRun);
        const std::scoped_lock lock(delivering);
        deliver(index, std::move(result));
    };
    forEachEntry(entries, settings, work, stop);
}

} // namespace deltascope::core
