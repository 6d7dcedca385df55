#include "core/base/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <span>

namespace deltascope::core {

namespace {

struct Spelled {
    std::string_view symbol;
    std::string_view spellings; ///< In lower case, each between blanks.
    bool takesPrefix = true;
};

constexpr std::array units = std::to_array<Spelled>({
    {"s", " s sec secs second seconds sek "},
    {"Hz", " hz hertz "},
    {"V", " v volt volts "},
    {"A", " a amp amps ampere amperes "},
    {"W", " w watt watts "},
    {"Ω", " ohm ohms ω "},
    {"m", " m meter meters metre metres "},
    {"N", " n newton "},
    {"Pa", " pa pascal "},
    {"J", " j joule "},
    {"min", " min minute minutes ", false},
    {"h", " h hr hour hours ", false},
    {"d", " day days ", false},
    {"K", " k kelvin ", false},
    {"°C", " °c degc celsius ", false},
    {"°", " ° deg degree degrees ", false},
    {"rad", " rad radian radians ", false},
    {"dB", " db ", false},
    {"dBm", " dbm ", false},
    {"dBV", " dbv ", false},
    {"%", " % percent ", false},
});

/// From 10^-15 up, in steps of a thousand.
constexpr std::array prefixes = std::to_array<Spelled>({
    {"f", " f femto "},
    {"p", " p pico "},
    {"n", " n nano "},
    {"µ", " u µ μ micro "},
    {"m", " m milli "},
    {"", "  "},
    {"k", " k kilo "},
    {"M", " mega meg "},
    {"G", " g giga "},
    {"T", " tera "},
});
constexpr int noPrefix = 5;

struct Unit {
    const Spelled* base = nullptr;
    int thousands = 0;
};

const Spelled* lookUp(std::span<const Spelled> table, std::string_view word)
{
    const std::string key = fmt::format(" {} ", word);
    const auto found = std::ranges::find_if(table, [&](const Spelled& entry) {
        return entry.spellings.find(key) != std::string_view::npos;
    });
    return found == table.end() ? nullptr : &*found;
}

std::optional<Unit> parseUnit(std::string_view text)
{
    constexpr std::size_t longest = 16;
    text = trimmed(text);
    const std::string lower = folded(text);
    if (lower.size() > longest || lower.find(' ') != std::string::npos)
        return std::nullopt;
    for (std::size_t cut = 0; cut < lower.size(); ++cut) {
        const Spelled* base = lookUp(units, lower.substr(cut));
        const Spelled* prefix = base ? lookUp(prefixes, lower.substr(0, cut)) : nullptr;
        if (!prefix || (cut > 0 && !base->takesPrefix))
            continue;
        // Case matters only between milli and mega, and nobody counts in megaseconds.
        const bool mega = text.substr(0, cut) == "M" && base->symbol != "s";
        return Unit{base, mega ? 2 : static_cast<int>(prefix - prefixes.data()) - noPrefix};
    }
    return std::nullopt;
}

std::string symbolOf(Unit unit)
{
    return fmt::format("{}{}", prefixes.at(unit.thousands + noPrefix).symbol, unit.base->symbol);
}

/// A unit as a multiple of the base unit of what it measures.
struct Measure {
    std::string_view base;
    int powerOfTen = 0;
    double factor = 1;
    double zero = 0; ///< Its own 0, in the base unit.
};

/// Here case matters: mS is not ms, and Nm is not nm.
std::optional<Measure> measureOfSymbol(std::string_view symbol)
{
    constexpr auto others = std::to_array<std::pair<std::string_view, Measure>>(
        {{"min", {"s", 0, 60}},
         {"h", {"s", 0, 3600}},
         {"d", {"s", 0, 86'400}},
         {"°C", {"K", 0, 1, 273.15}},
         {"°", {"rad", 0, std::numbers::pi / 180}},
         {"bar", {"Pa", 5}},
         {"mbar", {"Pa", 2}},
         {"hPa", {"Pa", 2}},
         {"cm", {"m", -2}}});
    constexpr auto bases = std::to_array<std::string_view>(
        {"s",   "Hz", "V", "A", "W", "Ω", "m",  "N",  "Pa", "J", "K",
         "rad", "F",  "H", "S", "T", "g", "Nm", "Wh", "Ah", "L", "m/s"});
    for (const auto& [own, measure] : others) {
        if (own == symbol)
            return measure;
    }
    for (const std::string_view base : bases) {
        if (!symbol.ends_with(base))
            continue;
        const std::string_view prefix = symbol.substr(0, symbol.size() - base.size());
        const auto* found =
            std::ranges::find(prefixes, prefix == "u" ? "µ" : prefix, &Spelled::symbol);
        if (found != prefixes.end())
            return Measure{base, 3 * (static_cast<int>(found - prefixes.begin()) - noPrefix)};
    }
    return std::nullopt;
}

std::optional<Measure> measureOf(std::string_view unit)
{
    const std::optional<Measure> measure = measureOfSymbol(trimmed(unit));
    return measure ? measure : measureOfSymbol(unitSymbol(unit));
}

constexpr std::string_view runMark = " (run ";

/// The lower case of a letter of the Latin-1, Greek or Cyrillic alphabet.
unsigned lowerLetter(unsigned code)
{
    const bool capital = (code >= 0xC0 && code <= 0xDE && code != 0xD7) ||
                         (code >= 0x391 && code <= 0x3A9) || (code >= 0x410 && code <= 0x42F);
    return capital ? code + 0x20 : code;
}

} // namespace

std::string unitSymbol(std::string_view unit)
{
    const std::optional<Unit> known = parseUnit(unit);
    return known ? symbolOf(*known) : std::string(trimmed(unit));
}

bool isKnownUnit(std::string_view unit)
{
    return parseUnit(unit).has_value();
}

bool isTimeOrFrequency(std::string_view unit)
{
    const std::optional<Unit> known = parseUnit(unit);
    constexpr std::array<std::string_view, 5> symbols{"s", "Hz", "min", "h", "d"};
    // H is the henry.
    return known && unit != "H" && std::ranges::count(symbols, known->base->symbol) > 0;
}

bool unitsAgree(std::string_view first, std::string_view second)
{
    if (first.empty() || second.empty())
        return true;
    // Symbols that only their case tells from another unit's: Pa, nm and h.
    const auto needsCase = [](std::string_view unit) {
        return unit == "pA" || unit == "Nm" || unit == "H";
    };
    if (folded(first) == folded(second) && needsCase(first) != needsCase(second))
        return false;
    if (isKnownUnit(first) || isKnownUnit(second))
        return unitSymbol(first) == unitSymbol(second);
    const bool milliAndMega = folded(first.substr(0, 1)) == "m" && first[0] != second[0];
    return folded(first) == folded(second) && !milliAndMega;
}

std::optional<Conversion> conversionOf(std::string_view from, std::string_view to)
{
    const std::optional<Measure> first = measureOf(from);
    const std::optional<Measure> second = measureOf(to);
    if (!first || !second || first->base != second->base)
        return std::nullopt;
    const int power = first->powerOfTen - second->powerOfTen;
    return Conversion{first->factor * std::pow(10.0, std::max(power, 0)),
                      second->factor * std::pow(10.0, std::max(-power, 0)),
                      (first->zero - second->zero) / std::pow(10.0, second->powerOfTen)};
}

std::pair<std::string_view, std::string_view> splitQuantity(std::string_view text)
{
    const std::size_t end = text.find_last_of("0123456789.") + 1;
    return {trimmed(text.substr(0, end)), trimmed(text.substr(end))};
}

UnitScale scaleFor(double magnitude, std::string_view unit)
{
    std::optional<Unit> known = parseUnit(unit);
    // Only spellings that leave no doubt are rewritten: Nm is not a nanometre.
    if (!known || (unit.size() <= 2 && symbolOf(*known) != unit && known->base->symbol != "s"))
        return {1, unit.empty() ? "" : fmt::format(" {}", unit)};
    const int stated = known->thousands;
    if (known->base->takesPrefix && magnitude > 0 && std::isfinite(magnitude)) {
        const int highest = known->base->symbol == "s" ? 0 : 4;
        const int step = static_cast<int>(std::floor(std::log10(magnitude) / 3 + 1e-9));
        known->thousands = std::clamp(stated + step, -noPrefix, highest);
    }
    const std::string symbol = symbolOf(*known);
    return {std::pow(1000.0, known->thousands - stated), symbol == "°" ? symbol : " " + symbol};
}

std::string quantityText(double value, std::string_view unit, int digits)
{
    const UnitScale scale = scaleFor(std::abs(value), unit);
    const double scaled = value / scale.factor;
    if (std::abs(scaled) < 1e15 && scaled == std::trunc(scaled))
        return fmt::format("{:.0f}{}", scaled + 0.0, scale.suffix);
    return fmt::format("{:.{}g}{}", scaled, digits, scale.suffix);
}

std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view blanks = " \t\r\n\f";
    constexpr std::string_view noBreakSpace = "\u00a0";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    text.remove_suffix(text.size() - (text.find_last_not_of(blanks) + 1));
    while (text.starts_with(noBreakSpace))
        text.remove_prefix(noBreakSpace.size());
    while (text.ends_with(noBreakSpace))
        text.remove_suffix(noBreakSpace.size());
    return text;
}

std::string folded(std::string_view name)
{
    std::string text(trimmed(name));
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        if (byte >= 'A' && byte <= 'Z') {
            text[i] = static_cast<char>(byte + 0x20);
        } else if ((byte & 0xE0) == 0xC0 && i + 1 < text.size() && (text[i + 1] & 0xC0) == 0x80) {
            const unsigned code = lowerLetter((byte & 0x1FU) << 6 | (text[i + 1] & 0x3FU));
            text[i] = static_cast<char>(0xC0 | code >> 6);
            text[++i] = static_cast<char>(0x80 | (code & 0x3F));
        }
    }
    return text;
}

std::string withRun(std::string_view name, std::size_t run)
{
    return fmt::format("{}{}{})", name, runMark, run);
}

std::string_view withoutRun(std::string_view name)
{
    return name.ends_with(')') ? name.substr(0, name.rfind(runMark)) : name;
}

bool isCalled(std::string_view name, std::string_view unit, std::string_view wanted)
{
    if (withoutRun(name) != name && isCalled(withoutRun(name), unit, wanted))
        return true;
    const std::string key = folded(wanted);
    const std::string own = folded(name);
    if (!key.starts_with(own))
        return false;
    const std::string_view rest = trimmed(std::string_view(key).substr(own.size()));
    return rest.empty() || rest == '(' + folded(unit) + ')' || rest == '[' + folded(unit) + ']';
}

} // namespace deltascope::core
