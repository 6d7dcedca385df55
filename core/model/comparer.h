#pragma once

#include "core/base/error.h"
#include "core/model/result.h"

namespace deltascope::core {

/// What a comparison made of one pixel or row, from the least grave to the gravest.
enum class Grade : std::uint8_t { LeftOut, Equal, Excused, Differing, NonFinite, BeyondOverlap };

/// For each page, the grade of each pixel in row order. After them comes one BeyondOverlap for each
/// pixel that differs outside the images' overlap. Traces have one page, of rows.
using Grades = std::vector<std::vector<Grade>>;

/// The comparison of one group of channels.
struct GroupResult {
    PairResult result;
    Grades grades;
};

/// What the engine needs of each kind of pair. One thread at a time. Every call may throw Cancelled
/// and kernels::CudaError, and both leave the object usable.
class Comparer {
public:
    virtual ~Comparer() = default;

    /// The verdict and the figures. Throws Error if the options do not fit the pair.
    [[nodiscard]] virtual PairResult compare(const Options& options,
                                             const std::stop_token& stop) = 0;

    /// Whether the pair would pass under other options.
    using Trial = std::function<bool(const Options&)>;
    /// Adds the extras that this kind has to `result`, which must be the latest comparison's.
    virtual void explain(PairResult& result, const Extras& extras, const Trial& passes,
                         const std::stop_token& stop) = 0;

    /// Whether compare() can apply these rules itself. If not, compareGroup() is called once for
    /// each group of channels.
    [[nodiscard]] virtual bool applies(std::span<const ChannelRule> rules) const
    {
        return rules.empty();
    }
    /// Compares one of groupsOfChannels(), and keeps what it finds under this number. Group 0
    /// starts anew. A shifted pixel must also match in the groups of `shiftedWith`, by their
    /// tolerances.
    [[nodiscard]] virtual GroupResult compareGroup(std::size_t number, const Options& group,
                                                   std::span<const Options> shiftedWith,
                                                   const std::stop_token& stop) = 0;
    /// From now on the kept groups together are the latest comparison. In its result, the channels
    /// of the group `leading` come first.
    virtual void joinGroups(std::size_t leading) = 0;
};

} // namespace deltascope::core
