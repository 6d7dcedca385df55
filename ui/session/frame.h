#pragma once

#include "core/model/metrics.h"
#include "deltascope/kernels/frame_renderer.h"

#include <QImage>

namespace deltascope::ui {

struct FrameOrder {
    std::size_t page = 0;
    std::size_t layer = 0;
    kernels::FrameRequest request;
    kernels::Size size;                   ///< In device pixels.
    bool stayOnDevice = false;            ///< The presenter can take a frame from device memory.
    const core::Metric* metric = nullptr; ///< If set, its map is drawn in place of the errors.
    kernels::ChannelSet mapChannels{};    ///< Those that the map covers.
    bool autoRange = false; ///< The request's range is then a share of that map's largest value.
    /// An index into colourViews(). Nothing where the samples are not shown as colour.
    std::optional<std::size_t> colourView{};
    bool realigned = false; ///< The test is drawn with its moves undone.
    friend bool operator==(const FrameOrder&, const FrameOrder&) = default;
};

/// A finished frame, in host or in device memory, or in neither before the first one.
struct Frame {
    FrameOrder order;
    std::shared_ptr<const kernels::HostBuffer<kernels::Colour>> host;
    std::shared_ptr<const kernels::DeviceBuffer<kernels::Colour>> device;
    kernels::Memory renderedOn = kernels::Memory::Host;
    double milliseconds = 0;
    double range = 1;      ///< The value at the end of the colour map, as it was drawn.
    std::string problem{}; ///< Why its colours are not the ones that were asked for.

    [[nodiscard]] bool empty() const { return !host && !device; }

    /// Shares the host pixels, so it must not outlive them.
    [[nodiscard]] QImage image() const
    {
        if (!host)
            return {};
        const auto view = host->view();
        return {reinterpret_cast<const uchar*>(view.data), static_cast<int>(view.width),
                static_cast<int>(view.height), view.step, QImage::Format_RGB32};
    }
};

} // namespace deltascope::ui
