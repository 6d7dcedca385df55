#include "app/cli/result_text.h"
#include "app/cli/terminal.h"
#include "core/base/process.h"
#include "core/base/text.h"
#include "core/report/wording.h"

#include <fmt/core.h>

#include <chrono>
#include <map>

namespace deltascope::cli {

namespace {

using namespace core;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

class Progress {
public:
    explicit Progress(Index total) : m_total(total) {}
    ~Progress()
    {
        if (m_terminal && m_shown)
            std::fputs("\r\x1b[K", stderr);
    }
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    void add(Verdict verdict)
    {
        ++m_done;
        m_faults += verdict == Verdict::Pass ? 0 : 1;
        const Clock::time_point now = Clock::now();
        if (m_terminal ? m_shown && now - m_last < 100ms : now - m_last < 10s)
            return;
        m_last = now;
        m_shown = true;
        const auto left = (now - m_start) / m_done * (m_total - m_done) / 1s;
        const std::string text =
            fmt::format("{} of {}, {} not passing, {}:{:02} left", countText(m_done),
                        countText(m_total), countText(m_faults), left / 60, left % 60);
        constexpr Index width = 24;
        const std::string bar(width * m_done / m_total, '#');
        std::fputs((m_terminal ? fmt::format("\r[{:.<{}}] {}\x1b[K", bar, width, text)
                               : fmt::format("Compared {}\n", text))
                       .c_str(),
                   stderr);
    }

private:
    Index m_total;
    Index m_done = 0;
    Index m_faults = 0;
    bool m_terminal = isTerminal(stderr) && !std::getenv("CI");
    bool m_shown = false;
    Clock::time_point m_start = Clock::now();
    Clock::time_point m_last = m_start;
};

std::string linesOf(const PairResult& result, const std::string& firstAlike)
{
    const std::string indent(9, ' ');
    std::string text = fmt::format(
        "{}{}{}{}\n", verdictLabel(result.verdict), indent.substr(nameOf(result.verdict).size()),
        printable(result.name), result.flaky ? highlighted("  FLAKY", Colour::Yellow) : "");
    if (!result.label.empty())
        text += indent + printable(result.label) + '\n';
    std::string notes;
    for (const std::string& note : result.notes)
        notes += fmt::format("{}Note: {}\n", indent, printable(note));
    if (result.verdict == Verdict::New || result.verdict == Verdict::Missing)
        return text + notes;
    text += indent + printable(gistOf(result));
    if (result.maxError > 0)
        text += fmt::format(" The largest error is {}.", printable(largestErrorText(result)));
    if (!firstAlike.empty())
        text += fmt::format("\n{}The same change as in {}.", indent, printable(firstAlike));
    else if (const std::string what = whatChangedText(result); !what.empty())
        text += '\n' + indent + printable(what);
    return text + '\n' + notes;
}

} // namespace

RunResult runWithProgress(const Suite& suite, const RunSettings& settings)
{
    RunResult run{suite.info, std::vector<PairResult>(suite.entries.size())};

    Progress progress(std::ssize(suite.entries));
    runSuite(suite.entries, settings, [&](std::size_t index, PairResult result) {
        if (suite.entries.size() > 1)
            progress.add(result.verdict);
        run.pairs[index] = std::move(result);
    });
    return run;
}

std::string describeInputs(const Suite& suite)
{
    constexpr std::size_t longestList = 5;
    std::string text;
    for (const std::string& notice : suite.notices)
        text += printable(notice) + '\n';
    for (const std::filesystem::path& config : suite.configs)
        text += fmt::format("Rules: {}\n", printable(config.string()));
    // A framework leaves its own difference pictures and notes by the dozen.
    if (const std::size_t count = suite.info.disposable ? 0 : suite.skipped.size())
        text += fmt::format(
            "Skipped {}: {}{}\n", countText(std::ssize(suite.skipped), "file"),
            printable(joined(std::span(suite.skipped).first(std::min(count, longestList)))),
            count > longestList ? ", ..." : "");
    return text;
}

std::string summarise(const RunResult& run, const std::string& figures)
{
    std::string text;
    std::map<std::string, std::string> firstWith;
    for (const PairResult* result : worstFirst(run.pairs)) {
        if (result->verdict == Verdict::Pass)
            break;
        const auto [first, isNew] = firstWith.emplace(changeSignature(*result), result->name);
        text += linesOf(*result, isNew || first->first.empty() ? "" : first->second);
    }
    constexpr std::size_t longestList = 50;
    for (std::string names; const Fact& note : passingNotes(run.pairs, longestList)) {
        if (std::exchange(names, note.label) != note.label)
            text += fmt::format("{}     {}\n", verdictLabel(Verdict::Pass), printable(names));
        text += fmt::format("         Note: {}\n", printable(note.value));
    }
    std::vector<std::string> otherMetadata;
    for (const PairResult& result : run.pairs) {
        if (result.verdict == Verdict::Pass && !result.metadata.empty())
            otherMetadata.push_back(result.name);
    }
    if (!otherMetadata.empty())
        text += fmt::format("Passed, but the metadata differs: {}.\n",
                            printable(namesText(otherMetadata, 5)));
    const RunInfo& info = run.info;
    if (!info.skippedDiffering.empty())
        text += fmt::format("Skipped, but different: {}. --all-files compares such files.\n",
                            printable(namesText(info.skippedDiffering, longestList)));
    if (run.pairs.empty() && !info.shard)
        return "The test run passed, and left nothing to review.\n";
    if (!figures.empty())
        text += (text.empty() ? "" : "\n") + figures;
    return fmt::format(
        "{}{}{}{}{}{}\n", text, text.empty() ? "" : "\n",
        info.shard ? fmt::format("Shard {}/{}: ", info.shard->index, info.shard->count) : "",
        countText(std::ssize(run.pairs), "pair"),
        run.pairs.empty() ? "" : ": " + verdictCounts(run.pairs),
        info.skipped > 0 ? fmt::format("; {} skipped", countText(info.skipped, "file")) : "");
}

void printErrors(const RunResult& run)
{
    for (const PairResult& result : run.pairs) {
        if (result.verdict == Verdict::Error)
            printError(gistOf(result));
    }
}

} // namespace deltascope::cli
