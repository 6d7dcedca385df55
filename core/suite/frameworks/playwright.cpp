#include "core/suite/frameworks/framework.h"

#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/model/input.h"
#include "core/suite/frameworks/playwright_run.h"
#include "core/suite/output_guard.h"
#include <charconv>

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

/// The folder of one attempt at a test: test-project, then -retry1 and so on.
struct Attempt {
    std::string test; ///< The name less the retry.
    int retry = 0;
};

Attempt attemptNamed(const std::string& folder)
{
    constexpr std::string_view mark = "-retry";
    const std::size_t at = folder.rfind(mark);
    if (at == std::string::npos)
        return {folder};
    Attempt attempt;
    const char* end =
        std::from_chars(&folder[at + mark.size()], &folder[folder.size()], attempt.retry).ptr;
    attempt.test = folder.substr(0, at) + end;
    return attempt.retry > 0 && (*end == '\0' || std::string_view(end).starts_with("-repeat"))
               ? attempt
               : Attempt{folder};
}

/// A path within an output folder, as its attempt's folder and the rest.
std::pair<std::string, std::string> splitAtAttempt(const std::string& path)
{
    const std::size_t slash = path.find('/');
    return slash == std::string::npos ? std::pair(std::string(), path)
                                      : std::pair(path.substr(0, slash), path.substr(slash + 1));
}

/// The output folders among the files, each with its slash, and "" for the listed one itself.
std::set<std::string> outputFoldersIn(const Listing& files)
{
    std::set<std::string> folders{""};
    for (const auto& [file, problem] : files) {
        for (std::string above; const fs::path& part : fs::path(file)) {
            if (part == lastRunName || attemptNamed(part).retry > 0)
                folders.insert(above);
            above += part.string() + '/';
        }
    }
    return folders;
}

/// What the files of one output folder tell of its tests.
class Tests {
public:
    Tests(const fs::path& output, const std::set<std::string>& files) : m_run(readLastRun(output))
    {
        for (const std::string& file : files) {
            const std::string folder = splitAtAttempt(file).first;
            const Attempt attempt = attemptNamed(folder);
            if (folder.empty())
                continue;
            Test& test = m_tests[attempt.test];
            test.lastRetry = std::max(test.lastRetry, attempt.retry);
            m_lastRetry = std::max(m_lastRetry, attempt.retry);
            const std::optional<std::string> shot = withoutEnding(file, "-actual");
            if (shot || file.ends_with("/error-context.md"))
                test.lastFailure = std::max(test.lastFailure, attempt.retry);
            if (shot && !files.contains(withEnding(*shot, "-expected")))
                test.hasNewShot = true;
        }
        m_failedOnce = std::ranges::count_if(
            m_tests, [](const auto& test) { return test.second.lastFailure >= 0; });
        m_failedForGood = std::ranges::count_if(
            m_tests, [this](const auto& test) { return failedForGood(test.second); });
    }

    [[nodiscard]] bool passed() const { return m_run && m_run->passed; }

    [[nodiscard]] Index failures() const
    {
        return m_run ? static_cast<Index>(m_run->failedTests) : 0;
    }

    [[nodiscard]] int lastRetryOf(const std::string& test) const
    {
        return test.empty() ? 0 : m_tests.at(test).lastRetry;
    }

    /// An attempt that passes may leave nothing, so this is told from the other tests.
    [[nodiscard]] bool recovered(const std::string& test) const
    {
        if (test.empty() || (m_run && m_run->failedTests == m_failedOnce))
            return false;
        if (passed())
            return true;
        return !failedForGood(m_tests.at(test)) &&
               (m_lastRetry > 0 ||
                (m_run && m_failedForGood > 0 && m_run->failedTests == m_failedForGood));
    }

private:
    struct Test {
        int lastRetry = 0;
        int lastFailure = -1;
        bool hasNewShot = false; ///< Playwright does not retry such a test.
    };

    [[nodiscard]] bool failedForGood(const Test& test) const
    {
        return test.hasNewShot || (m_lastRetry > 0 && test.lastFailure == m_lastRetry);
    }

    std::optional<LastRun> m_run;
    std::map<std::string, Test> m_tests;
    int m_lastRetry = 0;
    std::size_t m_failedOnce = 0;
    std::size_t m_failedForGood = 0;
};

class Playwright final : public Framework {
public:
    using Framework::Framework;

    [[nodiscard]] std::vector<Naming> namings() const override
    {
        return {{"-expected", "-actual"}};
    }

    bool complete(std::vector<Match>& matches, const Listing& files) override
    {
        if (matches.empty())
            return files.contains(std::string(lastRunName));
        const std::set<std::string> outputs = outputFoldersIn(files);
        const auto outputOf = [&](const std::string& file) {
            return *std::find_if(outputs.rbegin(), outputs.rend(), [&](const std::string& output) {
                return file.starts_with(output);
            });
        };
        std::map<std::string, std::set<std::string>> filesIn;
        for (const auto& [file, problem] : files)
            filesIn[outputOf(file)].insert(file.substr(outputOf(file).size()));
        std::map<std::string, std::map<std::string, Attempts>> shotsIn;
        for (Match& match : std::exchange(matches, {})) {
            const std::string output = outputOf(match.name);
            const auto [folder, shot] = splitAtAttempt(match.name.substr(output.size()));
            const Attempt attempt = attemptNamed(folder);
            shotsIn[output][(fs::path(attempt.test) / shot).string()][attempt.retry] =
                std::move(match);
        }
        for (const auto& [output, shots] : shotsIn) {
            const Tests tests(project().results() / output, filesIn[output]);
            std::set<std::string> failing;
            for (const auto& [name, attempts] : shots) {
                // Such a shot is what --update-snapshots has written as a baseline.
                if (tests.passed() && !files.contains(attempts.begin()->second.reference))
                    continue;
                matches.push_back(joinAttempts(output, name, attempts, tests, files));
                failing.insert(
                    tests.recovered(splitAtAttempt(name).first) ? "" : splitAtAttempt(name).first);
            }
            failing.erase("");
            if (const Index others = tests.failures() - std::ssize(failing); others > 0)
                notify(countText(others, "more Playwright test") +
                       " failed, but not by a snapshot. See Playwright's own output.");
        }
        return true;
    }

    [[nodiscard]] Baseline baselineOf(const PairResult& result) override
    {
        const fs::path actual =
            result.test.empty()
                ? withEnding(*withoutEnding(result.reference, "-expected"), "-actual")
                : result.test;
        const fs::path output = outputAround(actual);
        const std::string within = realPath(actual).lexically_relative(output);
        const auto [folder, file] = splitAtAttempt(within);
        const std::string shot = withoutEnding(file, "-actual").value_or(file);
        const bool isNew = result.reference.empty();
        fs::path baseline = recordOf(output, within).baseline;
        if (baseline.extension() != actual.extension()) {
            // Playwright writes the baseline of a new shot itself, unless it is told not to.
            if (!m_guesser)
                m_guesser.emplace(project());
            const Project::Files found = m_guesser->guess(
                attemptNamed(folder).test, shot, isNew ? result.testHash : result.referenceHash);
            if (isNew && found.size() != 1)
                refuseNew(result);
            baseline = theOnly(found, result.reference);
        }
        if (!isNew)
            return {baseline, result.referenceHash};
        return {baseline,
                hashOfFile(baseline).empty() ? "" : result.testHash,
                {},
                output / folder / withEnding(shot, "-expected")};
    }

private:
    using Attempts = std::map<int, Match>; ///< By the number of the retry.

    [[nodiscard]] fs::path outputAround(const fs::path& actual) const
    {
        const fs::path file = realPath(actual);
        for (fs::path folder = file.parent_path(); pathWithin(project().root(), folder);
             folder = folder.parent_path()) {
            if (isStoredFile(folder / lastRunName) || !folder.has_relative_path())
                return folder;
        }
        const fs::path given = realPath(project().results() / ".");
        return file.parent_path() == given ? given.parent_path() : given;
    }

    /// From the report of the run, or else from the attempt's own folder.
    PlaywrightShot recordOf(const fs::path& output, const std::string& actual)
    {
        const auto [known, isNew] = m_reports.try_emplace(output);
        if (isNew) {
            std::set<std::string> actuals;
            for (const auto& [file, problem] : listFiles(output, {}, {}, {})) {
                // Playwright copies what a test attaches into a folder of this name.
                if (withoutEnding(file, "-actual") &&
                    file.find("/attachments/") == std::string::npos)
                    actuals.insert(file);
            }
            known->second = readPlaywrightReport(project(), output, actuals);
        }
        if (known->second && known->second->contains(actual))
            return known->second->at(actual);
        const auto [folder, file] = splitAtAttempt(actual);
        return readErrorContext(project(), output / folder,
                                withoutEnding(file, "-actual").value_or(file));
    }

    /// The picture that most attempts agree on stands for them all, since a glitch is rarer.
    Match joinAttempts(const std::string& output, const std::string& name, const Attempts& attempts,
                       const Tests& tests, const Listing& files)
    {
        const fs::path& results = project().results();
        std::vector<std::pair<std::string, const Match*>> hashed;
        for (const auto& [retry, match] : attempts)
            hashed.emplace_back(attempts.size() > 1 ? hashOfFile(results / match.test) : "",
                                &match);
        const auto votes = [&](const auto& one) {
            return files.contains(one.second->test)
                       ? std::ranges::count(hashed, one.first, &decltype(hashed)::value_type::first)
                       : 0;
        };
        const auto likeliest = std::ranges::max_element(hashed, {}, votes);
        const auto& [hash, chosen] = *likeliest;
        Match joined = *chosen;
        joined.name = output + name;
        joined.isWanted = true;
        for (std::set<std::string> seen{hash, ""}; const auto& [other, match] : hashed) {
            joined.absorbed.insert(joined.absorbed.end(), {match->reference, match->test});
            if (seen.insert(other).second)
                joined.origin.retries.push_back(results / match->test);
            joined.origin.tied |=
                other != hash && votes(std::pair(other, match)) == votes(*likeliest);
        }

        const fs::path folder = results / output / ".";
        const PlaywrightShot record =
            recordOf(realPath(folder), chosen->test.substr(output.size()));
        const std::string test = splitAtAttempt(name).first;
        const bool isNew = !files.contains(joined.reference);
        const bool hasReport = m_reports.at(realPath(folder)).has_value();
        joined.origin.label = record.label;
        // A test may fail for good by one shot, while another one fails only now and then.
        const bool isRare =
            votes(*likeliest) < 2 && std::ssize(attempts) <= tests.lastRetryOf(test);
        joined.origin.flaky =
            !isNew && (isRare || (hasReport ? record.recovered : tests.recovered(test)));
        if (isNew && isStoredFile(record.baseline))
            joined.origin.notes.push_back(
                "Playwright has already written it as " +
                record.baseline.lexically_relative(project().root()).string() +
                ". Delete that file if you reject it.");
        return joined;
    }

    std::map<fs::path, std::optional<PlaywrightShots>> m_reports; ///< By the output folder.
    std::optional<BaselineGuesser> m_guesser;
};

} // namespace

std::unique_ptr<Framework> makePlaywright(Project& project)
{
    return std::make_unique<Playwright>(project);
}

std::string withoutRetry(const fs::path& shot)
{
    fs::path first;
    for (const fs::path& part : shot)
        first /= attemptNamed(part).test;
    return first;
}

} // namespace deltascope::core
