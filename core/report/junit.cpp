#include "core/base/text.h"
#include "core/report/report.h"
#include "core/report/wording.h"

#include <fmt/core.h>
#include <pugixml.hpp>

#include <sstream>

namespace deltascope::core {

namespace {

void set(pugi::xml_node node, const char* name, std::string_view value)
{
    node.append_attribute(name) = readable(value).c_str();
}

std::string linesOf(const Table& table)
{
    std::string text;
    for (std::size_t row = 1; row < table.size(); ++row) {
        std::vector<std::string> cells;
        for (std::size_t column = 0; column < table[row].size(); ++column) {
            if (!table[row][column].empty())
                cells.push_back(table[0][column] + ": " + table[row][column]);
        }
        text += joined(cells, "; ") + '\n';
    }
    return text;
}

std::string remarksOf(const PairResult& result)
{
    std::string text;
    for (const std::string& note : result.notes)
        text += "Note: " + note + '\n';
    for (const std::string& line : metadataLines(result, 20))
        text += "Metadata: " + line + '\n';
    return text;
}

std::string failureText(const PairResult& result)
{
    std::string text = gistOf(result) + '\n';
    if (const std::string what = whatChangedText(result); !what.empty())
        text += what + '\n';
    text += remarksOf(result);
    for (const auto& facts : {figureFacts(result), fileFacts(result)}) {
        for (const Fact& fact : facts)
            text += fmt::format("{}: {}\n", fact.label, fact.value);
    }
    text += linesOf(channelTableOf(result, 20)) + linesOf(placeTableOf(result, 5));
    if (result.suggestion)
        text += "It would pass with: " + optionsText(*result.suggestion) + '\n';
    return text;
}

void addCase(pugi::xml_node suite, const PairResult& result)
{
    pugi::xml_node test = suite.append_child("testcase");
    set(test, "classname", fmt::format("deltascope.{}", nameOf(result.kind)));
    set(test, "name", result.name);
    set(test, "time", "0");
    if (result.verdict != Verdict::Pass) {
        pugi::xml_node fault =
            test.append_child(result.verdict == Verdict::Error ? "error" : "failure");
        set(fault, "type", nameOf(result.verdict));
        set(fault, "message", gistOf(result));
        fault.text() = readable(failureText(result)).c_str();
    }
    std::string output = excuseOf(result).empty() ? "" : gistOf(result) + '\n';
    output += result.verdict == Verdict::Pass ? remarksOf(result) : "";
    if (!result.review.isEmpty())
        output += fmt::format("Review: {}\n{}\n{}", nameOf(result.review.decision),
                              result.review.comment, decisionText(result.review));
    if (!output.empty())
        test.append_child("system-out").text() = readable(output).c_str();
}

} // namespace

std::string junitReport(std::span<const PairResult> results, const RunInfo& info)
{
    const Index errors = std::ranges::count(results, Verdict::Error, &PairResult::verdict);
    const Index passes = std::ranges::count(results, Verdict::Pass, &PairResult::verdict);
    pugi::xml_document document;
    pugi::xml_node root = document.append_child("testsuites");
    pugi::xml_node suite = root.append_child("testsuite");
    for (const pugi::xml_node node : {root, suite}) {
        set(node, "name", "deltascope");
        set(node, "tests", std::to_string(results.size()));
        set(node, "failures", std::to_string(std::ssize(results) - errors - passes));
        set(node, "errors", std::to_string(errors));
    }
    set(suite, "skipped", "0");
    set(suite, "timestamp", info.time);
    pugi::xml_node properties = suite.append_child("properties");
    for (const Fact& fact : runFacts(results, info)) {
        const pugi::xml_node property = properties.append_child("property");
        set(property, "name", fact.label);
        set(property, "value", fact.value);
    }
    for (const PairResult& result : results)
        addCase(suite, result);

    std::ostringstream text;
    document.save(text, "  ");
    return std::move(text).str();
}

} // namespace deltascope::core
