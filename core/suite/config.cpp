#include "core/suite/config.h"

#include "core/model/input.h"
#include <set>

namespace deltascope::core {

namespace fs = std::filesystem;

namespace {

using PathPart = fs::path::const_iterator;

bool partsMatch(PathPart glob, const PathPart& globEnd, PathPart name, const PathPart& nameEnd)
{
    for (; glob != globEnd; ++glob, ++name) {
        // An empty part stands for a trailing slash.
        const auto next = std::find_if(
            glob, globEnd, [](const fs::path& part) { return part != "**" && !part.empty(); });
        if (next != glob)
            return partsMatch(next, globEnd, name, nameEnd) ||
                   (name != nameEnd && partsMatch(glob, globEnd, std::next(name), nameEnd));
        if (name == nameEnd || !matchesGlob(*glob, *name))
            return false;
    }
    return name == nameEnd;
}

bool matchesPath(const std::string& glob, const fs::path& name)
{
    const bool anywhere = glob.find('/') == std::string::npos;
    const fs::path parts =
        anywhere ? fs::path("**") / glob : fs::path(glob).lexically_normal().relative_path();
    return partsMatch(parts.begin(), parts.end(), name.begin(), name.end());
}

bool applies(const Config::Rule& rule, std::span<const std::string> names)
{
    return rule.files.empty() || std::ranges::any_of(rule.files, [&](const std::string& glob) {
               return std::ranges::any_of(names,
                                          [&](auto& name) { return matchesPath(glob, name); });
           });
}

} // namespace

Setting withPath(Setting setting, const std::function<fs::path(const fs::path&)>& change)
{
    Options options;
    applySettings(options, {&setting, 1});
    if (optionNamed(setting.name)->valueName == "FILE")
        return {setting.name, change(setting.value)};
    if (options.channelRules.empty())
        return setting;
    ChannelRule& rule = options.channelRules.front();
    rule.value = withPath({rule.option, rule.value}, change).value;
    return settingsOf(options).front();
}

Config::Config(const fs::path& file) : Config(file, readFile(file)) {}

std::string Config::nameOf(const fs::path& reference, const std::string& otherwise) const
{
    return pathWithin(m_file.parent_path(), reference).value_or(otherwise);
}

void Config::indexRules()
{
    const auto isPlain = [](const std::string& glob) {
        return glob.find('/') != std::string::npos &&
               glob.find_first_of("*?[\\") == std::string::npos &&
               fs::path(glob).lexically_normal().has_filename();
    };
    for (std::size_t number = 0; number < m_rules.size(); ++number) {
        const std::vector<std::string>& globs = m_rules[number].files;
        if (globs.empty() || !std::ranges::all_of(globs, isPlain)) {
            m_otherRules.push_back(number);
            continue;
        }
        for (const std::string& glob : globs)
            m_rulesByPath.emplace(fs::path(glob).lexically_normal().relative_path(), number);
    }
}

Options Config::optionsFor(std::span<const std::string> names, std::optional<PairKind> kind) const
{
    std::set<std::size_t> numbers;
    for (const std::size_t number : m_otherRules) {
        if (applies(m_rules[number], names))
            numbers.insert(number);
    }
    for (const std::string& name : names) {
        for (auto [entry, end] = m_rulesByPath.equal_range(name); entry != end; ++entry)
            numbers.insert(entry->second);
    }
    std::vector<Setting> settings;
    for (const std::size_t number : numbers) {
        const Rule& rule = m_rules[number];
        std::erase_if(settings, [&](const Setting& earlier) {
            return !rule.inherit || std::ranges::count(rule.cleared, earlier.name) > 0;
        });
        settings.insert(settings.end(), rule.settings.begin(), rule.settings.end());
    }
    const auto unfit = [&](const std::string& name) {
        return kind && !optionNamed(name)->fits(*kind);
    };
    std::erase_if(settings, [&](const Setting& setting) { return unfit(setting.name); });
    Options options;
    applySettings(options, settings);
    std::erase_if(options.channelRules,
                  [&](const ChannelRule& rule) { return unfit(rule.option); });
    return options;
}

std::optional<fs::path> findConfig(const fs::path& folder)
{
    std::error_code absent;
    const fs::path start = absolute(folder / ".").lexically_normal().parent_path();
    for (fs::path place = start;; place = place.parent_path()) {
        // A broken link counts, so that it is an error rather than no rules.
        if (const fs::path file = place / configName; exists(symlink_status(file, absent)))
            return folder.is_absolute() ? file : file.lexically_proximate(fs::current_path());
        if (exists(place / ".git", absent) || !place.has_relative_path())
            return std::nullopt;
    }
}

} // namespace deltascope::core
