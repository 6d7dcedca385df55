#include "kernels/cuda/check.h"
#include "kernels/cuda/enqueue.h"
#include "tests/bench/streaming.h"
#include "tests/bench/workspace.h"
#include "tests/support/npp_caller.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdio>

namespace deltascope::bench {
namespace {

using kernels::cuda::check;
using Work = std::function<void()>;

/// One of NPP's own _Ctx functions, or null where NPP is not installed.
NppFunction findInNpp(const std::string& name)
{
    static const auto libraries = [] {
        std::vector<void*> opened;
        for (const std::string part : {"ist", "ial", "s"}) {
            const std::string file =
                "libnpp" + part + ".so." + std::to_string(CUDART_VERSION / 1000);
            if (auto* library = dlopen(file.c_str(), RTLD_LAZY))
                opened.push_back(library);
            else
                std::fprintf(stderr, "No figures for NPP: %s\n", dlerror());
        }
        return opened;
    }();
    for (auto* library : libraries) {
        if (auto* symbol = dlsym(library, (name + "_Ctx").c_str()))
            return reinterpret_cast<NppFunction>(symbol);
    }
    return nullptr;
}

class Bench {
public:
    Times timeComparison(const PairCase& pair)
    {
        const Arguments arguments = m_workspace.prepare(pair);
        kernels::TileFigures<Memory::Device> tiles;
        kernels::DeviceBuffer<kernels::Figures> total({1, 1});
        Times times;
        withPair<Memory::Device>(
            pair, arguments, [&]<class T>(kernels::DeviceView<const T> reference, auto test) {
                std::ignore = compare(m_workspace.context, reference, test, tiles);
                times.ours = time([&] {
                    kernels::cuda::enqueueCompare<T>(stream(), {reference, test, {}},
                                                     kernels::allChannels, tiles.view(),
                                                     total.view().data);
                });
            });
        times.rivals["read"] = timeStreaming(pair.variant, arguments);
        if (findInNpp("nppiNormRel_Inf_" + pair.variant.name + "R"))
            times.rivals["NPP"] = timeFourNorms(pair.variant.name + "R", arguments);
        return times;
    }

    Times timeVariant(const Variant& variant, Size size)
    {
        const NppFunction npp = findInNpp(variant.name);
        if (npp)
            requireSameAnswers(variant, size, npp);
        const Arguments arguments = m_workspace.prepare(variant, size);
        Times times{time([&] { call(variant, arguments, nullptr); }), {}};
        if (npp)
            times.rivals["NPP"] = time([&] { call(variant, arguments, npp); });
        times.rivals["stream"] = timeStreaming(variant, arguments);
        return times;
    }

private:
    using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;

    [[nodiscard]] kernels::Stream stream() const { return m_workspace.context.stream(); }

    Event record()
    {
        cudaEvent_t event = nullptr;
        check(cudaEventCreate(&event), "create an event");
        Event owned(event, cudaEventDestroy);
        check(cudaEventRecord(event, stream()), "record an event");
        return owned;
    }

    /// The median of nine runs. A large read before each empties the L2 cache, and keeps the GPU
    /// busy until the run is queued.
    double time(const Work& work)
    {
        work();
        std::vector<std::pair<Event, Event>> runs;
        for (int run = 0; run < 9; ++run) {
            streamOnDevice(stream(), {.first = m_flush.view().data, .bytes = m_flush.size().width});
            Event start = record();
            work();
            runs.emplace_back(std::move(start), record());
        }
        m_workspace.context.synchronize();
        std::vector<double> times;
        for (const auto& [start, stop] : runs) {
            float milliseconds = 0;
            check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "read a time");
            times.push_back(milliseconds * 1000);
        }
        return median(times);
    }

    static std::byte* writtenBy(const Variant& variant, const Arguments& arguments)
    {
        if (!variant.writesImage())
            return nullptr;
        return variant.kind == Kind::Div ? arguments.target.data : arguments.second.data;
    }

    double timeStreaming(const Variant& variant, const Arguments& arguments)
    {
        const Streams streams{arguments.first.data,
                              variant.findsExtremes() ? nullptr : arguments.second.data,
                              writtenBy(variant, arguments),
                              arguments.size.area() * variant.pixelBytes(),
                              variant.isMasked() ? arguments.mask.data : nullptr,
                              arguments.size.area()};
        return time([&] { streamOnDevice(stream(), streams); });
    }

    /// What NPP needs for the figures of our one pass. All four take the same arguments.
    double timeFourNorms(const std::string& suffix, const Arguments& arguments)
    {
        const Variant& variant =
            *std::ranges::find(nppVariants(), "nppiNormRel_Inf_" + suffix, &Variant::name);
        std::vector<NppFunction> functions;
        for (const char* norm :
             {"nppiNormRel_Inf_", "nppiNormDiff_Inf_", "nppiNormDiff_L1_", "nppiNormDiff_L2_"})
            functions.push_back(findInNpp(norm + suffix));
        if (std::ranges::count(functions, nullptr) > 0)
            throw std::runtime_error("NPP lacks one of the four norms");
        return time([&] {
            for (const NppFunction function : functions)
                call(variant, arguments, function);
        });
    }

    void call(const Variant& variant, const Arguments& arguments, NppFunction npp)
    {
        if (const int status = m_caller.call(variant, arguments, NppCaller::Form::WithContext, npp))
            throw std::runtime_error((npp ? "NPP's status " : "status ") + std::to_string(status));
    }

    /// Images are compared on the device, by a primitive that the tests check against the oracle.
    void requireSameAnswers(const Variant& variant, Size size, NppFunction npp)
    {
        const auto written = [&](const Arguments& arguments) {
            return kernels::signalView<Memory::Device>(
                reinterpret_cast<const std::uint8_t*>(writtenBy(variant, arguments)),
                variant.writesImage() ? size.area() * variant.pixelBytes() : 0);
        };
        const Arguments theirs = m_second.prepare(variant, size);
        m_second.context.synchronize();
        call(variant, theirs, npp);
        const Answer expected = m_caller.answer(variant);
        const Arguments ours = m_workspace.prepare(variant, size);
        call(variant, ours, nullptr);
        const bool single = variant.name.find("_32f") != std::string::npos;
        std::string fault = mismatch(m_caller.answer(variant), expected, single ? 2e-7 : 1e-12);
        if (maximumError(m_workspace.context, written(theirs), written(ours)) != 0)
            fault = "the images differ";
        if (!fault.empty())
            throw std::runtime_error("not NPP's answer: " + fault);
    }

    Workspace<Memory::Device> m_workspace;
    Workspace<Memory::Device> m_second; ///< For NPP's answers.
    NppCaller m_caller{m_workspace.context, Index{64} << 20};
    kernels::DeviceBuffer<std::byte> m_flush{{Index{512} << 20, 1}};
};

} // namespace

void addCudaRows()
{
    addColourRows<Memory::Device>();
    const auto bench = std::make_shared<Bench>();
    for (const PairCase& pair : pairCases())
        addRow("cuda/" + groupOf(pair), pair.variant.name,
               [=] { return bench->timeComparison(pair); });
    for (const Scale& scale : {fullHd, fourK, eightK}) {
        for (const Variant& variant : nppVariants())
            addRow(std::string("cuda/") + scale.name, variant.name,
                   [=] { return bench->timeVariant(variant, scale.of(variant)); });
    }
}

} // namespace deltascope::bench
