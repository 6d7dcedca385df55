#include "core/image/compare/channel_pairing.h"

#include "core/base/machine.h"

#include <cstring>

namespace deltascope::core {

namespace {

using Names = std::vector<std::string>;
using Pages = std::span<const Page* const>;

/// Where a page has a channel.
struct ChannelPlace {
    const ChannelGroup* group = nullptr; ///< Null for the opaque alpha of a page without one.
    int index = 0;
    SampleType type = SampleType::UInt8;
};

std::optional<ChannelPlace> findExactly(const Page& page, std::string_view name)
{
    for (const ChannelGroup& group : page.groups) {
        if (const auto found = std::ranges::find(group.names, name); found != group.names.end())
            return ChannelPlace{&group, static_cast<int>(found - group.names.begin()), group.type};
    }
    return std::nullopt;
}

bool isRgbName(std::string_view name)
{
    return name == "R" || name == "G" || name == "B";
}

bool isRgb(const Page* page)
{
    return findExactly(*page, "R") && findExactly(*page, "G") && findExactly(*page, "B");
}

/// Y is not grey in CMYK, in XYZ, or beside colour.
bool isGrey(const Page* page)
{
    const auto has = [&](const char* name) { return findExactly(*page, name).has_value(); };
    return has("Y") && std::ranges::none_of(std::array{"R", "G", "B", "C", "X", "RY"}, has);
}

std::optional<ChannelPlace> find(const Page& page, std::string_view name)
{
    if (const std::optional<ChannelPlace> source = findExactly(page, name))
        return source;
    if (isRgbName(name) && isGrey(&page))
        return findExactly(page, "Y");
    if (name == "A")
        return ChannelPlace{nullptr, 0, page.groups.front().type};
    return std::nullopt;
}

/// Y, YA, RGB or RGBA; nothing if no page has grey or colour.
Names colourNames(Pages pages)
{
    const bool rgb = std::ranges::any_of(pages, isRgb);
    if (!rgb && !std::ranges::all_of(pages, isGrey))
        return {};
    const bool alpha = std::ranges::any_of(
        pages, [](const Page* page) { return findExactly(*page, "A").has_value(); });
    return usualChannelNames((rgb ? 3 : 1) + (alpha ? 1 : 0));
}

/// Every channel of any page, the colour ones first.
Names allNames(Pages pages, Names names)
{
    const bool broadcast = names.size() >= 3;
    for (const Page* page : pages) {
        for (const ChannelGroup& group : page->groups) {
            for (const std::string& name : group.names) {
                if (!(broadcast && name == "Y" && isGrey(page)) &&
                    std::ranges::find(names, name) == names.end())
                    names.push_back(name);
            }
        }
    }
    return names;
}

SampleType commonType(SampleType a, SampleType b)
{
    using enum SampleType;
    const auto bothIn = [&](std::initializer_list<SampleType> types) {
        return std::ranges::count(types, a) > 0 && std::ranges::count(types, b) > 0;
    };
    if (a == b)
        return a;
    if (bothIn({UInt8, UInt16}))
        return UInt16;
    return bothIn({UInt8, UInt16, Half, Float}) ? Float : Double;
}

/// One channel in every page.
struct Channel {
    std::string name;
    bool colour = false;
    std::vector<ChannelPlace> sources;

    [[nodiscard]] SampleType type() const
    {
        SampleType common = sources.front().type;
        for (const ChannelPlace& source : sources)
            common = commonType(common, source.type);
        return common == SampleType::Half ? SampleType::Float : common;
    }

    /// Channels share a group only if their errors are in the same units.
    [[nodiscard]] bool fitsWith(const Channel& other) const
    {
        const auto sameScale = [](const ChannelPlace& a, const ChannelPlace& b) {
            return fullScale(a.type) == fullScale(b.type);
        };
        return colour == other.colour && layerPrefix(name) == layerPrefix(other.name) &&
               type() == other.type() && std::ranges::equal(sources, other.sources, sameScale);
    }
};

/// Whether the sources are a group's first channels in order, and need no scaling.
bool areInPlace(std::span<const ChannelPlace> sources, SampleType type)
{
    const ChannelGroup* group = sources.front().group;
    for (int c = 0; c < std::ssize(sources); ++c) {
        if (!group || sources[c].group != group || sources[c].index != c)
            return false;
    }
    return group->type == type || (group->type == SampleType::Half && type == SampleType::Float);
}

/// The usual conversion, since encoders drop an opaque alpha: worth a loop of its own.
template <class T>
void addOpaqueAlpha(const T* rgb, T* rgba, Index pixels, T white)
{
    for (Index x = 0; x < pixels; ++x) {
        std::memcpy(rgba + 4 * x, rgb + 3 * x, 3 * sizeof(T));
        rgba[4 * x + 3] = white;
    }
}

template <class T>
void convertRow(const ChannelPlace& source, Index y, T* to, int stride, Index pixels, double white)
{
    if (!source.group) {
        for (Index x = 0; x < pixels; ++x)
            to[x * stride] = static_cast<T>(white);
        return;
    }
    const double storedWhite = fullScale(source.type);
    std::visit(
        [&](auto view) {
            const auto* from = view.row(y) + source.index;
            for (Index x = 0; x < pixels; ++x, from += view.channels)
                to[x * stride] =
                    static_cast<T>(storedWhite == white ? *from : *from * white / storedWhite);
        },
        source.group->pixels.view());
}

template <class T>
Pixels convert(std::span<const ChannelPlace> sources, Size size, SampleType type)
{
    const ChannelGroup* first = sources.front().group;
    if (areInPlace(sources, type) && first->names.size() == sources.size())
        return first->pixels;
    const bool onlyAlphaIsNew = sources.size() == 4 && !sources[3].group &&
                                areInPlace(sources.first(3), type) && first->names.size() == 3;

    kernels::HostBuffer<T> buffer(size, static_cast<int>(sources.size()));
    const auto target = buffer.view();
    const double white = fullScale(type);
    parallelRows(size, [&](Index y) {
        if (onlyAlphaIsNew) {
            addOpaqueAlpha<T>(std::get<kernels::HostView<const T>>(first->pixels.view()).row(y),
                              target.row(y), size.width, static_cast<T>(white));
            return;
        }
        for (int c = 0; c < target.channels; ++c)
            convertRow(sources[c], y, target.row(y) + c, target.channels, size.width, white);
    });
    return Pixels(std::move(buffer));
}

PairedChannels makeGroup(Pages pages, std::span<const Channel> channels)
{
    PairedChannels group;
    group.type = channels.front().type();
    for (const Channel& channel : channels)
        group.names.push_back(channel.name);
    group.colour = channels.front().colour &&
                   group.names == usualChannelNames(static_cast<int>(channels.size()));
    for (std::size_t side = 0; side < pages.size(); ++side) {
        std::vector<ChannelPlace> sources;
        for (const Channel& channel : channels)
            sources.push_back(channel.sources[side]);
        group.storedTypes.push_back(sources.front().type);
        group.pixels.push_back(withHeldType(group.type, [&]<class T>(T) {
            return convert<T>(sources, pages[side]->size, group.type);
        }));
    }
    return group;
}

} // namespace

Pairing pairChannels(Pages pages)
{
    Pairing pairing;
    pairing.lacking.resize(pages.size());
    const Names colours = colourNames(pages);
    std::vector<Channel> shared;
    for (const std::string& name : allNames(pages, colours)) {
        Channel channel{name, std::ranges::count(colours, name) > 0, {}};
        for (std::size_t side = 0; side < pages.size(); ++side) {
            if (const std::optional<ChannelPlace> source = find(*pages[side], name))
                channel.sources.push_back(*source);
            else
                pairing.lacking[side].push_back(name);
        }
        if (channel.sources.size() == pages.size())
            shared.push_back(std::move(channel));
    }

    for (std::span<const Channel> rest = shared; !rest.empty();) {
        std::size_t count = 1;
        while (count < rest.size() && count < kernels::maxChannels && rest[0].fitsWith(rest[count]))
            ++count;
        pairing.groups.push_back(makeGroup(pages, rest.first(count)));
        rest = rest.subspan(count);
    }
    return pairing;
}

} // namespace deltascope::core
