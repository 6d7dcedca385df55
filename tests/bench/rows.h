#pragma once

#include "tests/support/variants.h"

#include <functional>
#include <map>

namespace deltascope::bench {

using namespace testing;

/// Microseconds for our call and for each rival, measured side by side.
struct Times {
    double ours = 0;
    std::map<std::string, double> rivals;
};

/// Registers the benchmark "group/name". Its time is ours, and it has a counter "vs RIVAL" for our
/// time over each rival's. If `measure` throws, the row and the program fail.
void addRow(const std::string& group, const std::string& name, std::function<Times()> measure);

/// A size for images, and one for signals.
struct Scale {
    const char* name;
    Size image;
    Index length;

    [[nodiscard]] Size of(const Variant& variant) const
    {
        return variant.isSignal() ? Size{length, 1} : image;
    }
};
inline constexpr Scale fullHd{"1080p", {1920, 1080}, 1 << 20};
inline constexpr Scale fourK{"4K", {3840, 2160}, 1 << 23};
inline constexpr Scale eightK{"8K", {7680, 4320}, 1 << 26};

/// A pair for the comparison pass.
struct PairCase {
    Variant variant;
    Size size;
    bool differsEverywhere; ///< If not, it differs in a box of 200 by 100 pixels.
};
[[nodiscard]] std::vector<PairCase> pairCases();
[[nodiscard]] std::string groupOf(const PairCase& pair);
inline constexpr kernels::Rect changedBox{1000, 500, 200, 100};

/// `count` random samples without zeros, NaN or Inf, on which NPP's rules and ours agree.
[[nodiscard]] std::vector<std::byte> ordinarySamples(const Variant& variant, Index count, int seed);

[[nodiscard]] double median(std::vector<double> values);
/// By the clock on the wall.
[[nodiscard]] double microsecondsOf(const std::function<void()>& work);
/// Of rounds 1 to 15. Round 0 is not counted.
[[nodiscard]] double medianTime(const std::function<void(int round)>& work);

void addCpuRows();
void addCudaRows();
template <Memory M>
void addColourRows();
void addListRows();
void addTraceRows();
/// Those on the device also need a display.
void addWindowRows(bool withDevice);

} // namespace deltascope::bench
