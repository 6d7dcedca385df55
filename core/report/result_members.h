#pragma once

#include "core/report/json_value.h"
#include "core/report/report.h"

/// The members of a JSON result, listed once for writing and for reading. `io` stands for one JSON
/// object, and is the writer of json.cpp or the reader of read_result.cpp:
///
///     io(key, value)              one member
///     io.has(key, written)        whether an optional member is there: `written` if writing
///     io.exact(key, value)        a name, a path or options, which need not be UTF-8
///     io.derived(key, value)      a member that follows from others, and is only written
///     io[key]                     a member that is an object
///     io.list(key, items, each)   an array of objects
///     io.held(optional)           its value, which the reader first creates

namespace deltascope::core {

void placeMembers(auto io, const std::string& rowKey, const std::string& timeKey, const Axis& axis,
                  auto& place)
{
    io(rowKey, place.row);
    io.position(timeKey, axis, place);
}

/// A pair that has one page does not number it.
void pageMember(auto io, const PairResult& result, auto& page)
{
    if (io.has("page", !result.pages.at(0).name.empty()))
        io("page", page);
    std::ignore = result.pages.at(page);
}

void channelMembers(auto io, auto& channel)
{
    io("name", channel.name);
    io("max_error", channel.maxError);
    io("relative_inf_norm", channel.relativeInfNorm);
    io("mean_error", channel.meanError);
    io("rms_error", channel.rmsError);
    io("psnr", channel.psnr);
    for (const Metric& metric : allMetrics())
        io.figure(metric.name, channel.metrics);
}

void changeMembers(auto io, const PairResult& result, auto& change)
{
    io.word("kind", change.kind, allChangeKinds);
    pageMember(io, result, change.page);
    io(change.kind == Change::Kind::Inserted ? "place_in_reference" : "reference",
       change.reference);
    io(change.kind == Change::Kind::Removed ? "place_in_test" : "test", change.test);
    if (change.kind == Change::Kind::Moved) {
        io.derived("dx", change.shift().x);
        io.derived("dy", change.shift().y);
    } else {
        io("differing", change.differing);
    }
    if (change.kind == Change::Kind::Changed)
        io("max_error", change.maxError);
    for (const auto& [key, flag] : {std::pair{"blank", &change.blank},
                                    {"faint", &change.faint},
                                    {"pushed", &change.pushed}}) {
        if (io.has(key, *flag))
            io(key, *flag);
    }
    io("description", change.description);
    io("fingerprint", change.fingerprint);
}

void imageMembers(auto io, auto& result, auto& details)
{
    io.list("pages", result.pages, [](auto entry, auto& page) {
        if (entry.has("name", !page.name.empty()))
            entry("name", page.name);
        entry("reference_size", page.referenceSize);
        entry("test_size", page.testSize);
        entry("differing", page.differing);
    });
    io.list("channels", result.channels, [&](auto entry, auto& channel) {
        channelMembers(entry, channel);
        pageMember(entry, result, channel.page);
        entry("at", channel.at);
    });
    io.list("regions", details.regions, [&](auto entry, auto& region) {
        pageMember(entry, result, region.page);
        entry("x", region.box.x);
        entry("y", region.box.y);
        entry("width", region.box.width);
        entry("height", region.box.height);
        entry("differing", region.differing);
        entry("max_error", region.maxError);
    });
    if (io.has("changes", result.verdict == Verdict::Fail))
        io.list("changes", details.changes,
                [&](auto entry, auto& change) { changeMembers(entry, result, change); });
}

void traceMembers(auto io, auto& result, auto& page, auto& details)
{
    auto& axis = details.axis;
    io("reference_rows", page.referenceSize.width);
    io("test_rows", page.testSize.width);
    if (io.has("axis", axis.kind != Axis::Kind::Rows))
        io("axis", axis);
    const auto extreme = [&](auto side, const std::string& key, auto& found) {
        side(key, found.value);
        placeMembers(side, key + "_at", key + "_time", axis, found.at);
    };
    const auto signalMembers = [&](auto entry, auto& channel) {
        auto& signal = entry.held(channel.signal);
        channelMembers(entry, channel);
        placeMembers(entry, "at", "time", axis, signal.worst);
        entry("unit", signal.unit);
        entry("complex", signal.complex);
        entry("differing", signal.differing);
        if (entry.has("limit", !signal.limit.empty())) {
            entry("limit", signal.limit);
            entry("passes", signal.passes);
            entry("words", signal.words);
            entry("dates", signal.dates);
        }
        extreme(entry["reference"], "min", signal.referenceMin);
        extreme(entry["reference"], "max", signal.referenceMax);
        extreme(entry["test"], "min", signal.testMin);
        extreme(entry["test"], "max", signal.testMax);
    };
    if (io.has("channels", !result.channels.empty()))
        io.list("channels", result.channels, signalMembers);
    io("interval_count", details.intervalCount);
    const auto intervalMembers = [&](auto entry, auto& interval) {
        entry.channel("channel", result, interval.channel);
        placeMembers(entry, "first", "first_time", axis, interval.first);
        placeMembers(entry, "last", "last_time", axis, interval.last);
        entry("max_error", interval.maxError);
        placeMembers(entry, "at", "time", axis, interval.worst);
        if (entry.has("parts", interval.parts > 1))
            entry("parts", interval.parts);
    };
    io.list("intervals", details.intervals, intervalMembers);
    if (io.has("merged_intervals", true))
        io.list("merged_intervals", details.merged, intervalMembers);
}

void pairMembers(auto io, auto& result)
{
    io.exact("name", result.name);
    io.side("reference", result.reference);
    io.side("test", result.test);
    for (const auto& [key, text] : {std::pair{"baseline", &result.baseline},
                                    {"reference_hash", &result.referenceHash},
                                    {"test_hash", &result.testHash}}) {
        if (io.has(key, !text->empty()))
            io.exact(key, *text);
    }
    io.word("kind", result.kind, allKinds);
    io.word("verdict", result.verdict, allVerdicts);
    io("reasons", result.reasons);
    io("notes", result.notes);
    io.exact("options", result.options);
    if (io.has("label", !result.label.empty()))
        io("label", result.label);
    if (io.has("flaky", result.flaky))
        io("flaky", result.flaky);
    if (io.has("tied", result.tied))
        io("tied", result.tied);
    if (io.has("unsteady", !result.unsteady.empty()))
        io.list("unsteady", result.unsteady, [](auto entry, auto& box) { entry("box", box); });
    // A pair that was not compared has no figures, rather than zeros that look like a pass.
    if (!io.has("compared", !result.pages.empty()))
        return;
    io("compared", result.compared);
    io("differing", result.differing);
    io("excused", result.excused);
    io("non_finite", result.nonFinite);
    io("max_error", result.maxError);
    io("relative_inf_norm", result.relativeInfNorm);
    io.figure("ssim", result.metrics); // Scripts read it here since the first release.
    if (io.has("metrics", true))
        io("metrics", result.metrics);
    if (io.has("metadata", true)) {
        io.list("metadata", result.metadata, [](auto entry, auto& change) {
            entry("name", change.name);
            entry("reference", change.reference);
            entry("test", change.test);
        });
    }
    io.details(result);
    if (io.has("suggestion", result.suggestion.has_value()))
        io("suggestion", io.held(result.suggestion));
}

void runMembers(auto io, auto& info)
{
    const auto optional = [&](const char* key, auto& value) {
        if (io.has(key, true))
            io(key, value);
    };
    optional("time", info.time);
    for (const auto& [key, folder] : {std::pair{"directory", &info.directory},
                                      {"reference_folder", &info.referenceFolder},
                                      {"test_folder", &info.testFolder}}) {
        if (io.has(key, true))
            io.exact(key, *folder);
    }
    if (io.has("shard", info.shard.has_value())) {
        auto& shard = io.held(info.shard);
        io["shard"]("index", shard.index);
        io["shard"]("count", shard.count);
        io["shard"]("suite", shard.suite);
        if (io["shard"].has("options", !shard.options.empty()))
            io["shard"]("options", shard.options);
    }
    optional("skipped", info.skipped);
    optional("skipped_differing", info.skippedDiffering);
    if (io.has("disposable", info.disposable))
        io("disposable", info.disposable);
    if (io.has("since", !info.since.empty()))
        io("since", info.since);
}

} // namespace deltascope::core
