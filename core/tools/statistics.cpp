#include "core/tools/statistics.h"

#include "core/compare/resident.h"
#include "deltascope/kernels/extremes.h"

namespace deltascope::core {

namespace {

template <class T, Memory M>
void addGroup(kernels::Context<M>& context, kernels::View<const T, M> view,
              const ChannelGroup& group, std::optional<std::size_t> page,
              std::vector<ChannelStatistics>& channels)
{
    const auto extremes = kernels::minMaxIndex<T, M>(context, view);
    const auto pointOf = [&](Index index) { return Point{index % view.width, index / view.width}; };
    for (int c = 0; c < view.channels; ++c) {
        channels.push_back({group.names[c], page, view.size().area(),
                            static_cast<double>(extremes[c].min), pointOf(extremes[c].minIndex),
                            static_cast<double>(extremes[c].max), pointOf(extremes[c].maxIndex)});
    }
}

} // namespace

std::vector<ChannelStatistics> statisticsOf(const Image& image, Backend backend)
{
    return runOn(backend == Backend::Cuda, [&]<Memory M>(kernels::Context<M>& context) {
        std::vector<ChannelStatistics> channels;
        for (std::size_t index = 0; index < image.pages.size(); ++index) {
            const auto page = image.pages.size() > 1 ? std::optional(index) : std::nullopt;
            for (const ChannelGroup& group : image.pages[index].groups) {
                const Resident<M> resident(context, group.pixels);
                std::visit([&](auto view) { addGroup(context, view, group, page, channels); },
                           resident.view());
            }
        }
        return channels;
    });
}

} // namespace deltascope::core
