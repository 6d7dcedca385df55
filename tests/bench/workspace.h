#pragma once

#include "deltascope/kernels/compare.h"
#include "tests/bench/rows.h"

namespace deltascope::bench {

/// Unpadded images for one row at a time. The memory is kept from row to row.
template <Memory M>
class Workspace {
public:
    using Bytes = kernels::View<std::byte, M>;

    kernels::Context<M> context;

    /// Fills the images with ordinary samples, and the mask with about half zeros.
    Arguments prepare(const Variant& variant, Size size)
    {
        const Index rowBytes = size.width * variant.pixelBytes();
        const auto plane = [&](int index, Index step) {
            if (m_buffers[index].size().width < step * size.height)
                m_buffers[index].reshape({step * size.height, 1});
            return Plane{m_buffers[index].view().data, variant.isSignal() ? 0 : step};
        };
        const Arguments arguments{size,
                                  plane(0, rowBytes),
                                  plane(1, rowBytes),
                                  plane(2, rowBytes),
                                  plane(3, size.width),
                                  1 % variant.layout.channels,
                                  {}};
        for (int index = 0; index < (variant.kind == Kind::Div ? 3 : 2); ++index)
            repeat(ordinarySamples(variant, patternSamples, index),
                   bytes(index, rowBytes * size.height));
        if (variant.isMasked()) {
            std::vector<std::byte> mask = ordinarySamples(variant, patternSamples, 3);
            for (std::byte& value : mask)
                value &= std::byte{1};
            repeat(mask, bytes(3, size.area()));
        }
        return arguments;
    }

    Arguments prepare(const PairCase& pair)
    {
        const Arguments arguments = prepare(pair.variant, pair.size);
        if (!pair.differsEverywhere) {
            const Size rows{arguments.first.step, pair.size.height};
            const Bytes test = arguments.first.view<std::byte, M>(rows, 1);
            const Bytes reference = arguments.second.view<std::byte, M>(rows, 1);
            const Index pixel = pair.variant.pixelBytes();
            const auto [x, y, width, height] = changedBox;
            copy(context, reference, test);
            copy(context, reference.region({0, 0, width * pixel, height}),
                 test.region({x * pixel, y, width * pixel, height}));
        }
        return arguments;
    }

private:
    static constexpr Index patternSamples = 65521;

    Bytes bytes(int index, Index count) { return m_buffers[index].view().region({0, 0, count, 1}); }

    void repeat(const std::vector<std::byte>& pattern, Bytes target)
    {
        const Index length = std::min(std::ssize(pattern), target.width);
        copy(context, kernels::signalView<Memory::Host>(pattern.data(), length),
             target.region({0, 0, length, 1}));
        for (Index done = length; done < target.width; done *= 2) {
            const Index more = std::min(done, target.width - done);
            copy(context, target.region({0, 0, more, 1}), target.region({done, 0, more, 1}));
        }
    }

    std::array<kernels::Buffer<std::byte, M>, 4> m_buffers;
};

/// Calls function(reference, test) with typed views.
template <Memory M, class Function>
void withPair(const PairCase& pair, const Arguments& arguments, Function function)
{
    pair.variant.visit([&]<class T>(std::type_identity<T>) {
        if constexpr (kernels::ImageSample<T>)
            function(arguments.second.view<const T, M>(pair.size, pair.variant.layout.channels),
                     arguments.first.view<const T, M>(pair.size, pair.variant.layout.channels));
    });
}

} // namespace deltascope::bench
