#include "core/suite/stored_results.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/model/input.h"
#include "core/suite/staleness.h"

#include <fmt/core.h>

#include <map>

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

/// 0 unless the whole text is a number.
Index numberOf(std::string_view text)
{
    const auto number = parseInteger(text);
    return number && *number < 0x1p31 ? static_cast<Index>(*number) : 0;
}

/// Masks and accepted files count by their content, since their paths vary between machines.
std::string hashOfOptions(std::span<const Entry> entries)
{
    std::map<fs::path, std::string> hashes;
    const auto contentOf = [&](const fs::path& file) {
        const auto [known, isNew] = hashes.try_emplace(file);
        if (isNew)
            known->second = "file-" + hashOfFile(file);
        return known->second;
    };
    std::string text;
    for (const Entry& entry : entries) {
        for (const Setting& setting : settingsOf(entry.options))
            text += setting.name + '\0' + withPath(setting, contentOf).value + '\0';
        text += '\n';
    }
    return hashOf(asBytes(text));
}

void requireOneSuite(const std::optional<Shard>& shard, const fs::path& file,
                     const std::optional<Shard>& first, const fs::path& firstFile)
{
    if (shard.has_value() != first.has_value() || (shard && shard->count != first->count))
        throw Error(file.string(), "it was not split in the same way as " + firstFile.string(),
                    "Give every run --shard with the same N");
    if (shard && shard->suite != first->suite)
        throw Error(file.string(), "its run saw other files than that of " + firstFile.string(),
                    "Run every shard on the whole of the same folders");
    if (shard && !shard->options.empty() && !first->options.empty() &&
        shard->options != first->options)
        throw Error(file.string(), "it was made under other options than " + firstFile.string(),
                    "Give every shard the same tolerances, config and masks");
}

void requireAll(const std::map<Index, fs::path>& seen, Index count)
{
    constexpr std::size_t longestList = 20;
    std::vector<std::string> missing;
    for (Index index = 1; index <= count && missing.size() < longestList; ++index) {
        if (!seen.contains(index))
            missing.push_back(fmt::format("{}/{}", index, count));
    }
    if (!missing.empty())
        throw Error("merge",
                    fmt::format("{} missing: {}", missing.size() == 1 ? "a shard is" : "shards are",
                                joined(missing)),
                    "Name the result of every shard");
}

} // namespace

Shard parseShard(std::string_view text)
{
    const std::size_t slash = text.find('/');
    Shard shard{numberOf(text.substr(0, slash)), numberOf(text.substr(slash + 1)), {}};
    if (slash == std::string_view::npos || shard.index < 1 || shard.index > shard.count)
        rejectValue("--shard", text, "I/N with I from 1 to N, such as 2/8");
    return shard;
}

void keepShard(Suite& suite, Shard shard)
{
    shard.options = hashOfOptions(suite.entries);
    std::string names;
    std::vector<Entry> kept;
    for (Index i = 0; Entry & entry : suite.entries) {
        names += entry.name + '\0';
        if (i++ % shard.count == shard.index - 1)
            kept.push_back(std::move(entry));
    }
    shard.suite = hashOf(asBytes(names));
    suite.entries = std::move(kept);
    suite.info.shard = std::move(shard);
}

RunResult mergeResults(std::span<const fs::path> files)
{
    RunResult whole;
    std::map<Index, fs::path> seen;
    std::set<std::string> differing;
    for (const fs::path& file : files) {
        RunResult part = readResult(file);
        const std::optional<Shard>& shard = part.info.shard;
        if (&file == files.data())
            whole.info = part.info;
        else if (!shard)
            whole.info.skipped += part.info.skipped;
        std::ranges::copy(part.info.skippedDiffering, std::inserter(differing, differing.end()));
        requireOneSuite(shard, file, whole.info.shard, files.front());
        if (shard && !seen.emplace(shard->index, file).second)
            throw Error(file.string(),
                        fmt::format("shard {}/{} is repeated, after {}", shard->index, shard->count,
                                    seen[shard->index].string()),
                        "Name each shard's result once");
        if (shard)
            requireCurrent(part, file);
        whole.info.time = std::max(whole.info.time, part.info.time);
        std::ranges::move(part.pairs, std::back_inserter(whole.pairs));
    }
    if (whole.info.shard) {
        requireAll(seen, whole.info.shard->count);
        requireEveryTest(whole);
    }
    whole.info.skippedDiffering.assign(differing.begin(), differing.end());
    whole.info.shard.reset();

    std::ranges::sort(whole.pairs, {}, &PairResult::name);
    if (const auto twin = std::ranges::adjacent_find(whole.pairs, {}, &PairResult::name);
        twin != whole.pairs.end())
        throw Error(twin->name, "this pair is repeated among the results", "Name each result once");
    if (whole.pairs.empty() && !whole.info.disposable)
        throw Error("merge", "the results hold no pairs", "Check the runs that wrote them");
    return whole;
}

} // namespace deltascope::core
