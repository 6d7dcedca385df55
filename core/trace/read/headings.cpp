#include "core/trace/read/headings.h"

#include "core/base/numbers.h"
#include "core/base/units.h"

#include <unicode/utf8.h>

#include <array>
#include <map>

namespace deltascope::core {

namespace {

/// The last pair is the full-width one of Chinese and Japanese keyboards.
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> brackets{
    {{"(", ")"}, {"[", "]"}, {"（", "）"}}};

bool isBracketed(std::string_view text)
{
    return std::ranges::any_of(brackets, [&](const auto& pair) {
        return text.starts_with(pair.first) && text.ends_with(pair.second);
    });
}

std::string_view withoutBrackets(std::string_view text)
{
    const std::size_t bracket = text.starts_with("（") ? std::string_view("（").size() : 1;
    return isBracketed(text) ? trimmed(text.substr(bracket, text.size() - 2 * bracket)) : text;
}

bool isAxisName(std::string_view name)
{
    constexpr std::string_view names =
        "|time|tout|timestamp|time stamp|t|x|x-axis|x "
        "axis|x_value|second|seconds|freq|freq.|frequency|"
        "date|datetime|date time|date/time|datum|zeit|temps|tiempo|tempo|";
    return names.find('|' + folded(name) + '|') != npos;
}

/// V(out), der(h) and R[1,2] are names, while Time(s), t[ms], time_s and Force (lbf) hold a unit.
std::pair<std::string_view, std::string_view> splitUnit(std::string_view text)
{
    const std::size_t mark = text.find_last_of("/_");
    if (mark != npos && isAxisName(text.substr(0, mark)) &&
        isTimeOrFrequency(text.substr(mark + 1)))
        return {trimmed(text.substr(0, mark)), trimmed(text.substr(mark + 1))};

    const auto* pair = std::ranges::find_if(
        brackets, [&](const auto& kind) { return text.ends_with(kind.second); });
    const std::size_t open = pair == brackets.end() ? npos : text.rfind(pair->first);
    if (open == npos || open == 0)
        return {text, {}};
    const std::string_view name = trimmed(text.substr(0, open));
    const std::string_view unit = withoutBrackets(text.substr(open));
    const std::string function = folded(name);
    const bool call = text[open] == '(' && !isAxisName(name) && name.size() <= 3 &&
                      function.find_first_of("0123456789") == npos;
    const bool spaced = text[open - 1] == ' ' && unit.find_first_not_of("0123456789, ") != npos;
    if (spaced || (isKnownUnit(unit) && !call) || isAxisName(name))
        return {name, unit};
    return {text, {}};
}

std::string plainText(std::string_view cell)
{
    std::string text;
    for (std::size_t i = 0; i < cell.size(); ++i) {
        text += cell[i] == breakInCell ? ' ' : cell[i];
        i += cell.substr(i).starts_with("\"\"") ? 1 : 0;
    }
    return validText(text);
}

/// The number in "t0 = 1e-3".
std::optional<double> assigned(std::string_view cell, std::string_view key)
{
    const std::size_t equals = cell.find('=');
    if (equals == npos || folded(cell.substr(0, equals)) != key)
        return std::nullopt;
    cell = trimmed(cell.substr(equals + 1));
    return parseReal(cell.substr(0, cell.size() - (cell.ends_with('s') ? 1 : 0)));
}

} // namespace

bool isAxisHeading(std::string_view name, std::string_view unit)
{
    const auto [bare, ownUnit] = splitUnit(name);
    return isAxisName(bare) || isTimeOrFrequency(ownUnit) || isTimeOrFrequency(unit);
}

Cells headerCells(const HeadLine& line, char separator, std::size_t width)
{
    // Some programs pad their header with blanks, and put tabs between their values.
    const bool padded =
        separator == '\t' && line.cells.size() == 1 && line.cells[0].find("  ") != npos;
    if (line.cells.size() == width || (separator != ' ' && !line.comment && !padded))
        return line.cells;
    const std::string_view text = trimmed(line.text.substr(commentSign(line.text, separator)));
    Cells words;
    splitCells(text, ' ', words);
    // Words are joined until there is a name for each column: first each unit to the name before
    // it, and if that is not enough, all words that only one blank parts.
    for (const bool oneBlankJoins : {false, true}) {
        Cells cells;
        for (const std::string_view word : words) {
            const bool close = !cells.empty() && word.begin() - cells.back().end() == 1 &&
                               *cells.back().end() == ' ';
            if (close && (oneBlankJoins || isBracketed(word)))
                cells.back() = {cells.back().begin(), word.end()};
            else
                cells.push_back(word);
        }
        if (cells.size() == width)
            return cells;
    }
    return line.cells;
}

bool isUnitCell(std::string_view cell)
{
    // A lone small letter is more likely a name.
    const bool letter = cell.size() == 1 && cell != "s" && folded(cell) == cell;
    return isBracketed(cell) || cell == "-" || (isKnownUnit(cell) && !letter);
}

bool isUnitRow(const Cells& upper, const Cells& lower)
{
    if (isTimeOrFrequency(withoutBrackets(lower[0])) && lower[0].size() > 1)
        return true;
    if (isAxisHeading(lower[0]))
        return false;
    const Index filled = std::ssize(lower) - std::ranges::count(lower, std::string_view());
    const Index units = std::ranges::count_if(lower, isUnitCell);
    return 2 * units > filled || (isAxisHeading(upper[0]) && lower.size() > 1);
}

std::vector<Heading> headingsOf(const Cells& names, const Cells& units)
{
    std::map<std::string, std::string> unitOfName;
    std::map<std::string, bool> tellsApart;
    for (const std::string_view cell : names) {
        const auto [name, unit] = splitUnit(cell);
        const auto [known, fresh] = unitOfName.emplace(folded(name), unit);
        tellsApart[folded(name)] |= !fresh && known->second != unit;
    }
    std::vector<Heading> headings;
    for (std::size_t i = 0; i < names.size(); ++i) {
        auto [name, unit] = splitUnit(names[i]);
        // In "Force (left)" beside "Force (right)" the brackets are part of the name.
        if (tellsApart[folded(name)] && !isKnownUnit(unit)) {
            name = names[i];
            unit = {};
        }
        if (i < units.size() && !units[i].empty())
            unit = withoutBrackets(units[i]);
        headings.push_back({plainText(name), unit == "-" ? "" : plainText(unit)});
    }
    return headings;
}

std::optional<TimeBase> takeTimeBase(Cells& names, Cells& units)
{
    if (names.size() < 3)
        return std::nullopt;
    const std::size_t at = names.size() - 2;
    std::optional<double> start = assigned(names[at], "t0");
    std::optional<double> increment = assigned(names[at + 1], "tinc");
    if (folded(names[at]) == "start" && folded(names[at + 1]) == "increment" &&
        units.size() == names.size() && !parseReal(units[0])) {
        const auto number = [](std::string_view cell) {
            return parseReal(cell, cell.find(',') == npos ? '.' : ',');
        };
        start = number(units[at]);
        increment = number(units[at + 1]);
    }
    if (!start || !increment)
        return std::nullopt;
    names.resize(at);
    units.resize(std::min(at, units.size()));
    return TimeBase{*start, *increment, folded(names[0]) == "x"};
}

std::string validText(std::string_view text)
{
    std::string valid;
    const Bytes bytes = asBytes(text);
    for (Index next = 0; next < std::ssize(text);) {
        const Index from = next;
        UChar32 letter = 0;
        // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro.
        U8_NEXT(bytes, next, std::ssize(text), letter);
        valid += letter < 0 ? "\ufffd" : text.substr(from, next - from);
    }
    return valid;
}

} // namespace deltascope::core
