#include "core/image/read/read_image.h"
#include "core/report/report.h"
#include "core/suite/config.h"
#include "core/suite/decisions.h"
#include "core/suite/state_folder.h"
#include "core/suite/stored_results.h"
#include "core/trace/read/read_trace.h"
#include "tests/fuzz/target.h"
#include "tests/support/loaded.h"

namespace deltascope::fuzz {

namespace {

using namespace core;
namespace fs = std::filesystem;

constexpr std::string_view jsonWords =
    R"(0 1 -1 0.5 1e300 -1e300 5e-324 281474976710656 9223372036854775807 -9223372036854775808 )"
    R"(18446744073709551615 true false null [] {} [[]] "" "nan" "inf" "-inf" "\u0000" "<&|" )"
    R"("trace" "image" "pass" "new" "error" "approved" "--abs" "--mask" "1678-01-01" "2261-12-31")";

std::string contentOf(const fs::path& file)
{
    return readFile(file);
}

/// Reading a result looks for its files, which must keep to the scratch folder.
std::string withoutPaths(std::string_view json)
{
    std::string text(json);
    std::ranges::replace(text, '/', '_');
    for (auto at = text.find("\\u002"); at != std::string::npos; at = text.find("\\u002", at))
        text[at + 4] = '5';
    return text;
}

bool checkResult(std::string_view input)
{
    const fs::path file = scratchFolder() / "job" / "out" / "result.json";
    writeFile(file, withoutPaths(input));
    const std::optional<RunResult> run =
        unlessRefused("result.json", [&] { return readResult(file); });
    if (!run)
        return false;
    for (const auto report : {htmlReport, junitReport, markdownReport, csvReport})
        std::ignore = report(run->pairs, run->info);
    const std::string written = jsonReport(run->pairs, run->info);
    writeFile(file, written);
    const RunResult again = readResult(file);
    expect(jsonReport(again.pairs, again.info) == written, "a result reads back as it was written");
    return true;
}

PairResult imageResult()
{
    const auto image = [](std::string_view text) { return readImage(asBytes(text), "a.pgm"); };
    const AlignedPair pair = alignImages(image("P2 2 1 255 1 2"), image("P2 2 1 255 4 5"));
    PairResult result =
        testing::explained(pair, {}, {{Extra::Regions, Extra::Diagnosis, Extra::Suggestion}});
    result.metrics = {{"ssim", 0.5}};
    result.referenceHash = std::string(32, 'a');
    result.testHash = std::string(32, 'b');
    result.review = {Decision::Rejected, "too bright"};
    return result;
}

PairResult traceResult(const std::string& header, const std::string& first, const std::string& last)
{
    const auto trace = [&](const std::string& value) {
        return readTrace(Input("a.csv", asBytes(header + first + ",1\n" + last + value)), {});
    };
    return testing::explained(TracePair{trace(",2\n"), trace(",3\n")}, {},
                              {{Extra::Diagnosis, Extra::Suggestion}});
}

Texts resultSeeds()
{
    const RunInfo info{"ref", "out", 1, "2025-03-01T10:00:00Z", Shard{1, 2, "abc"}};
    Texts seeds;
    for (const PairResult& result :
         {PairResult{}, imageResult(), traceResult("", "0", "1"),
          traceResult("t (s),v\n", "0.5", "1.5"),
          traceResult("t,v\n", "1700000000000000001", "1700000000000000003"),
          traceResult("date,v\n", "2025-03-01", "2025-03-02 10:00:00.5")})
        seeds.push_back(jsonReport({&result, 1}, info));
    return seeds;
}

bool checkDecisions(std::string_view input)
{
    const fs::path file = scratchFolder() / stateFolderName / "decisions.json";
    writeFile(file, input);
    auto decisions = unlessRefused("decisions.json", [] { return Decisions({scratchFolder()}); });
    if (!decisions)
        return false;
    PairResult result;
    result.name = input.substr(input.size() / 2);
    const Review review{Decision::Approved, "fine"};
    result.review = review;
    decisions->record({&result, 1});
    const std::string written = contentOf(file);

    Decisions again({scratchFolder()});
    result.review = {};
    again.recall(result);
    expect(result.review == review, "a decision is recalled");
    again.record({});
    expect(contentOf(file) == written, "decisions read back as they were written");
    return true;
}

Texts decisionSeeds()
{
    std::array results{imageResult(), PairResult{}};
    results[1].review.comment = "later";
    const fs::path folder = scratchFolder() / "seed";
    create_directories(folder);
    Decisions({folder}).record(results);
    return {contentOf(folder / stateFolderName / "decisions.json")};
}

/// Paths are saved in their shortest spelling.
Texts comparable(const Options& options)
{
    Texts words;
    for (const Setting& setting : settingsOf(options)) {
        const auto shortest = [](const fs::path& path) { return (path / "").lexically_normal(); };
        words.push_back(setting.name + '=' + withPath(setting, shortest).value);
    }
    return words;
}

bool checkConfig(std::string_view input)
{
    const fs::path file = scratchFolder() / configName;
    const std::string name = "shots/a [1].png";
    const auto config = unlessRefused(configName, [&] { return Config(file, input); });
    if (!config)
        return false;
    std::ignore = config->optionsFor({&name, 1}, PairKind::Trace);
    const Options options = config->optionsFor({&name, 1}, std::nullopt);
    writeFile(file, input);
    if (!unlessRefused(configName, [&] { return saveRule(file, name, options); })) {
        expect(contentOf(file) == input, "a refused rule changes nothing");
        return true;
    }
    const Config saved(file);
    expect(comparable(saved.optionsFor({&name, 1}, std::nullopt)) == comparable(options),
           "a rule reads back as it was saved");
    const std::string other = "b.csv";
    expect(saved.optionsFor({&other, 1}, std::nullopt) ==
               config->optionsFor({&other, 1}, std::nullopt),
           "a saved rule leaves other pairs alone");
    return true;
}

Texts configSeeds()
{
    const std::string text = R"(format = 1
[defaults] # for all
abs = "1%"
ignore-hidden = true
roi = [[0, 0, 4, 4], "1,1,2,2"]

[[rule]]
files = ["**/*.png", "shots/"]
for-channel = "R*"
rel = 0.25
mask = "masks/m.png"

[[rule]]
files = "*.csv"
ignore-hidden = false
channel = []
span = "0:2"
)";
    Options options;
    applySettings(options, std::vector<Setting>{{"yiq", "0.1"},
                                                {"shift", "2"},
                                                {"ignore", "1,2,3,4"},
                                                {"also-accept", scratchFolder() / "b.png"},
                                                {"per-channel", "Z:abs=1e-07"},
                                                {"raw", "16sc"}});
    const fs::path file = scratchFolder() / configName;
    writeFile(file, text);
    saveRule(file, "shots/a [1].png", options);
    return {text, contentOf(file)};
}

} // namespace

const Target resultTarget{checkResult, resultSeeds, jsonWords};
const Target decisionsTarget{checkDecisions, decisionSeeds, jsonWords};
const Target configTarget{
    checkConfig, configSeeds,
    R"(0 -0.0 -1 1e308 5e-324 inf nan 9223372036854775807 true false [] [[]] {} 2025-03-01 "" "." )"
    R"(".." "/" "**" "\u0000" "\n" "\\" """ ''' "a:abs" "100%" # files inherit rule defaults )"
    R"(for-signal per-channel axis align min-ssim max-differing size-slack time-tol encoding)"};

} // namespace deltascope::fuzz
