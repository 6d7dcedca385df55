#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace deltascope::cli {

/// Writes to standard output. Throws core::Error, as on a closed pipe or a full disk.
void print(std::string_view text);

/// One line on standard error.
void printError(std::string_view message);

/// The path that means standard output.
[[nodiscard]] bool isStandardOutput(const std::filesystem::path& path);
/// Throws core::Error.
void printOrWrite(const std::filesystem::path& path, std::string_view content);

/// Control characters become '?', so that a name from a file cannot drive the terminal.
[[nodiscard]] std::string printable(std::string_view text);

enum class Colour { Red = 31, Green = 32, Yellow = 33 };

/// Bold and in colour on a terminal, unless NO_COLOR is set.
[[nodiscard]] std::string highlighted(std::string_view text, Colour colour);

using Row = std::vector<std::string>;

/// Indented columns: the first flush left and the others flush right.
[[nodiscard]] std::string table(const std::vector<Row>& rows);

} // namespace deltascope::cli
