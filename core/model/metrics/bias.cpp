#include "core/model/metrics/noise.h"
#include "core/model/options.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

namespace {

template <Memory M>
void drawBlocks(const MetricInput<M>& input, const NoiseAnalysis& noise,
                kernels::View<float, M> map)
{
    constexpr Index side = kernels::NoiseCell::side;
    const auto limit = input.options.limits.find("bias");
    const auto blocks =
        noise.biasedCells(limit == input.options.limits.end() ? 0 : limit->second / 100);
    kernels::HostBuffer<float> drawn(map.size());
    for (Index y = 0; y < map.height; ++y) {
        // Light where the reference is black is an infinite bias.
        for (Index x = 0; x < map.width; ++x)
            *drawn.view().pixel(x, y) =
                std::clamp(*blocks.view().pixel(x / side, y / side), -1.0F, 1.0F);
    }
    copy(input.context, drawn.view(), map);
}

} // namespace

template <Memory M>
kernels::PerChannel<MetricValues> measureBias(const MetricInput<M>& input)
{
    return input.byColour([&](const kernels::ColourPair<M>& pair, kernels::View<float, M> map) {
        const NoiseAnalysis noise(kernels::noiseCells(input.context, pair));
        if (!map.empty())
            drawBlocks(input, noise, map);
        return noise.figures();
    });
}

std::vector<std::string> biasFaults(const MetricValues& figures, double limit)
{
    const auto isBeyond = [&](const char* name) {
        return !(100 * std::abs(figures.at(name)) <= limit);
    };
    const double bias = figures.at("bias");
    const std::string interval =
        biasText(bias, (figures.at("bias_high") - figures.at("bias_low")) / 2);
    const double block = figures.at("bias_block");
    std::vector<std::string> faults;
    const bool isProven =
        isBeyond("bias") && (figures.at("bias_low") > 0 || figures.at("bias_high") < 0);
    if (isProven)
        faults.push_back(fmt::format("Bias is {}{}, beyond the allowed {}%.", bias < 0 ? "-" : "+",
                                     interval, limit));
    else if (isBeyond("bias_low") || isBeyond("bias_high"))
        faults.push_back(
            fmt::format("Bias is {}{}: these images are too noisy to prove that it is within {}%.",
                        bias < 0 ? "-" : "+", interval, limit));
    if (isBeyond("bias_block") && !isProven)
        faults.push_back(
            std::isinf(block)
                ? "Bias is infinite in a block that is black in the reference."
                : fmt::format("Bias is at least {} in the worst block, beyond the allowed {}%.",
                              percentText(block), limit));
    if (const double ratio = figures.at("noise_ratio"); ratio > mostNoiseRatio)
        faults.push_back(
            fmt::format("Noise is {:.1f} times the reference's, and --max-bias allows {}.",
                        std::ceil(10 * ratio) / 10, mostNoiseRatio));
    return faults;
}

template kernels::PerChannel<MetricValues> measureBias(const MetricInput<Memory::Host>&);
#if DELTASCOPE_HAS_CUDA
template kernels::PerChannel<MetricValues> measureBias(const MetricInput<Memory::Device>&);
#endif

} // namespace deltascope::core
