#include "tests/bench/streaming.h"
#include "tests/bench/workspace.h"

#include <opencv2/core.hpp>

namespace deltascope::bench {
namespace {

using Work = std::function<void()>;

Workspace<Memory::Host>& workspace()
{
    static Workspace<Memory::Host> instance;
    return instance;
}

/// Medians of alternating runs, after one of each that is not counted.
Times race(const Work& ours, const std::string& name, const Work& rival, int runs)
{
    ours();
    rival();
    std::vector<double> ourTimes;
    std::vector<double> rivalTimes;
    for (int run = 0; run < runs; ++run) {
        ourTimes.push_back(microsecondsOf(ours));
        rivalTimes.push_back(microsecondsOf(rival));
    }
    return {median(ourTimes), {{name, median(rivalTimes)}}};
}

Times timeComparison(const PairCase& pair)
{
    const Arguments arguments = workspace().prepare(pair);
    kernels::TileFigures<Memory::Host> tiles;
    const Work ours = [&] {
        withPair<Memory::Host>(pair, arguments, [&](auto reference, auto test) {
            std::ignore = compare(workspace().context, reference, test, tiles);
        });
    };
    const Index bytes = arguments.first.step * pair.size.height;
    return race(
        ours, "read", [&] { readOnCpu(arguments.first.data, arguments.second.data, bytes); }, 21);
}

/// OpenCV's type for a variant, or none if it lacks the operation.
std::optional<int> openCvType(const Variant& variant)
{
    if (variant.layout.alpha == kernels::Alpha::Keep || variant.kind == Kind::ChannelNorm)
        return std::nullopt;
    return variant.visit([&]<class T>(std::type_identity<T>) -> std::optional<int> {
        if constexpr (kernels::ImageSample<T> || kernels::OneOf<T, std::int8_t, std::int32_t>)
            return CV_MAKETYPE(cv::traits::Depth<T>::value, variant.layout.channels);
        else
            return std::nullopt;
    });
}

/// OpenCV's norms are of all channels together, which is no more work than ours.
void callOpenCv(const Variant& variant, const Arguments& arguments)
{
    const cv::Size size(static_cast<int>(arguments.size.width),
                        static_cast<int>(arguments.size.height));
    const int type = *openCvType(variant);
    const cv::Mat first(size, type, arguments.first.data);
    cv::Mat second(size, type, arguments.second.data);
    cv::Mat target =
        variant.kind == Kind::Div ? cv::Mat(size, type, arguments.target.data) : second;
    const cv::Mat mask = variant.isMasked() ? cv::Mat(size, CV_8U, arguments.mask.data) : cv::Mat();
    std::array<double, 2> values{};
    std::array<int, 4> places{};
    if (variant.isNorm())
        cv::norm(first, second, cv::NORM_INF | cv::NORM_RELATIVE, mask);
    else if (variant.divides())
        cv::divide(second, first, target);
    else if (variant.kind == Kind::MinEvery)
        cv::min(first, second, target);
    else if (variant.kind == Kind::MaxEvery)
        cv::max(first, second, target);
    else if (variant.kind == Kind::MaximumError)
        cv::norm(first, second, cv::NORM_INF);
    else if (variant.kind == Kind::MinMax)
        cv::minMaxIdx(first, &values[0], &values[1]);
    else
        cv::minMaxIdx(first, &values[0], &values[1], &places[0], &places[2]);
}

Times timeVariant(const Variant& variant)
{
    const Arguments arguments = workspace().prepare(variant, fourK.of(variant));
    return race([&] { callTyped(workspace().context, variant, arguments); }, "OpenCV",
                [&] { callOpenCv(variant, arguments); }, 5);
}

} // namespace

void addCpuRows()
{
    addColourRows<Memory::Host>();
    for (const PairCase& pair : pairCases())
        addRow("cpu/" + groupOf(pair), pair.variant.name, [pair] { return timeComparison(pair); });
    for (const Variant& variant : nppVariants()) {
        if (openCvType(variant))
            addRow("cpu/4K", variant.name, [&variant] { return timeVariant(variant); });
    }
}

} // namespace deltascope::bench
