#include "core/trace/read/rows.h"

#include "core/base/error.h"
#include "core/base/units.h"
#include "core/trace/read/headings.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>

namespace deltascope::core {

namespace {

/// A summary of a column's wide cells, from which its type is chosen.
struct WideColumn {
    Index cells = 0;
    Index dates = 0;
    bool negative = false;
    Exact greatest = 0;
    bool rounded = false; ///< A double changes one of them.
    bool integers = false;
    std::vector<Exact> exact; ///< All its values, if it stays doubles and one of them is rounded.
};

/// Turns the doubles of a column into 64-bit integers if they all are whole, and returns its type.
SignalType settleType(std::span<double> values, WideColumn& column, std::size_t number)
{
    if (column.dates > 0 && column.dates < std::ssize(values))
        throw DecodeError(fmt::format("column {} has dates in some rows only", number),
                          "Give every row of it a value of one kind");
    Index large = 0;
    for (const double value : values) {
        if (!std::isfinite(value) || value != std::trunc(value))
            return TypeTag<double>{};
        large += std::abs(value) >= leastWideInteger ? 1 : 0;
        column.negative |= value < 0;
    }
    const bool fitsSigned = column.greatest < 0x1p63;
    if ((!fitsSigned && column.negative) || (column.dates == 0 && large > column.cells))
        return TypeTag<double>{};
    column.integers = true;
    for (double& value : values)
        value = std::bit_cast<double>(
            std::abs(value) < leastWideInteger ? static_cast<std::int64_t>(value) : 0);
    return fitsSigned ? SignalType(TypeTag<std::int64_t>{}) : TypeTag<std::uint64_t>{};
}

/// Gives each column the kind that all its cells show, where the first rows showed another. Returns
/// whether there was any.
bool correctForms(const ParsedRows& parsed, Layout& layout)
{
    std::map<std::size_t, CellCensus> censuses;
    std::map<std::size_t, Index> dates;
    for (const Chunk& chunk : parsed.chunks) {
        for (const auto& [column, text] : chunk.texts) {
            censuses[column].add(text.strays);
            for (std::size_t code = 0; const std::string_view word : text.codes.words())
                censuses[column].add(word, parseCell(word, layout.dialect), text.counts[code++]);
        }
        for (const DateCell& cell : chunk.dateCells)
            ++dates[cell.column];
    }
    bool corrected = false;
    const auto setWords = [&](std::size_t column, bool words) {
        if (words != (layout.forms[column].kind == ColumnForm::Kind::Words)) {
            layout.forms[column] = {words ? ColumnForm::Kind::Words : ColumnForm::Kind::Numbers};
            corrected = true;
        }
    };
    for (auto& [column, census] : censuses) {
        for (Index row = 0;
             layout.forms[column].kind != ColumnForm::Kind::Words && row < parsed.rows; ++row)
            census.add({}, {Cell::Kind::Real, *parsed.table.at(column, row)});
        setWords(column, census.holdsWords(column == 0));
    }
    // Integers cannot hold the gaps between the dates of occasional events.
    for (const auto& [column, count] : dates) {
        if (column > 0 && count < parsed.rows)
            setWords(column, true);
    }
    return corrected;
}

/// Throws for the first text that stands among numbers, and keeps the lines that are no rows.
void accountForText(ParsedRows& parsed, const Layout& layout, Surroundings& surroundings)
{
    const char separator = layout.dialect.separator;
    for (Chunk& chunk : parsed.chunks) {
        const auto stray = std::ranges::min_element(chunk.texts, {}, [](const auto& entry) {
            return std::pair(entry.second.strays.texts == 0, entry.second.firstStrayLine);
        });
        if (stray != chunk.texts.end() && stray->second.strays.texts > 0)
            rejectCell(stray->second.firstStray, stray->second.firstStrayLine, stray->first + 1);
        surroundings.append(std::move(chunk.surroundings));
        for (const Aside& aside : chunk.asides) {
            const bool closes = chunk.firstRow + aside.rowsBefore >= parsed.rows;
            Cells cells;
            splitCells(aside.text, separator, cells);
            if (aside.looksLikeRow && !closes)
                rejectCell(cells[0], aside.line, 1);
            // Among the rows a line may stand in for one, so there it must be alike in both files.
            // A header that is repeated on each page says nothing new.
            if (closes && !aside.looksLikeRow)
                surroundings.addLine(aside.text, aside.line, separator);
            else if (std::ranges::count(layout.headerLines, trimmed(aside.text), trimmed) == 0 &&
                     aside.text.find_first_not_of("-=_ \f\r") != npos)
                surroundings.unread.push_back(
                    {fmt::format("line {}", aside.line), std::string(trimmed(aside.text))});
        }
    }
}

/// Whether the day comes first, by the option or else by the first date that can be read only one
/// way.
bool isDayFirst(std::span<const Chunk> chunks, DateOrder order)
{
    if (order != DateOrder::Auto)
        return order == DateOrder::DayFirst;
    const DateCell* doubt = nullptr;
    for (const Chunk& chunk : chunks) {
        for (const DateCell& cell : chunk.dateCells) {
            if (!cell.date.dayFirst || !cell.date.monthFirst)
                return cell.date.dayFirst.has_value();
            if (!doubt && !cell.date.dotted && cell.date.dayFirst != cell.date.monthFirst)
                doubt = &cell;
        }
    }
    if (doubt)
        throw DecodeError(
            fmt::format(
                "'{}' in line {} may start with its day or its month, and no other row tells",
                doubt->text, doubt->line),
            "Give --date-order dmy or --date-order mdy");
    return true;
}

/// Makes wide cells of the dates.
void settleDates(std::span<Chunk> chunks, DateOrder order, std::span<WideColumn> columns,
                 std::vector<std::string>& notes)
{
    const bool dayFirst = isDayFirst(chunks, order);
    bool lacksYear = false;
    for (Chunk& chunk : chunks) {
        for (const DateCell& cell : std::exchange(chunk.dateCells, {})) {
            const auto moment = dayFirst ? cell.date.dayFirst : cell.date.monthFirst;
            if (!moment)
                throw DecodeError(fmt::format("'{}' in line {} is no date if the {} comes first",
                                              cell.text, cell.line, dayFirst ? "day" : "month"),
                                  "Write all dates alike, and check --date-order");
            chunk.wideCells.push_back({static_cast<Exact>(*moment), cell.row, cell.column});
            ++columns[cell.column].dates;
            lacksYear |= !cell.date.hasYear;
        }
    }
    if (lacksYear)
        notes.push_back(fmt::format("its dates have no year, and are shown in {}", assumedYear));
}

Signal wordsIn(const ParsedRows& parsed, std::size_t column)
{
    WordCodes all;
    std::vector<std::uint32_t> codes;
    for (const Chunk& chunk : parsed.chunks) {
        std::vector<std::uint32_t> shared;
        for (const std::string_view word :
             chunk.rows > 0 ? chunk.texts.at(column).codes.words() : Cells())
            shared.push_back(all.codeOf(word));
        for (Index row = chunk.firstRow; row < chunk.firstRow + chunk.rows; ++row)
            codes.push_back(shared[static_cast<std::size_t>(*parsed.table.at(column, row))]);
    }
    return all.signalOf(std::move(codes));
}

/// One for each column. Of vectors it has the first part.
std::vector<Signal> signalsOf(ParsedRows& parsed, const Input& source, const Layout& layout,
                              std::span<WideColumn> columns)
{
    const auto& [table, chunks, rows] = parsed;
    for (const Chunk& chunk : chunks) {
        for (const WideCell& cell : chunk.wideCells) {
            WideColumn& column = columns[cell.column];
            ++column.cells;
            column.negative |= cell.value < 0;
            column.greatest = std::max(column.greatest, cell.value);
            column.rounded |= static_cast<double>(cell.value) != cell.value;
        }
    }
    std::vector<Signal> signals;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        SignalType type = TypeTag<double>{};
        if (layout.forms[i].kind == ColumnForm::Kind::Complex)
            type = TypeTag<kernels::Complex<double>>{};
        else if (columns[i].cells > 0)
            type = settleType(std::span(table.at(i, 0), rows), columns[i], i + 1);
        if (columns[i].rounded && !columns[i].integers)
            columns[i].exact.assign(table.at(i, 0), table.at(i, rows));
        signals.push_back(
            layout.forms[i].kind == ColumnForm::Kind::Words
                ? wordsIn(parsed, i)
                : Signal{{}, {}, {source, {type, table.offsetOf(i), rows}}, columns[i].dates > 0});
    }
    for (const Chunk& chunk : chunks) {
        for (const WideCell& cell : chunk.wideCells) {
            const auto bits = static_cast<std::uint64_t>(cell.value.magnitude());
            if (columns[cell.column].integers)
                *table.at(cell.column, chunk.firstRow + cell.row) =
                    std::bit_cast<double>(cell.value < 0 ? -bits : bits);
            else if (columns[cell.column].rounded)
                columns[cell.column].exact[chunk.firstRow + cell.row] = cell.value;
        }
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (!columns[i].exact.empty())
            signals[i].samples = Samples::exactly(columns[i].exact);
        signals[i].name = layout.columns[i].name;
        signals[i].unit = layout.columns[i].unit;
    }
    return signals;
}

/// The names of a vector's parts: those that its heading lists, or else "force[0]" and so on.
std::vector<std::string> partNames(const std::string& heading, Index parts)
{
    Cells listed;
    if (heading.starts_with('(') && heading.ends_with(')'))
        splitCells(std::string_view(heading).substr(1, heading.size() - 2), ' ', listed);
    std::vector<std::string> names(listed.begin(), listed.end());
    names.resize(parts);
    for (Index part = 0; std::ssize(listed) != parts && part < parts; ++part)
        names[part] = heading.empty() ? "" : fmt::format("{}[{}]", heading, part);
    return names;
}

/// One column of moments for one of days and one of clocks, if every row has both.
std::optional<Signal> joinedDate(const Signal& days, const Signal& clocks)
{
    constexpr std::int64_t day = 86'400'000'000'000;
    std::vector<Exact> midnights(days.samples.size());
    std::vector<double> seconds(midnights.size());
    days.samples.read(0, midnights);
    clocks.samples.read(0, seconds);
    std::vector<std::int64_t> moments(midnights.size());
    for (std::size_t row = 0; row < moments.size(); ++row) {
        const bool isTimeOfDay = seconds[row] >= 0 && seconds[row] <= 86'401;
        if (!midnights[row].isWhole() || static_cast<std::int64_t>(midnights[row]) % day != 0 ||
            !isTimeOfDay)
            return std::nullopt;
        moments[row] = static_cast<std::int64_t>(midnights[row]) + std::llround(seconds[row] * 1e9);
    }
    return Signal{std::string(trimmed(days.name + ' ' + clocks.name)), {}, Samples(moments), true};
}

/// Times of day that count on past midnight, where they fall back by more than half a day.
Samples overMidnights(const Samples& clocks, std::vector<std::string>& notes)
{
    constexpr double day = 86'400;
    std::vector<double> seconds(clocks.size());
    clocks.read(0, seconds);
    double days = 0;
    for (double before = 0; double& time : seconds) {
        days += before <= day && before - time > day / 2 ? 1 : 0;
        before = std::exchange(time, time + days * day);
    }
    if (days > 0)
        notes.emplace_back("its times of day pass midnight, and count on from there");
    return days > 0 ? Samples(seconds) : clocks;
}

} // namespace

std::vector<Signal> readColumns(Layout layout, DateOrder order, Surroundings& surroundings,
                                std::vector<std::string>& notes)
{
    ParsedRows parsed = parseRows(layout);
    if (correctForms(parsed, layout))
        parsed = parseRows(layout);
    accountForText(parsed, layout, surroundings);
    std::vector<WideColumn> wide(layout.forms.size());
    settleDates(parsed.chunks, order, wide, notes);
    const Input source = parsed.table.release();
    const std::vector<Signal> columns = signalsOf(parsed, source, layout, wide);

    std::vector<Signal> signals;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const auto joined = [&](std::size_t days, std::size_t clocks) {
            const bool fit = i + 1 < columns.size() && columns[days].dates &&
                             layout.forms[clocks].kind == ColumnForm::Kind::Clocks;
            return fit ? joinedDate(columns[days], columns[clocks]) : std::nullopt;
        };
        const auto [kind, parts] = layout.forms[i];
        if (const auto moments = columns[i].dates ? joined(i, i + 1) : joined(i + 1, i)) {
            signals.push_back(*moments);
            ++i;
        } else if (kind == ColumnForm::Kind::Vectors) {
            constexpr Index bytes = sizeof(double);
            for (Index offset = parsed.table.offsetOf(i);
                 const std::string& name : partNames(columns[i].name, parts))
                signals.push_back({name,
                                   columns[i].unit,
                                   {source,
                                    {TypeTag<double>{}, std::exchange(offset, offset + bytes),
                                     parsed.rows, parts * bytes}}});
        } else {
            signals.push_back(columns[i]);
            if (i == 0 && kind == ColumnForm::Kind::Clocks &&
                columns[i].samples.type() == SignalType(TypeTag<double>{}))
                signals.back().samples = overMidnights(columns[i].samples, notes);
        }
    }
    return signals;
}

} // namespace deltascope::core
