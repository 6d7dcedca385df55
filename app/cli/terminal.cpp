#include "app/cli/terminal.h"

#include "core/base/error.h"
#include "core/base/file.h"
#include "core/base/process.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace deltascope::cli {

void print(std::string_view text)
{
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
        throw core::Error("standard output",
                          fmt::format("cannot be written: {}", std::strerror(errno)),
                          "Check where it is sent");
}

void printError(std::string_view message)
{
    std::fputs(fmt::format("deltascope: {}\n", printable(message)).c_str(), stderr);
}

bool isStandardOutput(const std::filesystem::path& path)
{
    return path == "-" || path == "/dev/stdout";
}

void printOrWrite(const std::filesystem::path& path, std::string_view content)
{
    if (isStandardOutput(path))
        print(content);
    else
        core::writeFile(path, content);
}

std::string printable(std::string_view text)
{
    std::string safe(text);
    std::ranges::replace_if(safe, [](unsigned char byte) { return std::iscntrl(byte) != 0; }, '?');
    return safe;
}

std::string highlighted(std::string_view text, Colour colour)
{
    if (!core::isTerminal(stdout) || std::getenv("NO_COLOR"))
        return std::string(text);
    return fmt::format("\x1b[1;{}m{}\x1b[0m", static_cast<int>(colour), text);
}

std::string table(const std::vector<Row>& rows)
{
    std::vector<std::size_t> widths(rows.front().size());
    for (const Row& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size());
    }
    std::string text;
    for (const Row& row : rows) {
        text += fmt::format("  {:<{}}", printable(row.front()), widths.front());
        for (std::size_t column = 1; column < row.size(); ++column)
            text += fmt::format("  {:>{}}", printable(row[column]), widths[column]);
        text += '\n';
    }
    return text;
}

} // namespace deltascope::cli
