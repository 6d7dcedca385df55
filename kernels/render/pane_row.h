#pragma once

#include "kernels/render/pane.h"

#include <vector>

/// On the CPU a pane is drawn row by row: first its samples are brought into lanes of float and
/// int, whatever their type, and then those are shaded as vectors.
namespace deltascope::kernels::render {

/// Arrays over a pane's columns are padded by this, the most lanes that any target has.
inline constexpr Index rowPadding = 64;

/// The taps of every column in one picture, as offsets into the span of samples that they touch.
struct ColumnTaps {
    Index spanStart = 0;
    Index spanSamples = 0;
    std::vector<std::int32_t> first;
    std::vector<std::int32_t> second;
    std::vector<float> weight;

    template <class T>
    ColumnTaps(const Pane<T, Memory::Host>& pane, HostView<const T> picture, Index width)
        : first(width + rowPadding), second(first.size()), weight(first.size())
    {
        if (picture.empty())
            return;
        spanStart = pane.columns.taps(0, pane.pictureLevel, picture.width).first * picture.channels;
        for (Index x = 0; x < width; ++x) {
            const Taps taps = pane.columns.taps(x, pane.pictureLevel, picture.width);
            first[x] = static_cast<std::int32_t>(taps.first * picture.channels - spanStart);
            second[x] = static_cast<std::int32_t>(taps.second * picture.channels - spanStart);
            weight[x] = taps.weight;
        }
        spanSamples = second[width - 1] + picture.channels;
    }
};

struct PaneRow {
    const std::array<ColumnTaps, 2>& taps;
    Index frameLeft = 0;
    Index y = 0;
    std::array<std::vector<float>, 2> spans; ///< Already mixed between the two source rows.
    std::vector<float> marks;
    std::vector<std::int32_t> covers;
    std::vector<std::int32_t> colours;

    PaneRow(const std::array<ColumnTaps, 2>& columnTaps, Index left)
        : taps(columnTaps), frameLeft(left),
          spans{std::vector<float>(taps[0].spanSamples), std::vector<float>(taps[1].spanSamples)},
          marks(taps[0].first.size()), covers(marks.size()), colours(marks.size())
    {
    }

    template <class T>
    void load(const Pane<T, Memory::Host>& pane, Index row, Index width)
    {
        y = row;
        for (std::size_t i = 0; i < spans.size(); ++i) {
            if (!pane.pictures[i].empty())
                loadSpan(pane, i);
        }
        for (Index x = 0; x < width; ++x)
            covers[x] = pane.cover(x, y);
        if (pane.style.shading == Shading::Picture || pane.style.shading == Shading::Blend)
            return;
        if (!pane.errors.test.empty() && hasNoError(pane, width)) {
            std::ranges::fill(marks, 0.0F);
            return;
        }
        for (Index x = 0; x < width; ++x)
            marks[x] = pane.mark(x, y);
    }

private:
    template <class T>
    void loadSpan(const Pane<T, Memory::Host>& pane, std::size_t picture)
    {
        const HostView<const T> image = pane.pictures[picture];
        const Taps down = pane.rows.taps(y, pane.pictureLevel, image.height);
        const T* upper = image.row(down.first) + taps[picture].spanStart;
        const T* lower = image.row(down.second) + taps[picture].spanStart;
        float* __restrict span = spans[picture].data();
        for (Index i = 0, count = taps[picture].spanSamples; i < count; ++i)
            span[i] = static_cast<float>(upper[i]) * (1 - down.weight) +
                      static_cast<float>(lower[i]) * down.weight;
    }

    template <class T>
    [[nodiscard]] bool hasNoError(const Pane<T, Memory::Host>& pane, Index width) const
    {
        const auto& [reference, test] = pane.errors;
        const Index row = pane.rows.cell(y, pane.errorLevel);
        const Index begin = std::max<Index>(pane.columns.cell(0, pane.errorLevel), 0);
        const Index end = std::min(pane.columns.cell(width - 1, pane.errorLevel) + 1, test.width);
        return begin >= end || !contains(test.size(), begin, row) ||
               sameBytes(reference.pixel(begin, row), test.pixel(begin, row),
                         (end - begin) * test.channels);
    }
};

} // namespace deltascope::kernels::render
