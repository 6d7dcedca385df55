#include "core/tools/composite.h"

#include "core/compare/channel_pairing.h"
#include "core/compare/resident.h"
#include "core/data/text.h"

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
        if (how.operation == Operation::Min)
            kernels::minEvery(context, next, total.view());
        else if (how.operation == Operation::Max)
            kernels::maxEvery(context, next, total.view());
        else
            kernels::divRound(context, total.view(), next, total.view(), how.scaling);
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

} // namespace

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
