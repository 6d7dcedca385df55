// deltascope-bench: the kernels beside the memory bus and beside other libraries.

#include "tests/bench/rows.h"
#include "tests/support/generators.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>

namespace deltascope::bench {
namespace {

struct Ratio {
    double value;
    std::string row;
};

/// Our time over a rival's, by group and rival.
std::map<std::pair<std::string, std::string>, std::vector<Ratio>> ratios;
bool failed = false;

void printSummary()
{
    std::fprintf(stderr, "\nOur time over the rival's: the geometric mean, then the worst rows\n");
    for (auto& [key, rows] : ratios) {
        double logarithms = 0;
        for (const Ratio& row : rows)
            logarithms += std::log(row.value);
        std::fprintf(stderr, "%s vs %s, %zu rows: %.3f\n", key.first.c_str(), key.second.c_str(),
                     rows.size(), std::exp(logarithms / static_cast<double>(rows.size())));
        std::ranges::sort(rows, std::greater{}, &Ratio::value);
        for (const Ratio& row : std::span(rows.data(), std::min<std::size_t>(rows.size(), 3)))
            std::fprintf(stderr, "    %.3f  %s\n", row.value, row.row.c_str());
    }
}

template <class T>
T ordinarySample(Random& random, bool positive)
{
    if constexpr (kernels::ComplexSample<T>) {
        using Part = decltype(T::re);
        return {ordinarySample<Part>(random, positive), ordinarySample<Part>(random, positive)};
    } else if constexpr (std::is_floating_point_v<T>) {
        return std::uniform_real_distribution<T>(-1000, 1000)(random);
    } else {
        // Beyond 2^53 NPP rounds samples before it subtracts them.
        const auto bits = static_cast<T>(static_cast<std::int64_t>(random()) >> 12);
        const T value = positive ? bits & std::numeric_limits<T>::max() : bits;
        return value == 0 ? 1 : value;
    }
}

} // namespace

void addRow(const std::string& group, const std::string& name, std::function<Times()> measure)
{
    const auto run = [group, name, measure = std::move(measure)](benchmark::State& state) {
        while (state.KeepRunning()) {
            try {
                const Times times = measure();
                state.SetIterationTime(times.ours * 1e-6);
                for (const auto& [rival, time] : times.rivals) {
                    state.counters["vs " + rival] = times.ours / time;
                    ratios[{group, rival}].push_back({times.ours / time, name});
                }
            } catch (const std::exception& error) {
                failed = true;
                state.SkipWithError(error.what());
            }
        }
    };
    benchmark::RegisterBenchmark((group + "/" + name).c_str(), run)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
}

std::vector<PairCase> pairCases()
{
    const std::type_identity<std::uint8_t> bytes;
    const std::type_identity<std::uint16_t> words;
    const std::type_identity<float> floats;
    std::vector<PairCase> cases;
    for (const bool everywhere : {false, true}) {
        cases.push_back({{"8u_C4", Kind::Norm, bytes, {4}}, fourK.image, everywhere});
        cases.push_back({{"8u_C3", Kind::Norm, bytes, {3}}, fourK.image, everywhere});
        cases.push_back({{"16u_C4", Kind::Norm, words, {4}}, fourK.image, everywhere});
        cases.push_back({{"32f_C4", Kind::Norm, floats, {4}}, fourK.image, everywhere});
        cases.push_back({{"8u_C3_odd_width", Kind::Norm, bytes, {3}}, {3839, 2160}, everywhere});
    }
    return cases;
}

std::string groupOf(const PairCase& pair)
{
    return pair.differsEverywhere ? "compare/everywhere" : "compare/box";
}

std::vector<std::byte> ordinarySamples(const Variant& variant, Index count, int seed)
{
    // NPP reads this variant's negative references as unsigned.
    const bool positive = variant.name == "nppiNormRel_Inf_16s_AC4R";
    Random random(seed);
    std::vector<std::byte> bytes(count * variant.sampleBytes());
    variant.visit([&]<class T>(std::type_identity<T>) {
        for (Index i = 0; i < count; ++i) {
            const T sample = ordinarySample<T>(random, positive);
            std::memcpy(&bytes[i * sizeof(T)], &sample, sizeof(T));
        }
    });
    return bytes;
}

double median(std::vector<double> values)
{
    std::ranges::sort(values);
    return values[values.size() / 2];
}

double microsecondsOf(const std::function<void()>& work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
        .count();
}

double medianTime(const std::function<void(int round)>& work)
{
    work(0);
    std::vector<double> times;
    for (int round = 1; round < 16; ++round)
        times.push_back(microsecondsOf([&] { work(round); }));
    return median(times);
}

} // namespace deltascope::bench

int main(int argc, char** argv)
{
    using namespace deltascope;
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv))
        return 2;
    benchmark::AddCustomContext("SIMD target", kernels::simdTarget());
    bench::addCpuRows();
    bench::addTraceRows();
    [[maybe_unused]] bool withDevice = true;
    try {
        benchmark::AddCustomContext("GPU", kernels::probeDevice().name);
        if constexpr (kernels::cudaBuilt)
            bench::addCudaRows();
    } catch (const kernels::CudaError& error) {
        std::fprintf(stderr, "No CUDA rows: %s\n", error.what());
        withDevice = false;
    }
#ifdef DELTASCOPE_BENCH_WINDOW
    bench::addListRows();
    bench::addWindowRows(withDevice);
#endif
    benchmark::RunSpecifiedBenchmarks();
    benchmark::ClearRegisteredBenchmarks(); // Frees device memory while CUDA is still up.
    bench::printSummary();
    return bench::failed ? 1 : 0;
}
