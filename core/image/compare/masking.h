#pragma once

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/image/compare/aligned_pair.h"
#include "core/image/read/read_image.h"
#include "core/model/options.h"

#include <fmt/core.h>

namespace deltascope::core {

/// The mask that the options name, from its file or from memory, kept on one back end.
template <Memory M>
class ResidentMask {
public:
    /// Reads and uploads only what has changed. Throws Error.
    void update(kernels::Context<M>& context, const Options& options)
    {
        const std::filesystem::path path = options.maskPixels ? "" : options.mask;
        std::shared_ptr<const Mask> pixels = options.maskPixels;
        if (!path.empty())
            pixels = path == m_path ? m_pixels : std::make_shared<const Mask>(readMask(path));
        if (pixels)
            upload(context, pixels);
        m_pixels = pixels;
        m_path = path;
    }

    /// The device keeps its copy while no mask is in use, so this may come well before update().
    void upload(kernels::Context<M>& context, const std::shared_ptr<const Mask>& pixels)
    {
        if constexpr (M == Memory::Device) {
            const Rect whole = rectOf(pixels->size());
            const Rect area = pixels == m_onDevice ? intersection(m_changed, whole) : whole;
            m_onDevice.reset();
            m_uploaded.reshape(whole.size());
            copy(context, pixels->view().region(area), m_uploaded.view().region(area));
            m_onDevice = pixels;
        }
        m_changed = {};
    }

    /// The pixels of the last upload() have since been edited in place.
    void markChanged(Rect area) { m_changed = boundingBox(m_changed, area); }
    [[nodiscard]] bool hasChanged() const { return !isEmpty(m_changed); }

    /// Empty without a mask. Throws Error unless it has the size of one side of the page.
    [[nodiscard]] kernels::MaskView<M> viewFor(const AlignedPage& page) const
    {
        if (!m_pixels)
            return {};
        const Size size = m_pixels->size();
        if (size != page.referenceSize && size != page.testSize && size != page.overlap())
            throw Error(m_path.empty() ? "the painted mask" : m_path.string(),
                        fmt::format("the mask is {}, and the image is {}", toText(size),
                                    toText(page.referenceSize)),
                        "Use a mask of the reference's size");
        if constexpr (M == Memory::Host)
            return m_pixels->view().region(rectOf(page.overlap()));
        else
            return m_uploaded.view().region(rectOf(page.overlap()));
    }

private:
    Rect m_changed;
    std::filesystem::path m_path; ///< Empty unless m_pixels come from a file.
    std::shared_ptr<const Mask> m_pixels;
    std::shared_ptr<const Mask> m_onDevice; ///< What m_uploaded is a copy of.
    kernels::Buffer<std::uint8_t, M> m_uploaded;
};

/// One mask of `size` from `mask` and the options' boxes, drawn in `storage` if there are boxes.
template <Memory M>
[[nodiscard]] kernels::MaskView<M> withBoxes(kernels::Context<M>& context,
                                             kernels::MaskView<M> mask, const Options& options,
                                             Size size, kernels::Buffer<std::uint8_t, M>& storage)
{
    if (options.roi.empty() && options.ignore.empty())
        return mask;
    storage.reshape(size);
    const auto target = storage.view();
    const auto include = [&](Rect box) {
        if (mask.empty())
            fill(context, target.region(box), 0xFF);
        else
            copy(context, mask.region(box), target.region(box));
    };

    if (options.roi.empty())
        include(rectOf(size));
    else
        fill(context, target, 0);
    for (const Rect& box : options.roi)
        include(intersection(box, rectOf(size)));
    for (const Rect& box : options.ignore)
        fill(context, target.region(intersection(box, rectOf(size))), 0);
    return target;
}

} // namespace deltascope::core
