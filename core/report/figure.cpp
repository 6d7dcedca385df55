#include "core/report/figure.h"

#include "core/base/text.h"

#include <cmath>

namespace deltascope::core {

namespace {

constexpr std::string_view differingName = "differing";

std::optional<double> valueIn(const MetricValues& values, std::string_view name)
{
    const auto found = values.find(name);
    return found == values.end() || std::isnan(found->second) ? std::nullopt
                                                              : std::optional(found->second);
}

} // namespace

std::optional<double> Figure::of(const PairResult& result) const
{
    if (metric)
        return valueIn(result.metrics, name);
    if (result.pages.empty())
        return std::nullopt;
    return name == differingName ? static_cast<double>(result.differing) : result.maxError;
}

std::vector<std::optional<double>> Figure::byPage(const PairResult& result) const
{
    std::vector<std::optional<double>> values(result.pages.size());
    for (const ChannelResult& channel : result.channels) {
        std::optional<double> value = channel.maxError;
        if (metric)
            value = valueIn(channel.metrics, name);
        else if (name == differingName)
            value = result.pages.at(channel.page).differing;
        if (auto& worst = values.at(channel.page); value && (!worst || isWorse(*value, *worst)))
            worst = value;
    }
    return values;
}

bool Figure::isWorse(double value, double other) const
{
    return metric ? metric->isWorse(value, other) : value > other;
}

std::string Figure::text(double value) const
{
    if (metric)
        return metric->text(value);
    return name == differingName ? countText(std::llround(value)) : figureText(value);
}

std::span<const Figure> allFigures()
{
    static const std::vector<Figure> figures = [] {
        std::vector<Figure> rows{{differingName, "Differing"}, {"max_error", "Max error"}};
        for (const Metric& metric : allMetrics())
            rows.push_back({metric.name, metric.label, &metric});
        return rows;
    }();
    return figures;
}

const Figure* figureNamed(std::string_view name)
{
    const auto found = std::ranges::find(allFigures(), name, &Figure::name);
    return found == allFigures().end() ? nullptr : &*found;
}

std::vector<const Figure*> figureColumns(std::span<const PairResult* const> results,
                                         const Figure* sorting)
{
    std::vector<const Figure*> columns;
    for (const Figure& figure : allFigures()) {
        const bool wanted = figure.leads() || &figure == sorting;
        if (std::ranges::any_of(results, [&](const PairResult* result) {
                return figure.of(*result) &&
                       (wanted || result->options.limits.contains(figure.name));
            }))
            columns.push_back(&figure);
    }
    return columns;
}

std::weak_ordering orderBy(const Figure& figure, bool bestFirst, const PairResult& first,
                           const PairResult& second)
{
    const std::optional<double> a = figure.of(first);
    const std::optional<double> b = figure.of(second);
    if (!a || !b)
        return b.has_value() <=> a.has_value();
    const auto worstFirst = figure.isWorse(*b, *a) <=> figure.isWorse(*a, *b);
    return bestFirst ? 0 <=> worstFirst : worstFirst;
}

} // namespace deltascope::core
