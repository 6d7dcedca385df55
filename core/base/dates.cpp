#include "core/base/dates.h"

#include "core/base/exact.h"
#include "core/base/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <tuple>

namespace deltascope::core {

namespace {

constexpr std::int64_t billion = 1'000'000'000;

/// In English, German, French and Spanish. A name may be cut short after its third letter.
constexpr auto monthNames = std::to_array<std::string_view>(
    {" january januar jänner janvier enero ", " february februar février febrero ",
     " march märz mrz mars marzo ", " april avril abril ", " may mai mayo ",
     " june juni juin junio ", " july juli juillet julio ", " august août agosto ",
     " september septembre septiembre ", " october oktober octobre octubre ",
     " november novembre noviembre ", " december dezember décembre diciembre "});
constexpr std::string_view weekdayNames =
    " monday tuesday wednesday thursday friday saturday sunday ";

/// Takes the parts of a date from the front of a text.
class DateScanner {
public:
    explicit DateScanner(std::string_view text) : m_text(text) {}

    [[nodiscard]] bool done() const { return m_text.empty(); }
    [[nodiscard]] std::string_view rest() const { return m_text; }
    [[nodiscard]] std::size_t digitsAhead() const
    {
        return std::ranges::find_if(m_text,
                                    [](char letter) { return letter < '0' || letter > '9'; }) -
               m_text.begin();
    }
    /// Whether a time of day comes next.
    [[nodiscard]] bool atTime() const
    {
        return digitsAhead() > 0 && m_text.substr(digitsAhead()).starts_with(':');
    }

    /// The letter that was taken, or 0.
    char takeOneOf(std::string_view letters)
    {
        const char letter =
            !done() && letters.find(m_text[0]) != std::string_view::npos ? m_text[0] : '\0';
        m_text.remove_prefix(letter != 0 ? 1 : 0);
        return letter;
    }

    bool take(std::string_view start)
    {
        const bool found = m_text.starts_with(start);
        m_text.remove_prefix(found ? start.size() : 0);
        return found;
    }

    void skip(std::string_view letters)
    {
        m_text.remove_prefix(std::min(m_text.find_first_not_of(letters), m_text.size()));
    }

    /// -1 unless at least `fewest` digits come next.
    int takeDigits(std::size_t fewest, std::size_t most)
    {
        const std::size_t count = std::min(digitsAhead(), most);
        int value = 0;
        for (const char digit : m_text.substr(0, count))
            value = value * 10 + (digit - '0');
        m_text.remove_prefix(count);
        return count >= fewest ? value : -1;
    }

    /// Takes the next word if it is one of `words`, or if `fewest` letters of it start one.
    bool takeWord(std::string_view words, std::size_t fewest)
    {
        const std::string_view word = m_text.substr(0, m_text.find_first_of(" .,-+/0123456789"));
        const bool found =
            word.size() >= fewest && words.find(' ' + folded(word)) != std::string_view::npos;
        m_text.remove_prefix(found ? word.size() : 0);
        return found;
    }

    /// From 1, or 0 if no month's name comes next.
    int takeMonthName()
    {
        for (int month = 0; digitsAhead() == 0 && month < std::ssize(monthNames); ++month) {
            if (takeWord(monthNames.at(month), 3))
                return month + 1;
        }
        return 0;
    }

    /// Nanoseconds since midnight.
    std::optional<std::int64_t> takeTime(std::size_t hourDigits)
    {
        std::int64_t hours = takeDigits(1, hourDigits);
        const int minutes = takeOneOf(":") != 0 ? takeDigits(2, 2) : -1;
        const bool hasSeconds = takeOneOf(":") != 0;
        const int seconds = hasSeconds ? takeDigits(2, 2) : 0;
        if (hours < 0 || minutes < 0 || minutes > 59 || seconds < 0 || seconds > 60)
            return std::nullopt;
        std::int64_t fraction = 0;
        const bool hasFraction = takeOneOf(".,") != 0;
        for (std::int64_t weight = billion / 10; hasFraction && digitsAhead() > 0; weight /= 10)
            fraction += takeDigits(1, 1) * weight;
        if (hasFraction && !hasSeconds)
            return (hours * 60 + minutes) * billion + fraction;
        skip(" ");
        take("\u202f");
        if (const bool afternoon = takeWord(" pm ", 2); afternoon || takeWord(" am ", 2)) {
            if (hours > 12)
                return std::nullopt;
            hours = hours % 12 + (afternoon ? 12 : 0);
        }
        return ((hours * 60 + minutes) * 60 + seconds) * billion + fraction;
    }

    /// The seconds by which a zone is ahead of UTC; 0 if none comes next.
    std::optional<int> takeZone()
    {
        skip(" ");
        if (takeOneOf("Zz") == 0)
            takeWord(" utc gmt ", 3);
        const char sign = takeOneOf("+-");
        if (sign == 0)
            return 0;
        const int hours = takeDigits(2, 2);
        takeOneOf(":");
        const int minutes = done() ? 0 : takeDigits(2, 2);
        if (hours < 0 || minutes < 0)
            return std::nullopt;
        return (sign == '-' ? -60 : 60) * (hours * 60 + minutes);
    }

private:
    std::string_view m_text;
};

/// One of the two or three parts of a date.
struct DateField {
    int value = -1;
    std::size_t digits = 0; ///< 0 for a month's name.
};

DateField takeField(DateScanner& text)
{
    if (const int month = text.takeMonthName())
        return {month, 0};
    const std::size_t digits = text.digitsAhead();
    const int value = digits == 3 || digits > 4 ? -1 : text.takeDigits(1, 4);
    std::ignore = text.take("st") || text.take("nd") || text.take("rd") || text.take("th");
    return {value, digits};
}

std::optional<std::int64_t> momentOf(int years, int months, int days, std::int64_t time)
{
    using namespace std::chrono;
    if (months > 12 || days > 31)
        return std::nullopt;
    const year_month_day date{year(years), month(months), day(days)};
    // Other years do not fit in 64 bits of nanoseconds.
    constexpr sys_days first = 1678y / January / 1;
    constexpr sys_days end = 2262y / January / 1;
    if (!date.ok() || sys_days(date) < first || sys_days(date) >= end)
        return std::nullopt;
    const sys_time<nanoseconds> moment = sys_days(date) + nanoseconds(time);
    return moment >= first && moment < end ? std::optional(moment.time_since_epoch().count())
                                           : std::nullopt;
}

/// The time of day less its zone's lead, or 0 at the end of `text`.
std::optional<std::int64_t> takeTimeOfDay(DateScanner& text)
{
    if (text.done())
        return 0;
    text.skip("Tt _,");
    const auto time = text.takeTime(2);
    const auto zone = text.takeZone();
    if (!time || !zone || *time > (86'400 + 1) * billion)
        return std::nullopt;
    return *time - *zone * billion;
}

/// The forms that can be read only one way and have no three separate parts: 20260314T100000,
/// 2026年3月14日, and the months 2026-03 and "March 2026".
std::optional<std::int64_t> plainMoment(DateScanner text)
{
    const int named = text.takeMonthName();
    text.skip(named > 0 ? "- " : "");
    const bool compact = text.digitsAhead() == 8;
    const int year = text.digitsAhead() == 4 || compact ? text.takeDigits(4, 4) : -1;
    const bool eastern = text.take("年");
    if (year < 0 || (named == 0 && !compact && !eastern && !text.take("-")))
        return std::nullopt;
    const int month = named > 0 ? named : text.takeDigits(eastern ? 1 : 2, 2);
    if (text.done() && month > 0 && !compact)
        return momentOf(year, month, 1, 0);
    if (month <= 0 || !(compact || text.take("月")))
        return std::nullopt;
    const int day = text.takeDigits(1, 2);
    std::optional<std::int64_t> time;
    if (eastern && text.take("日")) {
        time = takeTimeOfDay(text);
    } else if (compact && text.take("T") && text.digitsAhead() == 6) {
        const int digits = text.takeDigits(6, 6);
        const std::string clock = fmt::format("{}:{:02}:{:02}{}", digits / 10'000,
                                              digits / 100 % 100, digits % 100, text.rest());
        DateScanner spelled(clock);
        time = takeTimeOfDay(spelled);
        return time && spelled.done() ? momentOf(year, month, day, *time) : std::nullopt;
    }
    return time && text.done() && day > 0 ? momentOf(year, month, day, *time) : std::nullopt;
}

} // namespace

std::optional<WrittenDate> parseWrittenDate(std::string_view whole)
{
    DateScanner text(whole);
    if (const auto moment = plainMoment(text))
        return WrittenDate{moment, moment};
    if (text.digitsAhead() == 0 && text.takeWord(weekdayNames, 3))
        text.skip(", ");
    const DateField first = takeField(text);
    const char mark = text.takeOneOf("-/. ");
    text.skip(" ");
    const DateField second = takeField(text);
    if (first.value < 0 || second.value < 0 || second.digits > 2)
        return std::nullopt;
    const bool named = first.digits == 0 || second.digits == 0;
    text.skip(named ? "-/., " : mark == '/' ? "/ " : std::string_view(&mark, 1));
    // As C's ctime() has it, the year may follow the time.
    const bool timeFirst = text.atTime();
    auto time = timeFirst ? takeTimeOfDay(text) : std::nullopt;
    text.skip(timeFirst ? " " : "");
    const bool hasYear = !timeFirst || !text.done();
    const DateField third = hasYear ? takeField(text) : DateField{assumedYear, 4};
    time = timeFirst ? time : takeTimeOfDay(text);
    if (!text.done() || (timeFirst && third.digits != 4) || third.value < 0 || third.digits == 0 ||
        !time || (!named && (mark == ' ' || mark == 0)))
        return std::nullopt;

    WrittenDate date{{}, {}, mark == '.', hasYear};
    const int year = third.value + (third.digits == 4 ? 0 : third.value < 69 ? 2000 : 1900);
    // 25-03-14 may start with its year, and 1.2.10 is a version.
    const bool yearIsLast =
        third.digits == 4 ||
        (third.digits == 2 &&
         (named || mark == '/' || (mark == '.' && first.digits + second.digits == 4)));
    if (first.digits == 4)
        date.dayFirst = date.monthFirst = momentOf(first.value, second.value, third.value, *time);
    else if (yearIsLast && first.digits == 0 && second.digits > 0)
        date.dayFirst = date.monthFirst = momentOf(year, first.value, second.value, *time);
    else if (yearIsLast && first.digits > 0) {
        date.dayFirst = momentOf(year, second.value, first.value, *time);
        date.monthFirst = named ? date.dayFirst : momentOf(year, first.value, second.value, *time);
    }
    return date.dayFirst || date.monthFirst ? std::optional(date) : std::nullopt;
}

std::optional<std::int64_t> parseDate(std::string_view text)
{
    const auto date = DateScanner(text).digitsAhead() == 4 ? parseWrittenDate(text) : std::nullopt;
    return date ? date->dayFirst : std::nullopt;
}

std::optional<double> parseClock(std::string_view whole)
{
    DateScanner text(whole);
    const auto time = text.takeTime(4);
    return time && text.done() ? std::optional(static_cast<double>(*time) / billion) : std::nullopt;
}

std::string dateText(std::int64_t seconds, std::int64_t nanoseconds)
{
    const std::chrono::sys_seconds moment(std::chrono::seconds(seconds + nanoseconds / billion));
    const auto midnight = std::chrono::floor<std::chrono::days>(moment);
    const std::chrono::year_month_day date(midnight);
    const std::int64_t time = (moment - midnight).count();
    std::string fraction = fmt::format(".{:09}", nanoseconds % billion);
    fraction.erase(fraction.find_last_not_of(".0") + 1);
    return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}", static_cast<int>(date.year()),
                       static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                       time / 3600, time / 60 % 60, time % 60, fraction);
}

std::pair<std::int64_t, std::int64_t> splitMoment(Exact nanoseconds)
{
    const Exact whole = nanoseconds.rounded();
    // The quotient is rounded, so it may be a second off.
    double seconds = std::floor(static_cast<double>(whole) / 1e9);
    seconds += std::floor(static_cast<double>(whole - Exact(seconds) * 1e9) / 1e9);
    return {std::llround(seconds), std::llround(static_cast<double>(whole - Exact(seconds) * 1e9))};
}

std::string momentText(Exact nanoseconds)
{
    const auto [seconds, rest] = splitMoment(nanoseconds);
    return dateText(seconds, rest);
}

} // namespace deltascope::core
