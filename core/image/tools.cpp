#include "core/image/tools.h"

#include "core/base/text.h"
#include "core/image/compare/channel_pairing.h"
#include "core/image/compare/resident.h"
#include "deltascope/kernels/extremes.h"

#include <cmath>

#include <fmt/core.h>

namespace deltascope::core {

namespace {

using Operation = Compositing::Operation;

[[noreturn]] void throwUnfit(const Image& image, std::string_view cause)
{
    throw Error(image.name, cause, "Combine images with the same size, pages and channels");
}

Pairing pairPage(std::span<const Image> images, std::size_t index)
{
    const Image& first = images.front();
    std::vector<const Page*> pages;
    for (const Image& image : images) {
        if (image.pages.size() != first.pages.size() ||
            image.pages[index].name != first.pages[index].name)
            throwUnfit(image, "its pages are not those of " + first.name);
        pages.push_back(&image.pages[index]);
        if (pages.back()->size != pages.front()->size)
            throwUnfit(image, fmt::format("it is {}, and {} is {}", toText(pages.back()->size),
                                          first.name, toText(pages.front()->size)));
    }
    Pairing pairing = pairChannels(pages);
    for (std::size_t i = 0; i < images.size(); ++i) {
        if (!pairing.lacking[i].empty())
            throwUnfit(images[i], "it lacks " + joined(pairing.lacking[i]));
    }
    return pairing;
}

template <class T, Memory M>
Pixels combine(kernels::Context<M>& context, kernels::HostView<const T> first,
               const PairedChannels& group, const Compositing& how)
{
    kernels::Buffer<T, M> total(first.size(), first.channels);
    copy(context, first, total.view());
    for (const Pixels& pixels : std::span(group.pixels).subspan(1)) {
        const Resident<M> resident(context, pixels);
        const auto next = std::get<kernels::View<const T, M>>(resident.view());
        how.apply(context, next, total.view());
        context.synchronize();
    }

    kernels::HostBuffer<T> result(first.size(), first.channels);
    copy(context, total.view(), result.view());
    if (how.operation == Operation::Ratio && group.colour && first.channels % 2 == 0) {
        for (Index pixel = 1; pixel <= first.size().area(); ++pixel)
            result.view().data[pixel * first.channels - 1] = static_cast<T>(fullScale(group.type));
    }
    return Pixels(std::move(result));
}

/// A ratio of widened samples may not fit the stored type, so it keeps the wide one.
SampleType resultType(SampleType type, Operation operation)
{
    using enum SampleType;
    if (operation != Operation::Ratio)
        return type;
    if (type == Int8)
        return Int16;
    return type == UInt32 || type == Int32 ? Double : type;
}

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

ChannelStatistics extremesOf(const Pixels& pixels, kernels::ChannelSet channels)
{
    const auto each =
        statisticsOf({{}, {}, {pageOf(pixels, SampleType::Double)}, {}, {}}, Backend::Cpu);
    ChannelStatistics all{
        .name = {}, .page = {}, .min = INFINITY, .minAt = {}, .max = -INFINITY, .maxAt = {}};
    for (std::size_t c = 0; c < each.size(); ++c) {
        if (channels[c] && each[c].min < all.min)
            std::tie(all.min, all.minAt) = std::tie(each[c].min, each[c].minAt);
        if (channels[c] && each[c].max > all.max)
            std::tie(all.max, all.maxAt) = std::tie(each[c].max, each[c].maxAt);
    }
    return all;
}

Image composite(std::span<const Image> images, const Compositing& how)
{
    return runOn(how.backend == Backend::Cuda, [&]<Memory M>(kernels::Context<M>& context) {
        Image result;
        for (std::size_t index = 0; index < images.front().pages.size(); ++index) {
            const Page& first = images.front().pages[index];
            Page page{first.name, first.size, {}};
            for (PairedChannels& group : pairPage(images, index).groups) {
                group.type = resultType(group.type, how.operation);
                const auto work = [&](auto view) { return combine(context, view, group, how); };
                page.groups.push_back(
                    {group.names, group.type, std::visit(work, group.pixels.front().view())});
            }
            result.pages.push_back(std::move(page));
        }
        return result;
    });
}

} // namespace deltascope::core
