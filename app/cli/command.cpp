#include "app/cli/command.h"

#include "core/base/error.h"
#include "core/base/numbers.h"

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
        if (spec.affectsReading)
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
    for (const std::filesystem::path& input : inputs) {
        std::error_code absent;
        if (std::filesystem::equivalent(output, input, absent))
            throw core::Error(output.string(), "this output is also an input",
                              "Write to another file");
    }
}

} // namespace deltascope::cli
