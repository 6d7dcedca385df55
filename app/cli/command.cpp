#include "app/cli/command.h"

#include "app/cli/terminal.h"
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/suite/output_guard.h"

#include <charconv>
#include <cmath>

#include <fmt/core.h>

namespace deltascope::cli {

int wholeNumber(std::string_view option, std::string_view text, int low, int high)
{
    const auto number = core::parseInteger(text);
    if (!number || *number < low || *number > high)
        core::rejectValue(option, text, fmt::format("a whole number from {} to {}", low, high));
    return static_cast<int>(*number);
}

Argument backendArgument(core::Backend& target)
{
    return {"--backend", "auto|cpu|cuda", "Where to compute; auto takes the faster for the job",
            [&target](const std::string& text) { target = core::parseBackend(text); }};
}

Argument jsonArgument(std::filesystem::path& target)
{
    return {"--json", "FILE", "Write the result as JSON; - is standard output",
            intoPath("--json", target)};
}

void addReadingArguments(std::vector<Argument>& arguments, core::Options& target)
{
    for (const core::OptionSpec& spec : core::optionSpecs()) {
        if (spec.affectsReading && spec.appliesTo == core::AppliesTo::Traces)
            arguments.push_back(
                {"--" + std::string(spec.name), std::string(spec.valueName), std::string(spec.help),
                 [&spec, &target](const std::string& text) { spec.apply(target, text); },
                 Count::Optional, "Reading traces"});
    }
}

std::function<void(const std::string&)> intoPath(std::string option, std::filesystem::path& target)
{
    return [option = std::move(option), &target](const std::string& text) {
        if (text.empty())
            throw core::Error(option, "the path is empty", "Name a file");
        target = text;
    };
}

void protectInputs(const std::filesystem::path& output,
                   std::span<const std::filesystem::path> inputs)
{
    core::OutputGuard guard;
    for (const std::filesystem::path& input : inputs)
        guard.add(input);
    if (!isStandardOutput(output))
        guard.check(output);
}

namespace {

core::Index parseSize(const std::string& text)
{
    double number = 0;
    std::string unit = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
    std::erase(unit, ' ');
    std::ranges::transform(unit, unit.begin(), [](unsigned char c) { return std::toupper(c); });
    for (int power = 0; const std::string prefix : {"", "K", "M", "G", "T"}) {
        const double bytes = std::ldexp(number, 10 * power++);
        if ((unit == prefix || unit == prefix + "B" || unit == prefix + "IB") && bytes >= 1 &&
            bytes < 0x1p60)
            return static_cast<core::Index>(bytes);
    }
    core::rejectValue("--max-memory", text, "a size such as 500M or 4G");
}

} // namespace

void addSuiteArguments(Command& command, core::Search& search, core::RunSettings& settings)
{
    const std::initializer_list<Argument> arguments{
        backendArgument(settings.backend),
        {"--config", "FILE", "Take rules from this file, not the nearest deltascope.toml",
         intoPath("--config", search.config)},
        {"--no-config", "", "Look for no deltascope.toml",
         [&search](const std::string&) { search.ignoreConfigs = true; }},
        {"--since", "REVISION",
         "Compare one file or folder with its own state in this Git revision",
         [&search](const std::string& text) {
             if (text.empty())
                 core::rejectValue("--since", text, "a branch, a tag or a commit");
             search.since = text;
         }},
        {"--all-files", "", "Compare logs and all other files too, by their bytes",
         [&search](const std::string&) { search.allFiles = true; }},
        {"-j,--jobs", "N", "Use this many cores; all by default",
         [&settings](const std::string& text) {
             settings.jobs = wholeNumber("--jobs", text, 1, 4096);
         }},
        {"--max-memory", "SIZE", "Compare only as many pairs at once as fit, such as 4G",
         [&settings](const std::string& text) { settings.maxMemory = parseSize(text); }}};
    command.arguments.insert(command.arguments.end(), arguments);

    for (const core::OptionSpec& spec : core::optionSpecs()) {
        const auto take = [&spec, &search](const std::string& text) {
            core::Options checked;
            spec.apply(checked, text);
            search.overrides.push_back({std::string(spec.name), text});
        };
        command.arguments.push_back(
            {"--" + std::string(spec.name), std::string(spec.valueName), std::string(spec.help),
             take, spec.repeatable ? Count::Repeatable : Count::Optional, "Tolerances"});
    }
}

} // namespace deltascope::cli
