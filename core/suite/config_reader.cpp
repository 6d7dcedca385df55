#include "core/base/error.h"
#include "core/base/text.h"
#include "core/suite/config.h"

#include <fmt/core.h>
#include <toml++/toml.h>

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;
using Texts = std::vector<std::string>;

constexpr std::string_view configFormat = "1";

class ConfigReader {
public:
    explicit ConfigReader(fs::path file) : m_file(std::move(file)) {}

    [[nodiscard]] std::vector<Config::Rule> rulesOf(std::string_view text) const
    {
        toml::table document;
        try {
            document = toml::parse(text);
        } catch (const toml::parse_error& error) {
            refuse(error.source(), error.description(), "Write it as TOML, in UTF-8");
        }
        if (const toml::node* format = document.get("format");
            format && textOf(*format) != configFormat)
            refuse(format->source(), "this release reads only format 1", "Use a newer Deltascope");

        std::vector<Config::Rule> rules(1);
        for (const auto& [key, node] : document) {
            if (key == "defaults" && node.is_table()) {
                for (const auto& [name, value] : *node.as_table())
                    addOption(name, value, {}, rules.front());
            } else if (key == "rule" && node.is_array_of_tables()) {
                for (const toml::node& table : *node.as_array())
                    rules.push_back(ruleOf(*table.as_table()));
            } else if (key != "format") {
                refuse(key.source(), fmt::format("unknown key '{}'", key.str()),
                       "The top level holds only format, [defaults] and [[rule]]");
            }
        }
        return rules;
    }

private:
    [[noreturn]] void refuse(const toml::source_region& where, std::string_view cause,
                             std::string_view remedy) const
    {
        throw Error(fmt::format("{}, line {}", m_file.string(), where.begin.line), cause, remedy);
    }

    [[nodiscard]] bool flagOf(const toml::key& key, const toml::node& node) const
    {
        if (!node.is_boolean())
            refuse(node.source(), fmt::format("'{}' is a switch", key.str()), "Give true or false");
        return node.as_boolean()->get();
    }

    [[nodiscard]] std::string textOf(const toml::node& node) const
    {
        if (const auto* text = node.as_string())
            return text->get();
        if (const auto* whole = node.as_integer())
            return std::to_string(whole->get());
        if (const auto* number = node.as_floating_point())
            return fmt::format("{}", number->get());
        refuse(node.source(), "this value is of the wrong kind", "Give one number or one string");
    }

    /// One value, or a list of them. A box may be a list of its four numbers.
    [[nodiscard]] Texts listOf(const toml::node& node, bool boxes = false) const
    {
        if (!node.is_array())
            return {textOf(node)};
        Texts texts;
        for (const toml::node& item : *node.as_array())
            texts.push_back(boxes && item.is_array() ? joined(listOf(item), ",") : textOf(item));
        const bool isOneBox = boxes && node.is_homogeneous(toml::node_type::integer);
        return isOneBox ? Texts{joined(texts, ",")} : texts;
    }

    [[nodiscard]] Texts globsOf(const toml::node& node) const
    {
        Texts globs = listOf(node);
        if (globs.empty() || std::ranges::count(globs, "") > 0)
            refuse(node.source(), "this selects nothing", "Give a name or a glob");
        return globs;
    }

    [[nodiscard]] const OptionSpec& specOf(const toml::key& key) const
    {
        if (const OptionSpec* spec = optionNamed(key.str()))
            return *spec;
        std::string dashed(key.str());
        std::ranges::replace(dashed, '_', '-');
        Texts names;
        for (const OptionSpec& spec : optionSpecs())
            names.emplace_back(spec.name);
        refuse(key.source(), fmt::format("unknown key '{}'", key.str()),
               optionNamed(dashed) ? "Write " + dashed
                                   : "A rule takes files, for-channel, for-signal and inherit, and "
                                     "any table takes " +
                                         joined(names));
    }

    void addOption(const toml::key& key, const toml::node& node, const Texts& channels,
                   Config::Rule& rule) const
    {
        const OptionSpec& spec = specOf(key);
        const std::string name(spec.name);
        const Texts values = spec.valueName.empty() ? Texts(flagOf(key, node) ? 1 : 0)
                             : spec.repeatable      ? listOf(node, spec.valueName == "X,Y,W,H")
                                                    : Texts{textOf(node)};
        if (values.empty() && !channels.empty())
            refuse(node.source(), "an option cannot be switched off for single channels",
                   "Switch it on for the others instead");
        if (values.empty())
            rule.cleared.push_back(name);
        for (const std::string& value : values) {
            if (channels.empty())
                addSetting({name, value}, node, rule);
            for (const std::string& channel : channels)
                addSetting({"per-channel", fmt::format("{}:{}={}", channel, name, value)}, node,
                           rule);
        }
    }

    void addSetting(const Setting& setting, const toml::node& node, Config::Rule& rule) const
    try {
        rule.settings.push_back(
            withPath(setting, [&](const fs::path& path) { return m_file.parent_path() / path; }));
    } catch (const Error& error) {
        refuse(node.source(), "this value cannot be used",
               std::string_view(error.what(), std::string_view(error.what()).size() - 1));
    }

    [[nodiscard]] Config::Rule ruleOf(const toml::table& table) const
    {
        Texts channels;
        for (const char* key : {"for-channel", "for-signal"}) {
            if (const toml::node* node = table.get(key))
                std::ranges::move(globsOf(*node), std::back_inserter(channels));
        }
        Config::Rule rule;
        for (const auto& [key, node] : table) {
            for (auto line = key.source().begin.line; line <= node.source().end.line; ++line)
                rule.lines.push_back(line);
            if (key == "files")
                rule.files = globsOf(node);
            else if (key == "inherit")
                rule.inherit = flagOf(key, node);
            else if (key != "for-channel" && key != "for-signal")
                addOption(key, node, channels, rule);
        }
        if (!rule.inherit && !channels.empty())
            refuse(table.source(), "inherit = false concerns a whole pair",
                   "Put it in a rule of its own, before this one");
        return rule;
    }

    fs::path m_file;
};

} // namespace

Config::Config(fs::path file, std::string_view text)
    : m_file(std::move(file)), m_rules(ConfigReader(m_file).rulesOf(text))
{
    indexRules();
}

} // namespace deltascope::core
