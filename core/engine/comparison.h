#pragma once

#include "core/engine/loaded_pair.h"
#include "core/image/compare/image_comparer.h"
#include "core/model/comparer.h"
#include "core/trace/plot/plot_model.h"

namespace deltascope::core {

/// A loaded pair on one back end: the one way to a verdict, for the command line, the window and
/// the reports. One thread at a time. Every call may throw Cancelled and kernels::CudaError, and
/// leaves the object usable.
class Comparison {
public:
    /// Uploads images if the back end is the device.
    explicit Comparison(LoadedPair pair, Memory backend = Memory::Host);

    [[nodiscard]] const LoadedPair& pair() const { return m_pair; }

    /// The verdict and the figures. What a change of options leaves valid is kept, but other
    /// accepted images replace pair() and images(). Throws Error if the options do not fit the
    /// pair.
    [[nodiscard]] PairResult evaluate(const Options& options, const std::stop_token& stop = {});

    /// Adds costly parts to `result`, which must come from the latest evaluate(). A part with
    /// nothing to say, such as the regions of equal images, stays empty.
    void explain(PairResult& result, const Extras& extras, const std::stop_token& stop = {});

    /// The pixels of a pair of images on the back end `M`, and what the latest evaluate() made of
    /// them.
    template <Memory M>
    [[nodiscard]] ImageComparer<M>& images() const
    {
        return dynamic_cast<ImageComparer<M>&>(*m_comparer);
    }
    /// The latest evaluate() of a pair of traces, whose result is given, for plotting.
    [[nodiscard]] ComparedTraces traces(const PairResult& result) const;

private:
    LoadedPair m_pair;
    Memory m_backend;
    std::unique_ptr<Comparer> m_comparer;
};

/// Judges a pair under Options::channelRules. Each group of channels is compared once, by its own
/// options, and the pair passes if every group does. Its counts are of the union of all groups,
/// and the worst group's channels come first. The comparer is left with all groups joined.
[[nodiscard]] PairResult compareInGroups(Comparer& comparer, const Options& options,
                                         const std::stop_token& stop);

} // namespace deltascope::core
