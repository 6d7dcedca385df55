#pragma once

#include "core/model/backend.h"
#include "core/model/options.h"
#include "core/suite/runner.h"

#include <filesystem>
#include <functional>
#include <vector>

namespace deltascope::cli {

/// The exit code when something could not be done, or the call was wrong.
inline constexpr int exitError = 2;

/// How often an argument may be given.
enum class Count { Optional, Repeatable, Required, OneOrMore, AnyNumber };

struct Argument {

    std::string name;      ///< "--json", "-o,--output", or "FILE" for a positional one.
    std::string valueName; ///< Empty for a flag, and for a positional argument.
    std::string help;
    std::function<void(const std::string&)> take; ///< Called for each value, in order.
    Count count = Count::Optional;
    std::string group = "Options"; ///< The heading in --help.
};

/// A subcommand. Only parser.cpp knows the library that parses it, which is slow to compile.
struct Command {
    std::string name;
    std::string help;
    std::string examples;
    std::vector<Argument> arguments;
    std::function<int()> run; ///< Returns the exit code. Throws core::Error.
};

[[nodiscard]] Command compareCommand();
[[nodiscard]] Command approveCommand();
[[nodiscard]] Command rejectCommand();
[[nodiscard]] Command mergeCommand();
[[nodiscard]] Command statsCommand();
[[nodiscard]] Command compositeCommand();
[[nodiscard]] Command infoCommand();

/// Parses the arguments after the command's name and runs it, or prints its help. Returns the exit
/// code.
[[nodiscard]] int parseAndRun(const Command& command, int argc, const char* const* argv);

/// Answers --help and --version for the program as a whole. Returns the exit code.
[[nodiscard]] int describeProgram(std::span<const Command> commands, int argc,
                                  const char* const* argv);

/// Throws core::Error.
[[nodiscard]] int wholeNumber(std::string_view option, std::string_view text, int low, int high);

// The targets must outlive the argument.
[[nodiscard]] Argument backendArgument(core::Backend& target);
[[nodiscard]] Argument jsonArgument(std::filesystem::path& target);

/// Adds the options that say how a file is read.
void addReadingArguments(std::vector<Argument>& arguments, core::Options& target);

/// For Argument::take. Refuses an empty path, such as an unset shell variable leaves.
[[nodiscard]] std::function<void(const std::string&)> intoPath(std::string option,
                                                               std::filesystem::path& target);

/// Throws core::Error if writing `output` would destroy one of the inputs.
void protectInputs(const std::filesystem::path& output,
                   std::span<const std::filesystem::path> inputs);

/// Adds what decides a suite's verdicts and how it is run: the config, the tolerances, the back end
/// and the limits. The targets must outlive the command.
void addSuiteArguments(Command& command, core::Search& search, core::RunSettings& settings);

} // namespace deltascope::cli
