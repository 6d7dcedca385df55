#include "core/image/read/modules/exr_channels.h"

#include <ImfChannelList.h>

#include <strings.h>

#include <algorithm>
#include <array>

namespace deltascope::core {

namespace {

/// Z is a coordinate in a layer that has an X, and else a depth.
Index rankInLayer(const std::string& name, const Imf::ChannelList& channels)
{
    constexpr std::array usual{"R",  "Red",  "G",    "Green", "B",     "Blue",  "X",
                               "Y",  "real", "imag", "A",     "Alpha", "AR",    "RA",
                               "AG", "GA",   "AB",   "BA",    "Z",     "Depth", "Zback"};
    const auto rankOf = [&](const char* suffix) {
        const auto matches = [&](const char* known) { return strcasecmp(known, suffix) == 0; };
        return std::ranges::find_if(usual, matches) - usual.begin();
    };
    const std::string layer(layerPrefix(name));
    const Index rank = rankOf(name.c_str() + layer.size());
    const bool hasX = channels.findChannel(layer + "X") || channels.findChannel(layer + "x");
    return hasX && rank == rankOf("Z") ? rankOf("Y") : rank;
}

SampleType typeOf(const Imf::Channel& channel)
{
    if (channel.type == Imf::UINT)
        return SampleType::UInt32;
    return channel.type == Imf::HALF ? SampleType::Half : SampleType::Float;
}

} // namespace

std::vector<ChannelGroup> exrGroups(const Imf::ChannelList& channels)
{
    std::vector<std::tuple<std::string_view, Index, std::string>> sorted;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel)
        sorted.emplace_back(layerPrefix(channel.name()), rankInLayer(channel.name(), channels),
                            channel.name());
    std::ranges::sort(sorted);

    std::vector<ChannelGroup> groups;
    for (const auto& [layer, rank, name] : sorted) {
        const SampleType type = typeOf(channels[name]);
        if (groups.empty() || groups.back().type != type ||
            std::ssize(groups.back().names) == kernels::maxChannels ||
            layerPrefix(groups.back().names.front()) != layer)
            groups.push_back({{}, type, {}});
        groups.back().names.push_back(name);
    }
    return groups;
}

} // namespace deltascope::core
