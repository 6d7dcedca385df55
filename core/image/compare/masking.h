#pragma once

#include "core/image/compare/aligned_pair.h"
#include "core/model/options.h"

namespace deltascope::core {

/// The mask that the options name, from its file or from memory, kept on one back end.
template <Memory M>
class ResidentMask {
public:
    /// Reads and uploads only what has changed. Throws Error.
    void update(kernels::Context<M>& context, const Options& options);

    /// The pixels of the last update() have since been edited in place.
    void markChanged(Rect area) { m_changed = boundingBox(m_changed, area); }
    [[nodiscard]] bool hasChanged() const { return !isEmpty(m_changed); }

    /// Empty without a mask. Throws Error unless it has the size of one side of the page.
    [[nodiscard]] kernels::MaskView<M> viewFor(const AlignedPage& page) const;

private:
    Rect m_changed;
    std::filesystem::path m_path; ///< Empty unless m_pixels come from a file.
    std::shared_ptr<const Mask> m_pixels;
    kernels::Buffer<std::uint8_t, M> m_uploaded;
};

/// One mask of `size` from `mask` and the options' boxes, drawn in `storage` if there are boxes.
template <Memory M>
[[nodiscard]] kernels::MaskView<M> withBoxes(kernels::Context<M>& context,
                                             kernels::MaskView<M> mask, const Options& options,
                                             Size size, kernels::Buffer<std::uint8_t, M>& storage);

} // namespace deltascope::core
