#include "core/base/machine.h"
#include "core/base/text.h"
#include "core/report/json_value.h"
#include "core/report/report.h"
#include "core/report/wording.h"

#include <fmt/core.h>
#include <kainjow/mustache.hpp>

extern "C" {
#include <b64/cencode.h>
}

#include <cmath>
#include <map>
#include <numeric>

namespace deltascope::core {

namespace {

namespace mustache = kainjow::mustache;
using Data = mustache::data;

constexpr std::string_view pageTemplate =
#include "report.html.inc"
    ;
constexpr const char* style =
#include "report.css.inc"
    ;
constexpr const char* script =
#include "report_list.js.inc"
#include "report_review.js.inc"
#include "report_viewer.js.inc"
    ;

/// The template's parts are rendered one by one, so that no tree of all pairs is ever built.
constexpr std::string_view pairStart = "<!-- each pair -->\n";
constexpr std::string_view pairEnd = "<!-- end of each pair -->\n";
/// Beyond so many pairs, tables are left to the JSON result.
constexpr std::size_t mostDetailed = 1000;

std::string base64(const std::string& bytes)
{
    std::string text(2 * bytes.size() + 8, '\0');
    base64_encodestate state{};
    base64_init_encodestate(&state);
    int length =
        base64_encode_block(bytes.data(), static_cast<int>(bytes.size()), text.data(), &state);
    length += base64_encode_blockend(text.data() + length, &state);
    text.resize(length);
    return text;
}

/// An empty value is false, and leaves its section out.
Data fields(std::initializer_list<std::pair<const char*, std::string>> values)
{
    Data data;
    for (const auto& [name, value] : values)
        data.set(name, value.empty() ? Data(false) : Data(readable(value)));
    return data;
}

template <class Items, class Convert>
Data listOf(const Items& items, const Convert& convert)
{
    Data list(Data::type::list);
    for (const auto& item : items)
        list.push_back(convert(item));
    return list;
}

Data textData(const std::string& text)
{
    return fields({{"text", text}});
}

Data factData(const Fact& fact)
{
    return fields({{"label", fact.label}, {"value", fact.value}});
}

Data tableData(const Table& table)
{
    if (table.empty())
        return {false};
    Data data;
    data.set("head", listOf(table.front(), textData));
    data.set("rows", listOf(std::span(table).subspan(1),
                            [](const auto& row) { return Data("cells", listOf(row, textData)); }));
    return data;
}

Data picturesData(const Pictures& pictures, const std::string& caption)
{
    Data data = fields({{"caption", caption},
                        {"area-width", std::to_string(pictures.area.width)},
                        {"area-height", std::to_string(pictures.area.height)}});

    for (const auto& [name, bytes] : {std::pair{"reference-image", &pictures.reference},
                                      {"test-image", &pictures.test},
                                      {"difference-image", &pictures.difference}}) {

        data.set(name, bytes->empty() ? Data(false)
                                      : Data((isJpeg(*bytes) ? "jpeg;base64," : "png;base64,") +
                                             base64(*bytes)));
    }
    const std::string caveat = picturesCaveat(pictures);
    data.set("caveat", caveat.empty() ? Data(false) : Data(caveat));
    data.set("wide", isWide(pictures));
    return data;
}

Data boxData(Rect box, std::size_t number)
{
    return fields({{"number", std::to_string(number)},
                   {"x", std::to_string(box.x)},
                   {"y", std::to_string(box.y)},
                   {"width", std::to_string(box.width)},
                   {"height", std::to_string(box.height)}});
}

Data overviewData(const PairResult& result)
{
    const Pictures& overview = result.image().pictures.front();
    Data data = picturesData(overview, toText(overview.area.size()));
    data.set("both", !overview.difference.empty());
    Data boxes(Data::type::list);
    for (const auto& [number, box] : numberedBoxes(result, overview.page))
        boxes.push_back(boxData(box, number));
    data.set("boxes", boxes);
    data.set("unsteady", listOf(result.unsteady, [](Rect box) { return boxData(box, 0); }));
    data.set("steadiness", !result.unsteady.empty());
    data.set("moves", hasMoves(result.image().changes));
    data.set("place", showsChanges(result) ? "Change" : "Region");
    return data;
}

/// Where a crop is laid over an overview that is less exact than it: "x y dx dy".
Data patchOf(const Pictures& crop, const Pictures& overview)
{
    const auto isExact = [](const Pictures& each) {
        return each.size == each.area.size() && !isJpeg(each.reference) && !isJpeg(each.test);
    };
    if (isExact(overview) || !isExact(crop) || crop.page != overview.page ||
        crop.layer != overview.layer)
        return {false};
    return fmt::format("{} {} {} {}", crop.area.x, crop.area.y, crop.shift.x, crop.shift.y);
}

/// What a saved decision names the pair by. Empty if there is nothing to decide.
std::string decisionKeyText(const PairResult& result)
{
    if (result.verdict == Verdict::Pass || result.review.decision == Decision::Approved ||
        (result.referenceHash + result.testHash).empty())
        return {};
    const Json key{{"name", result.name},
                   {"reference_hash", result.referenceHash},
                   {"test_hash", result.testHash}};
    return key.dump(-1, ' ', true, Json::error_handler_t::replace);
}

/// For the filter. Of very many, only the worst.
std::string signalNames(const PairResult& result)
{
    constexpr std::size_t longest = 2000;
    std::string names;
    if (result.kind == PairKind::Trace) {
        for (const std::size_t index : signalsWorstFirst(result))
            names += names.size() < longest ? result.channels[index].name + ' ' : "";
    }
    return names;
}

void addDetails(const PairResult& result, Data& data)
{
    const std::vector<Fact> figures = figureFacts(result);
    data.set("figures", figures.empty() ? Data(false) : Data("facts", listOf(figures, factData)));
    data.set("channels", tableData(channelTableOf(result, 40)));
    data.set("places", tableData(placeTableOf(result, 20)));
    if (!result.image().pictures.empty()) {
        data.set("overview", overviewData(result));
        const std::span<const Pictures> pictures = result.image().pictures;
        data.set("crops", listOf(pictures.subspan(1), [&](const Pictures& crop) {
                     Data shown = picturesData(crop, cropCaption(result, crop));
                     shown.set("number", std::to_string(crop.number));
                     shown.set("unlisted", &crop > pictures.data() +
                                                       std::min(listedCrops, pictures.size() - 1));
                     shown.set("patch", patchOf(crop, pictures.front()));
                     return shown;
                 }));
    }
    // As an image, a plot can run nothing, whatever a signal is called.
    data.set("plots", listOf(result.trace().plots, [](const Plot& plot) {
                 return fields({{"caption", plot.caption}, {"svg", base64(plot.svg)}});
             }));
}

/// "name=number" for each of the pair's metrics, where a higher number is worse.
std::string sortKeysOf(const PairResult& result)
{
    std::vector<std::string> keys;
    for (const auto& [metric, figure] : listed(result.metrics)) {
        const double off = metric->isSigned()          ? std::abs(figure)
                           : std::isinf(metric->ideal) ? -figure
                                                       : metric->ideal - figure;
        const double key = metric->worse == Metric::Worse::Higher ? figure : off;
        keys.push_back(fmt::format(
            "{}={:.7g}", metric->name,
            std::isfinite(key) ? key : std::numeric_limits<float>::max() * (key < 0 ? -1 : 1)));
    }
    return joined(keys, "&");
}

/// The metrics that some pair has.
Data ordersOf(std::span<const PairResult> results)
{
    MetricValues present;
    for (const PairResult& result : results)
        present.insert(result.metrics.begin(), result.metrics.end());
    return listOf(listed(present), [](const auto& entry) {
        return fields(
            {{"key", std::string(entry.first->name)}, {"label", std::string(entry.first->label)}});
    });
}

Data pairData(const PairResult& result, std::size_t rank, Index alike)
{
    const bool passed = result.verdict == Verdict::Pass;
    const Decision decision = result.review.decision;
    Data data =
        fields({{"name", result.name},
                {"verdict", std::string(nameOf(result.verdict))},
                {"gist", headlineOf(result)},
                {"keys", sortKeysOf(result)},
                {"decision", decision == Decision::Undecided ? "" : std::string(nameOf(decision))},
                {"noted", result.notes.empty() ? "" : countText(std::ssize(result.notes), "note")},
                {"comment", result.review.comment},
                {"decided", decisionText(result.review)},
                {"time", result.review.time},
                {"key", decisionKeyText(result)},
                {"test", result.label},
                {"signals", signalNames(result)},
                {"mark", result.flaky               ? "flaky"
                         : result.tied              ? "unsteady"
                         : excuseOf(result).empty() ? ""
                                                    : "by " + std::string(excuseOf(result))},
                {"before", isApprovedChange(result) ? "Before" : "Reference"},
                {"after", isApprovedChange(result) ? "After" : "Test"},
                {"diagnosis",
                 headlineOf(result) == gistOf(result) ? whatChangedText(result) : gistOf(result)},
                {"suggestion", result.suggestion ? optionsText(*result.suggestion) : ""},
                {"change", alike > 1 ? changeSignature(result) : ""},
                {"alike", countText(alike - 1, "other pair")}});
    data.set("notes", listOf(result.notes, textData));
    data.set("files", listOf(fileFacts(result), factData));
    data.set("metadata", tableData(metadataTableOf(result, rank < mostDetailed ? 40 : 3)));
    if (rank < mostDetailed &&
        (!passed || result.maxError > 0 || isApprovedChange(result) || rank == 0))
        addDetails(result, data);
    return data;
}

Data runData(std::span<const PairResult> results, const RunInfo& info)
{
    using enum Verdict;
    Data data = fields({{"outcome", outcomeText(results)}});
    data.set("style", style);
    data.set("script", script);
    data.set("suite", results.size() > 1);
    data.set("orders", ordersOf(results));
    data.set("sortable",
             std::ranges::any_of(results, [](auto& result) { return !result.metrics.empty(); }));
    data.set("approvable", info.since.empty());
    data.set("facts", listOf(runFacts(results, info), factData));
    data.set("summary", listOf(std::array{Error, Fail, Missing, New, Pass}, [&](Verdict verdict) {
                 const Index count = std::ranges::count(results, verdict, &PairResult::verdict);
                 return fields({{"verdict", std::string(nameOf(verdict))},
                                {"count", countText(count)},
                                {"share", count > 0 ? std::to_string(count) : ""}});
             }));
    return data;
}

} // namespace

std::string htmlReport(std::span<const PairResult> results, const RunInfo& info)
{
    const std::size_t start = pageTemplate.find(pairStart);
    const std::size_t end = pageTemplate.find(pairEnd);
    const auto part = [](std::size_t from, std::size_t to) {
        return mustache::mustache(std::string(pageTemplate.substr(from, to - from)));
    };
    std::map<std::string, Index> changes;
    for (const PairResult& result : results)
        changes[changeSignature(result)] += result.verdict == Verdict::Fail ? 1 : 0;

    // With more findings than a few, their list comes before any one of them.
    const bool few = std::ranges::count_if(results, isFinding) <= 2;
    const Data run = runData(results, info);
    const std::vector<const PairResult*> ranked = worstFirst(results);
    std::vector<std::string> pieces(ranked.size() + 1);
    // Pictures make the first pairs the slowest, so the ranks are dealt out in turn.
    const std::size_t tasks = std::min<std::size_t>(usableCores(), ranked.size());
    parallelFor(static_cast<Index>(tasks), [&](std::size_t task) {
        mustache::mustache pair = part(start + pairStart.size(), end);
        for (std::size_t rank = task; rank < ranked.size(); rank += tasks) {
            const PairResult& result = *ranked[rank];
            Data data = pairData(result, rank, changes.at(changeSignature(result)));
            data.set("open", results.size() == 1 || (few && isFinding(result)));
            pair.render(data, [&](const std::string& text) { pieces[rank] += text; });
        }
    });
    pieces.back() = part(end + pairEnd.size(), pageTemplate.size()).render(run);

    std::string page = part(0, start).render(run);
    page.reserve(std::transform_reduce(pieces.begin(), pieces.end(), page.size(), std::plus(),
                                       [](const std::string& piece) { return piece.size(); }));
    for (std::string& piece : pieces)
        page += std::exchange(piece, {});
    return page;
}

} // namespace deltascope::core
