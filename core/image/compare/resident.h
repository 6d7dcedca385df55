#pragma once

#include "core/image/image.h"
#include "core/model/options.h"

namespace deltascope::core {

/// Samples where a back end can read them: uploaded to the device, or shared on the host.
template <Memory M>
class Resident {
public:
    Resident(kernels::Context<M>& context, const Pixels& pixels)
    {
        if constexpr (M == Memory::Host) {
            m_storage = pixels;
        } else {
            m_storage = pixels.onDevice([&] {
                const auto upload = [&]<class T>(kernels::HostView<const T> source) {
                    kernels::Buffer<T, M> buffer(source.size(), source.channels);
                    copy(context, source, buffer.view());
                    return std::make_shared<const kernels::AnyBuffer<M>>(std::move(buffer));
                };
                return std::visit(upload, pixels.view());
            });
        }
    }

    /// Stays valid when this object is moved.
    [[nodiscard]] kernels::AnyView<M> view() const
    {
        if constexpr (M == Memory::Host)
            return m_storage.view();
        else
            return viewOf(*m_storage);
    }

private:
    std::conditional_t<M == Memory::Host, Pixels, Pixels::Uploaded> m_storage;
};

/// `view` on the host: itself, or its download into `storage`.
template <class T, Memory M>
[[nodiscard]] kernels::HostView<const T> onHost(kernels::Context<M>& context,
                                                kernels::View<const T, M> view,
                                                kernels::HostBuffer<T>& storage)
{
    if constexpr (M == Memory::Host) {
        return view;
    } else {
        storage.reshape(view.size(), view.channels);
        copy(context, view, storage.view());
        return storage.view();
    }
}

/// A layer's samples on one back end, in the sizes of Layer's members.
template <Memory M>
struct ResidentLayer {
    kernels::AnyView<M> reference;
    kernels::AnyView<M> test;
    std::optional<kernels::AnyView<M>> nearest;
    ColourCoding coding{};

    /// For a metric over the overlap, measured from the nearest accepted values if there are any.
    [[nodiscard]] MetricInput<M> metricInput(kernels::Context<M>& context,
                                             kernels::MaskView<M> mask,
                                             kernels::ChannelSet channels, double white,
                                             const Options& options) const
    {
        const auto box = [](auto view) { return rectOf(view.size()); };
        const Rect overlap = intersection(std::visit(box, reference), std::visit(box, test));
        const auto cut = [&](auto view) { return kernels::AnyView<M>(view.region(overlap)); };
        return {context,
                std::visit(cut, nearest.value_or(reference)),
                std::visit(cut, test),
                mask,
                channels,
                white,
                options,
                {},
                std::visit(cut, reference),
                coding};
    }
};

} // namespace deltascope::core
