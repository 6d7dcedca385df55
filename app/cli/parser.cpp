#include "app/cli/command.h"
#include "app/cli/terminal.h"

#include <CLI/CLI.hpp>

namespace deltascope::cli {

namespace {

void addArgument(CLI::App& parser, const Argument& argument)
{

    const bool positional = !argument.name.starts_with('-');
    const auto takeAll = [&argument](const CLI::results_t& values) {
        std::ranges::for_each(values, argument.take);
        return true;
    };
    CLI::Option* option = parser.add_option(
        argument.name, takeAll,
        argument.help + (argument.count == Count::Repeatable ? " (repeatable)" : ""));
    // A value that is given again replaces the first, so that a suggestion can be appended.
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)->group(argument.group);
    option->type_name(argument.valueName);
    if (argument.count == Count::OneOrMore || argument.count == Count::AnyNumber)
        option->expected(-1)->allow_extra_args();
    else if (!positional && argument.valueName.empty())
        option->expected(0)->disable_flag_override();
    option->required(argument.count == Count::Required || argument.count == Count::OneOrMore);
}

void addCommand(CLI::App& parser, const Command& command)
{
    parser.footer(command.examples);
    for (const Argument& argument : command.arguments)
        addArgument(parser, argument);
}

/// Returns the exit code if the call is already answered, with help or with an error.
std::optional<int> parse(CLI::App& parser, int argc, const char* const* argv)
try {
    parser.get_formatter()->column_width(32);
    parser.parse(argc, argv);
    return std::nullopt;
} catch (const CLI::Success& request) {
    std::ostringstream text;
    parser.exit(request, text);
    print(text.str());
    return 0;
} catch (const CLI::ParseError& error) {
    printError(error.what() + std::string(". Add --help to see what the command takes."));
    return exitError;
}

} // namespace

int parseAndRun(const Command& command, int argc, const char* const* argv)
{
    // Not as a subcommand of CLI11, which would take "--" for the end of that subcommand.
    CLI::App parser(command.help, "deltascope " + command.name);
    addCommand(parser, command);
    const std::optional<int> code = parse(parser, argc - 1, argv + 1);
    return code ? *code : command.run();
}

int describeProgram(std::span<const Command> commands, int argc, const char* const* argv)
{
    CLI::App parser("Finds, measures and explains the differences between images.", "deltascope");
    parser.set_version_flag("--version", "deltascope " + std::string(core::version()));
    parser.require_subcommand(1);
    for (const Command& command : commands)
        addCommand(*parser.add_subcommand(command.name, command.help), command);
    parser.footer("With no subcommand, `deltascope [PATH...]` opens the window.\n"
                  "Exit codes: 0 all passed, 1 something differs, 2 something went wrong.");
    return parse(parser, argc, argv).value_or(exitError);
}

} // namespace deltascope::cli
