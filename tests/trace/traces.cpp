#include "tests/trace/traces.h"

#include "core/base/dates.h"
#include "core/base/text.h"
#include "core/model/backend.h"
#include "core/trace/read/cells.h"
#include "core/trace/words.h"
#include "tests/support/backend.h"

#include <fmt/core.h>

namespace deltascope::testing {

using namespace core;

Options traceOptions(std::string_view words)
{
    Options options;
    Cells cells;
    splitCells(words, ' ', cells);
    std::erase(cells, "");
    for (const std::string_view word : cells) {
        const std::size_t equals = word.find('=');
        std::ranges::find(optionSpecs(), word.substr(0, equals), &OptionSpec::name)
            ->apply(options, word.substr(equals + 1));
    }
    return options;
}

Trace traceFrom(std::string_view content, std::string_view options)
{
    return readTrace(Input("file", asBytes(content)), traceOptions(options));
}

Trace traceOf(const Numbers& times, const Numbers& values)
{
    Trace trace;
    trace.named = true;
    if (!times.empty()) {
        trace.columns.push_back({"t", "s", Samples(times)});
        trace.axisColumn = 0;
    }
    trace.columns.push_back({"y", "V", Samples(values)});
    return trace;
}

ComparedTraces comparedTraces(const Trace& reference, const Trace& test, std::string_view options)
{
    Comparison comparison(loaded(TracePair{reference, test}), backendUnderTest());
    PairResult result = comparison.evaluate(traceOptions(options));
    comparison.explain(result, {{Extra::Diagnosis, Extra::Suggestion, Extra::Pictures}});
    return comparison.traces(result);
}

std::string verdictOf(std::string_view reference, std::string_view test, const std::string& options)
{
    return outcomeOf([&] {
        const PairResult result =
            comparedTraces(traceFrom(reference, options), traceFrom(test, options), options)
                .result();
        return fmt::format("{} {}/{} max {}", nameOf(result.verdict), result.differing,
                           result.compared, result.maxError);
    });
}

std::string summaryOf(const Trace& trace)
{
    std::vector<std::string> columns;
    for (const Signal& column : trace.columns) {
        std::vector<std::string> values;
        for (Index row = 0; row < trace.rows(); ++row) {
            const Exact value = column.samples.at(row);
            values.push_back(column.words   ? wordText(*column.words, static_cast<double>(value))
                             : column.dates ? momentText(value)
                             : value.magnitude() > 1e15
                                 ? value.text()
                                 : fmt::format("{:.12g}", static_cast<double>(value)));
            if (isComplex(column.samples.type()))
                values.back() += fmt::format(
                    "{:+.12g}i", static_cast<double>(column.samples.at(row, Part::Imaginary)));
        }
        columns.push_back(
            fmt::format("{}{}{}={}", trace.axisColumn == columns.size() ? "*" : "", column.name,
                        column.unit.empty() ? "" : "[" + column.unit + "]", joined(values, ",")));
    }
    return joined(columns, " ");
}

std::string outcomeOf(const std::function<std::string()>& work)
try {
    return work();
} catch (const Error& error) {
    return error.what();
}

} // namespace deltascope::testing
