#include "app/cli/figure_table.h"

#include "app/cli/terminal.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/report/wording.h"

#include <cmath>

namespace deltascope::cli {

namespace {

std::vector<SortKey> allSortKeys()
{
    std::vector<SortKey> keys{{"differing"}, {"max_error"}};
    for (const core::Metric& metric : core::allMetrics())
        keys.push_back({metric.name, &metric});
    return keys;
}

std::optional<double> figureFor(const SortKey& key, const core::PairResult& result)
{
    if (result.pages.empty())
        return std::nullopt;
    if (!key.metric)
        return key.name == "differing" ? static_cast<double>(result.differing) : result.maxError;
    const auto found = result.metrics.find(key.name);
    return found == result.metrics.end() || std::isnan(found->second)
               ? std::nullopt
               : std::optional(found->second);
}

/// Pairs without the figure come last.
bool isBetter(const SortKey& key, const core::PairResult& first, const core::PairResult& second)
{
    const std::optional<double> a = figureFor(key, first);
    const std::optional<double> b = figureFor(key, second);
    if (!a || !b)
        return a.has_value();
    return key.metric ? key.metric->isWorse(*b, *a) : *a < *b;
}

/// A family shows its first figure, and those that sort or judge.
bool isShown(const SortKey& column, std::span<const core::PairResult> results,
             const std::optional<SortKey>& key)
{
    const bool wanted = !column.metric || column.metric == column.metric->relatives().data() ||
                        (key && key->name == column.name);
    return std::ranges::any_of(results, [&](const core::PairResult& result) {
        return figureFor(column, result) && (wanted || result.options.limits.contains(column.name));
    });
}

} // namespace

SortKey parseSortKey(std::string_view text)
{
    const std::vector<SortKey> keys = allSortKeys();
    std::vector<std::string> names;
    for (const SortKey& key : keys) {
        if (key.metric && key.metric->family == text)
            return key;
        names.emplace_back(key.name);
    }
    return keys.at(core::chooseWord("--sort", text, names));
}

std::string figureTable(std::span<const core::PairResult> results,
                        const std::optional<SortKey>& key)
{
    std::vector<const core::PairResult*> order = core::worstFirst(results);
    std::ranges::reverse(order);
    if (key)
        std::ranges::stable_sort(order, [&](auto* a, auto* b) { return isBetter(*key, *a, *b); });
    std::vector<SortKey> columns = allSortKeys();
    std::erase_if(columns, [&](const SortKey& column) { return !isShown(column, results, key); });

    std::vector<Row> rows{{"best first", "verdict"}};
    for (const SortKey& column : columns)
        rows.front().emplace_back(column.name);
    for (const core::PairResult* result : order) {
        Row& row =
            rows.emplace_back(Row{printable(result->name), std::string(nameOf(result->verdict))});
        for (const SortKey& column : columns) {
            if (const std::optional<double> figure = figureFor(column, *result); !figure)
                row.emplace_back("-");
            else
                row.push_back(column.metric ? column.metric->text(*figure)
                                            : core::figureText(*figure));
        }
    }
    return table(rows);
}

} // namespace deltascope::cli
