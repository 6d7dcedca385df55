#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/trace/read/readers.h"

#include <fmt/core.h>

namespace deltascope::core {

namespace {

/// Of all names, units and samples.
std::string hashOfTable(const Trace& trace)
{
    std::string hashes;
    Samples::Scratch scratch;
    for (const Signal& column : trace.columns) {
        hashes += column.name + column.unit;
        std::visit(
            [&](auto block) {
                hashes += hashOf(
                    {reinterpret_cast<const std::uint8_t*>(block.data()), block.size_bytes()});
            },
            column.samples.block(0, trace.rows(), scratch));
    }
    return hashOf(asBytes(hashes));
}

} // namespace

Trace chooseTable(std::vector<TitledTable> tables, std::size_t usual, const Options& options)
{
    Exact chosen = usual;
    if (const auto number = parseInteger(options.table))
        chosen = *number - 1;
    else if (!options.table.empty())
        chosen =
            std::ranges::find_if(tables,
                                 [&](const TitledTable& table) {
                                     return folded(table.title).starts_with(folded(options.table));
                                 }) -
            tables.begin();
    std::vector<std::string> titles(tables.size());
    std::ranges::transform(tables, titles.begin(), &TitledTable::title);
    if (chosen < 0 || chosen >= tables.size())
        throw DecodeError(
            fmt::format("it has no table '{}'", options.table),
            fmt::format("Give --table a number from 1 to {}, or the start of one of: {}",
                        titles.size(), joined(titles)));
    const auto index = static_cast<std::size_t>(chosen);
    Trace trace = std::move(tables[index].trace);
    for (std::size_t i = 0; options.table.empty() && i < tables.size(); ++i) {
        if (i != index)
            trace.unread.push_back({fmt::format("the table '{}'", titles[i]),
                                    hashOfTable(tables[i].trace), false, std::to_string(i + 1)});
    }
    if (tables.size() > 1)
        trace.notes.push_back(fmt::format("its table '{}' is read; --table chooses among {}",
                                          titles[index], joined(titles)));
    return trace;
}

void checkTableSize(Index signals, Index rows)
{
    if (signals > maxColumns)
        throw DecodeError(fmt::format("it has more than {} signals", countText(maxColumns)),
                          "Save fewer of them");
    if (signals > 0 && rows > maxDecodedBytes / Index{sizeof(double)} / signals)
        throw DecodeError("its signals would take more than 16 GiB",
                          "Save fewer of them, or a shorter run");
}

} // namespace deltascope::core
