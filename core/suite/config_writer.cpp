#include "core/base/error.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/model/input.h"
#include "core/suite/config.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <sstream>

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;
using Texts = std::vector<std::string>;

/// The glob that matches this name and no other.
std::string globFor(const std::string& name)
{
    std::string glob = "/";
    for (const char letter : name) {
        if (std::string_view("*?[\\").find(letter) != std::string_view::npos)
            glob += '\\';
        glob += letter;
    }
    return glob;
}

std::string inQuotes(const std::string& text)
{
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return stream.str();
}

std::string literalOf(const OptionSpec& spec, const std::string& value)
{
    if (spec.valueName.empty())
        return "true";
    const bool numeric =
        std::string_view("XNT").find(spec.valueName.front()) != std::string::npos &&
        !spec.valueName.starts_with("NAME") && spec.valueName != "TYPE";
    return numeric && value.find_first_not_of("0123456789.e+-") == std::string::npos
               ? value
               : inQuotes(value);
}

std::string bodyOf(const fs::path& folder, Texts globs, const Options& options,
                   std::string_view newline)
{
    const auto relative = [&](const fs::path& path) {
        return absolute(path).lexically_normal().lexically_proximate(folder);
    };
    std::ranges::transform(globs, globs.begin(), inQuotes);
    std::string body = fmt::format("files = {1}{0}inherit = false{0}", newline,
                                   globs.size() == 1 ? globs[0] : '[' + joined(globs) + ']');
    for (const OptionSpec& spec : optionSpecs()) {
        Texts values = spec.values(options);
        for (std::string& value : values)
            value = literalOf(spec, withPath({std::string(spec.name), value}, relative).value);
        if (!values.empty())
            body += fmt::format("{} = {}{}", spec.name,
                                spec.repeatable ? '[' + joined(values) + ']' : values[0], newline);
    }
    return body;
}

/// The text with `body` in place of the rule's keys, or nothing if a comment would go with them.
std::optional<std::string> rewritten(std::string_view text, const Config::Rule& rule,
                                     std::string body)
{
    std::string result;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view line =
            text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
        text.remove_prefix(line.size());
        if (std::ranges::count(rule.lines, number) == 0)
            result += line;
        else if (line.find_first_of("#{") != std::string_view::npos)
            return std::nullopt;
        else
            result += std::exchange(body, "");
    }
    return result;
}

std::string withRule(const fs::path& file, const std::string& text,
                     std::span<const std::string> names, const Options& options)
{
    const std::string newline = text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
    Texts globs(names.size());
    std::ranges::transform(names, globs.begin(), globFor);
    const std::string body =
        bodyOf(absolute(file).lexically_normal().parent_path(), globs, options, newline);
    std::string appended =
        text + (text.ends_with('\n') ? "" : newline) + newline + "[[rule]]" + newline + body;
    const auto outcome = [&](const std::string& candidate) {
        const Config config(file, candidate);
        std::vector<Options> each;
        for (const std::string& name : names)
            each.push_back(config.optionsFor({&name, 1}, std::nullopt));
        return each;
    };
    const Config before(file, text);
    for (const Config::Rule& rule : before.rules()) {
        if (rule.inherit || rule.files != globs)
            continue;
        // A later rule may overrule this one, and then only a new last rule will do.
        if (auto edited = rewritten(text, rule, body);
            edited && outcome(*edited) == outcome(appended))
            return *edited;
    }
    return appended;
}

/// The rule for the files below `below`, which is a glob. `place` gives a mask's new path.
std::string movedRule(const Config::Rule& rule, const std::string& below,
                      const std::function<fs::path(const fs::path&)>& place)
{
    Texts globs = rule.files.empty() ? Texts{"*"} : rule.files;
    for (std::string& glob : globs) {
        const bool anywhere = glob.find('/') == std::string::npos;
        glob = inQuotes(
            anywhere ? fmt::format("{}/**/{}", below, glob)
                     : fmt::format("{}/{}", below,
                                   fs::path(glob).lexically_normal().relative_path().string()));
    }
    const std::string head = "\n[[rule]]\nfiles = [" + joined(globs) + "]\n";
    std::string text = head + (rule.inherit ? "" : "inherit = false\n");
    for (const OptionSpec& spec : optionSpecs()) {
        Texts values;
        for (const Setting& setting : rule.settings) {
            if (setting.name == spec.name)
                values.push_back(literalOf(spec, withPath(setting, place).value));
        }
        if (!values.empty())
            text += fmt::format("{} = {}\n", spec.name,
                                spec.repeatable ? '[' + joined(values) + ']' : values[0]);
        else if (std::ranges::count(rule.cleared, spec.name) > 0)
            text += fmt::format("{} = {}\n", spec.name, spec.repeatable ? "[]" : "false");
    }
    return text;
}

} // namespace

Options saveRule(const fs::path& config, const std::string& name, Options options,
                 std::string_view maskPng)
{
    return saveRule(config, {&name, 1}, std::move(options), maskPng);
}

Options saveRule(const fs::path& config, std::span<const std::string> names, Options options,
                 std::string_view maskPng)
{
    const std::string& name = names.front();
    const fs::path folder = absolute(config).parent_path();
    const FolderLock lock(folder);
    if (!maskPng.empty()) {
        // Named by its content, so that no other rule's mask is replaced.
        options.mask =
            folder / maskFolderName /
            fmt::format("{}-{:.8}.png", fs::path(name).stem().string(), hashOf(asBytes(maskPng)));
    }
    const std::string before = exists(config) ? readFile(config) : "format = 1\n";
    const std::string after = withRule(config, before, names, options);
    Options saved = Config(config, after).optionsFor({&name, 1}, std::nullopt);
    if (!maskPng.empty())
        writeFile(options.mask, maskPng, Flush::ToDisk);
    writeFile(config, after, Flush::ToDisk);
    return saved;
}

void copyRules(const fs::path& from, const fs::path& to)
{
    const fs::path source = absolute(from).lexically_normal().parent_path();
    const fs::path folder = absolute(to).lexically_normal().parent_path();
    const auto place = [&](const fs::path& file) {
        if (!pathWithin(source, file))
            return absolute(file).lexically_normal().lexically_proximate(folder);
        const std::string content = readFile(file);
        fs::path name = fs::path(maskFolderName) / fmt::format("{}-{:.8}{}", file.stem().string(),
                                                               hashOf(asBytes(content)),
                                                               file.extension().string());
        writeFile(folder / name, content, Flush::ToDisk);
        return name;
    };
    const std::string below = globFor(source.lexically_relative(folder));
    std::string text = exists(to) ? readFile(to) : "format = 1\n";
    // The nearer config has hidden the other one's rules.
    if (exists(to))
        text += '\n' + movedRule({{}, false, {}, {}, {}}, below, place);
    for (const Config config(from); const Config::Rule& rule : config.rules())
        text += movedRule(rule, below, place);
    std::ignore = Config(to, text);
    writeFile(to, text, Flush::ToDisk);
}

} // namespace deltascope::core
