#pragma once

#include "core/engine/loaded_pair.h"
#include "core/image/explain/survey.h"
#include "ui/session/criteria.h"
#include "ui/session/frame.h"

#include <stop_token>

namespace deltascope::ui {

/// A pair of images resident on one back end. One thread may compare while another renders, so a
/// slow tolerance never holds up the picture. Any call may throw kernels::CudaError.
class Inspection {
public:
    virtual ~Inspection() = default;

    /// Uploads the pair, with the envelope that it has, if the back end is the device.
    [[nodiscard]] static std::shared_ptr<Inspection> create(core::LoadedPair pair,
                                                            kernels::Memory backend);

    [[nodiscard]] virtual const core::LoadedPair& pair() const = 0;
    [[nodiscard]] virtual kernels::Memory backend() const = 0;

    /// @name For the comparing thread
    ///@{
    /// The criteria's accepted images must be the pair's. Throws as core::Comparison does.
    [[nodiscard]] virtual core::PairResult compare(const Criteria& criteria,
                                                   const std::stop_token& stop) = 0;
    virtual void explain(core::PairResult& result, const core::Extras& extras,
                         const std::stop_token& stop) = 0;
    /// Of the latest comparison, whose result is given.
    [[nodiscard]] virtual core::Survey survey(const core::PairResult& result,
                                              const std::stop_token& stop) = 0;

    /// From now on frames of this page show the latest comparison's mask and pixel states.
    virtual void showMarks(std::size_t page) = 0;
    virtual void hideMarks() = 0;
    ///@}

    /// For the rendering thread. The frame is complete on return.
    [[nodiscard]] virtual Frame render(const FrameOrder& order) = 0;
};

} // namespace deltascope::ui
