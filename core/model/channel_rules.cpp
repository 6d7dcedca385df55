#include "core/model/verdict.h"

#include "core/base/file.h"
#include "core/base/text.h"

namespace deltascope::core {

bool matches(const ChannelRule& rule, const std::string& name)
{
    return rule.channel == name || matchesGlob(rule.channel, name, LetterCase::Ignored);
}

Options optionsOfChannel(const Options& options, const std::string& name)
{
    Options own = options;
    own.channelRules.clear();
    for (const ChannelRule& rule : options.channelRules) {
        if (matches(rule, name))
            optionNamed(rule.option)->apply(own, rule.value);
    }
    return own;
}

std::vector<Options> groupsOfChannels(const Options& options,
                                      std::span<const ChannelResult> channels)
{
    std::vector<Options> groups;
    for (const ChannelResult& channel : channels) {
        Options own = optionsOfChannel(options, channel.name);
        auto group = std::ranges::find_if(groups, [&](const Options& other) {
            own.channels = other.channels;
            return own == other;
        });
        if (group == groups.end()) {
            own.channels.clear();
            group = groups.insert(group, own);
        }
        addOnce(group->channels, channel.name);
    }
    return groups;
}

} // namespace deltascope::core
