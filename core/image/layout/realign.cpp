#include "core/image/layout/realign.h"

namespace deltascope::core::layout {

namespace {

template <class T>
Pixels realigned(kernels::HostView<const T> reference, kernels::HostView<const T> test,
                 std::span<const Change> changes)
{
    kernels::CpuContext context;
    kernels::HostBuffer<T> buffer(reference.size(), reference.channels);
    const kernels::HostView<T> target = buffer.view();
    copy(context, reference, target);
    for (const Change& change : changes) {
        if (change.kind == Change::Kind::Moved || change.kind == Change::Kind::Changed)
            copy(context, test.region(change.test), target.region(change.reference));
        if (change.kind != Change::Kind::Removed || change.pushed || change.blank)
            continue;
        // The test's colour where the content would begin stands in for the background.
        const T* background = test.pixel(std::min(change.test.x, test.width - 1),
                                         std::min(change.test.y, test.height - 1));
        for (Index y = change.reference.y; y < bottomOf(change.reference); ++y) {
            for (Index x = change.reference.x; x < rightOf(change.reference); ++x)
                std::copy_n(background, test.channels, target.pixel(x, y));
        }
    }
    return Pixels(std::move(buffer));
}

} // namespace

AlignedPair withMovesUndone(AlignedPair pair, std::span<const Change> changes)
{
    for (std::size_t index = 0; AlignedPage & page : pair.pages) {
        const std::span own = changesOn(index++, changes);
        if (!hasMoves(own))
            continue;
        page.testSize = page.referenceSize;
        for (Layer& layer : page.layers) {
            layer.test = std::visit(
                [&]<class Typed>(Typed reference) {
                    return realigned(reference, std::get<Typed>(layer.test.view()), own);
                },
                layer.reference.view());
        }
    }
    return pair;
}

std::array<double, 2> meanShiftOver(Rect area, std::span<const Change> changes)
{
    // Each row follows the widest move that crosses it, so a sidebar that stays holds nothing back.
    constexpr Index rows = 32;
    std::array<double, 2> mean{};
    const std::vector<Change> joined = withMovesJoined(changes);
    for (Index i = 0; i < rows; ++i) {
        const Rect row{area.x, area.y + area.height * i / rows, area.width, 1};
        Index widest = 0;
        Point shift;
        for (const Change& change : joined) {
            const Index width = intersection(row, change.reference).width;
            if (change.kind == Change::Kind::Moved && width > widest) {
                widest = width;
                shift = change.shift();
            }
        }
        mean = {mean[0] + static_cast<double>(shift.x) / rows,
                mean[1] + static_cast<double>(shift.y) / rows};
    }
    return mean;
}

} // namespace deltascope::core::layout
