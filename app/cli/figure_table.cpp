#include "app/cli/figure_table.h"

#include "app/cli/terminal.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/report/wording.h"

namespace deltascope::cli {

const core::Figure& parseSortKey(std::string_view text)
{
    std::vector<std::string> names;
    for (const core::Figure& figure : core::allFigures()) {
        if (figure.metric && figure.metric->family == text)
            return figure;
        names.emplace_back(figure.name);
    }
    return core::allFigures()[core::chooseWord("--sort", text, names)];
}

std::string figureTable(std::span<const core::PairResult> results, const core::Figure* key)
{
    std::vector<const core::PairResult*> order = core::worstFirst(results);
    std::ranges::reverse(order);
    if (key)
        std::ranges::stable_sort(order,
                                 [&](auto* a, auto* b) { return orderBy(*key, true, *a, *b) < 0; });
    const std::vector<const core::Figure*> columns = core::figureColumns(order, key);

    std::vector<Row> rows{{"best first", "verdict"}};
    for (const core::Figure* column : columns)
        rows.front().emplace_back(column->name);
    for (const core::PairResult* result : order) {
        Row& row =
            rows.emplace_back(Row{printable(result->name), std::string(nameOf(result->verdict))});
        for (const core::Figure* column : columns) {
            const std::optional<double> value = column->of(*result);
            row.push_back(value ? column->text(*value) : "-");
        }
    }
    return table(rows);
}

} // namespace deltascope::cli
