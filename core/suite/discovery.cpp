#include "core/suite/discovery.h"

#include "core/base/error.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/engine/compare_bytes.h"
#include "core/engine/kinds.h"
#include "core/model/git.h"
#include "core/model/input.h"
#include "core/suite/candidates.h"
#include "core/suite/frameworks/frameworks.h"
#include "core/suite/frameworks/playwright_run.h"
#include "core/suite/git_pairs.h"
#include "core/suite/listing.h"
#include "core/suite/output_guard.h"
#include "core/suite/rule_finder.h"
#include "core/suite/state_folder.h"
#include "core/suite/undo_journal.h"

#include <set>

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

/// A broken link with no extension may have led to any number of pairs.
bool mayBeFolder(const fs::path& path)
{
    std::error_code broken;
    return is_directory(path, broken) ||
           (broken && !path.has_extension() && !path.filename().string().starts_with('.'));
}

/// An empty file is not, because a test that has crashed may leave one as well.
bool isSurelyOutput(const fs::path& file)
{
    std::error_code absent;
    return isEarlierOutput(file) && !fs::is_empty(file, absent);
}

class Finder {
public:
    explicit Finder(const Search& search) : m_search(search), m_rules(search, m_suite) {}

    Suite ofFiles(const fs::path& reference, const fs::path& test)
    {
        Entry entry;
        entry.name = (test.empty() ? reference : test).filename();
        entry.reference = reference;
        entry.test = test;
        m_suite.info.referenceFolder = folderOf(reference.empty() ? test : reference);
        m_suite.info.testFolder = folderOf(test.empty() ? reference : test);
        std::error_code none;
        const bool isFile = is_regular_file(reference, none);
        if (isFile)
            entry.baseline = reference;
        // The pair may be one of a framework's, and its reference then only a copy.
        const auto own = folderOf(reference) == folderOf(test) && isFile
                             ? Frameworks(folderOf(test))
                                   .pairByName({{reference.filename(), ""}, {test.filename(), ""}})
                             : std::vector<Match>();
        if (own.size() == 1 && own[0].isCopy && own[0].reference == reference.filename()) {
            entry.baseline.clear();
            markDisposable();
        }
        const fs::path& known = isFile ? reference : test;
        // Two files that the user has named are read, so that a refusal says what is wrong.
        const auto apparent = apparentKind(known);
        const bool readable = apparent && apparent->kind != PairKind::FileBytes;
        m_rules.configure(entry, known, readable ? std::optional(apparent->kind) : std::nullopt);
        entry.bytesIfUnreadable = m_search.allFiles && (!readable || apparent->isGuess);
        // A log can be read as a table of words, but as in a folder it is no trace.
        if (m_search.allFiles && !apparent && entry.options.raw.empty())
            entry.kind = PairKind::FileBytes;
        m_suite.entries.push_back(std::move(entry));
        return finish();
    }

    Suite ofFolders(const fs::path& references, const fs::path& tests, const std::stop_token& stop)
    {
        m_suite.info.referenceFolder = references;
        m_suite.info.testFolder = tests;
        // Either folder may lie within the other.
        const std::array excluded{references, tests};
        m_references = listFiles(references, excluded, m_search.outputs, stop);
        const bool single = m_search.paths.size() == 1;
        m_tests = single ? m_references : listFiles(tests, excluded, m_search.outputs, stop);
        std::erase_if(m_tests, [&](const Listing::value_type& file) {
            throwIfStopped(stop);
            return !m_references.contains(file.first) && isSurelyOutput(tests / file.first);
        });

        Listing all = m_references;
        all.insert(m_tests.begin(), m_tests.end());
        const std::vector<Match> matches = single ? matchesOfFrameworks(all) : matchesByPath(all);
        addAll(matches, std::move(all), stop);
        if (m_suite.entries.empty() && !(single && isGreenRun(references)))
            throw Error(single ? references.string()
                               : references.string() + " and " + tests.string(),
                        "there is nothing to compare among " +
                            countText(std::ssize(m_suite.skipped), "file"),
                        single ? "Name two folders, or one with pairs such as x-expected.png and "
                                 "x-actual.png"
                               : "Check the paths, and that the tests have run");
        return finish();
    }

    Suite sinceRevision(const fs::path& path, const std::stop_token& stop)
    {
        const bool isFile = m_search.isOfOnePair();
        const fs::path folder = isFile ? path.parent_path() : path;
        GitPairs pairs = pairsSince(folder, isFile ? path.filename() : "", m_search.since);
        m_suite.info.referenceFolder = m_suite.info.testFolder = folder.empty() ? "." : folder;
        m_suite.info.since = pairs.commit;
        std::erase_if(pairs.matches, [&](const Match& match) {
            return !isFile && match.elsewhere.empty() && isSurelyOutput(folder / match.test);
        });
        for (Match& match : pairs.matches)
            match.isWanted = isFile;
        m_tests = std::move(pairs.files);
        addAll(pairs.matches, {}, stop);
        if (m_suite.entries.empty())
            throw Error(path.string(), "there is nothing to compare, now or in " + m_search.since,
                        "Check the path, and that Git does not ignore it");
        return finish();
    }

    Suite ofHistory(const fs::path& file)
    {
        m_suite.info.referenceFolder = m_suite.info.testFolder = folderOf(file);
        m_suite.info.since = git().commitOf(file, "HEAD");
        for (const Version& version : versionsOf(file)) {
            Entry& entry = m_suite.entries.emplace_back();
            std::tie(entry.name, entry.reference, entry.test) =
                std::tie(version.name, version.before, version.after);
            m_rules.configure(entry, file,
                              apparentKind(file).value_or(ApparentKind{PairKind::FileBytes}).kind);
        }
        return finish();
    }

private:
    /// Playwright leaves no picture of a test that passes.
    static bool isGreenRun(const fs::path& folder)
    {
        const std::optional<LastRun> run = readLastRun(folder);
        if (run && !run->passed)
            throw Error(folder.string(),
                        "Playwright's run did not pass, but no snapshot has failed",
                        "See Playwright's own output for the cause");
        return run.has_value();
    }

    void markDisposable()
    {
        m_suite.info.disposable = true;
        std::ignore = findStateFolder(m_suite.info); // Moves it out before the next run.
        m_rules.keepRulesOutside();
    }

    void followRevertedBaselines(std::vector<Match>& matches) const
    {
        const auto reverted = revertedBaselines(m_suite.info);
        const fs::path& folder = m_suite.info.testFolder;
        for (Match& match : matches) {
            const auto baseline = reverted.find(match.name);
            if (baseline == reverted.end() ||
                !haveSameBytes(folder / match.reference, folder / match.test))
                continue;
            match.elsewhere = baseline->second.lexically_proximate(currentFolder());
            match.absorbed.push_back(std::exchange(match.reference, {}));
        }
    }

    std::vector<Match> matchesOfFrameworks(const Listing& all)
    {
        const fs::path& folder = m_suite.info.testFolder;
        FrameworkResults results = Frameworks(folder).pair(all);
        if (results.isDisposable) {
            markDisposable();
            followRevertedBaselines(results.matches);
        }
        std::ranges::move(results.notices, std::back_inserter(m_suite.notices));
        for (const auto& [name, problem] : all) {
            if (!problem.empty() && mayBeFolder(folder / name))
                results.matches.push_back({name, name, name});
        }
        return std::move(results.matches);
    }

    [[nodiscard]] std::vector<Match> matchesByPath(const Listing& all) const
    {
        std::vector<Match> matches = matchFailuresOnly(m_references, m_tests);
        if (!matches.empty())
            return matches;
        for (const auto& [name, problem] : all)
            matches.push_back({name, name, name});
        return matches;
    }

    /// The files of `all` that are in no pair then count as skipped.
    void addAll(const std::vector<Match>& matches, Listing all, const std::stop_token& stop)
    {
        for (const Match& match : matches) {
            throwIfStopped(stop);
            if (add(match)) {
                all.erase(match.reference);
                all.erase(match.test);
                for (const std::string& name : match.absorbed)
                    all.erase(name);
            } else if (!m_search.since.empty()) {
                all.emplace(match.name, "");
            }
        }
        for (const auto& [name, problem] : all) {
            if (m_search.paths.size() > 1 || !isSurelyOutput(m_suite.info.testFolder / name))
                m_suite.skipped.push_back(name);
        }
        skipMasks();
    }

    /// Returns whether the pair is to be compared.
    bool add(const Match& match)
    {
        const fs::path home = m_suite.info.referenceFolder / match.reference;
        Entry entry;
        entry.name = match.name;
        entry.baseline = match.isCopy ? "" : home;
        if (m_search.since.empty())
            entry.awaited = match.elsewhere.empty() ? home : match.elsewhere;
        entry.origin = match.origin;
        bool isFolder = false;
        const auto side = [&](const Listing& files, const fs::path& folder,
                              const std::string& name) {
            const auto found = files.find(name);
            const bool listed = found != files.end();
            // A file may well be in a folder that cannot be read, so it is not new or missing.
            const auto* source = listed ? &*found : unlistedFolderOf(files, name);
            if (source && !source->second.empty()) {
                const fs::path path = folder / source->first;
                entry.problem = Error(path.string(), source->second, "Mend or remove it").what();
                isFolder = isFolder || (listed && mayBeFolder(path));
            }
            return listed ? folder / name : fs::path();
        };
        entry.reference = side(m_references, m_suite.info.referenceFolder, match.reference);
        if (gitFileOf(match.elsewhere) || isStoredFile(match.elsewhere))
            entry.reference = match.elsewhere;
        entry.test = side(m_tests, m_suite.info.testFolder, match.test);
        const bool known = classify(entry) && !isByProductOfFramework(match.name);
        if (!known && !isFolder && !m_search.allFiles && !match.isWanted) {
            if (!haveSameBytes(entry.reference, entry.test))
                m_differing.push_back(std::move(entry));
            return false;
        }
        if (!known && !isFolder)
            entry.kind = PairKind::FileBytes;
        // A snapshot of text may hold anything, and only look like a trace.
        entry.bytesIfUnreadable |= match.isWanted && match.isCopy &&
                                   entry.kind == PairKind::Trace && m_search.since.empty();
        m_suite.entries.push_back(std::move(entry));
        return true;
    }

    /// Sets the kind and the options. Returns false for a file of no known kind.
    bool classify(Entry& entry)
    {
        const auto look = [&](bool raw) {
            std::optional<ApparentKind> found;
            for (const fs::path& file : {entry.reference, entry.test}) {
                if (!found && !file.empty())
                    found = apparentKind(file, raw);
            }
            return found;
        };
        // One folder may hold several files of a pair, so rules know it by its plain name.
        const fs::path place = m_suite.info.referenceFolder / entry.name;
        std::optional<ApparentKind> apparent = look(false);
        if (!apparent || apparent->kind == PairKind::FileBytes || apparent->isGuess) {
            m_rules.configure(entry, place, std::nullopt);
            if (!entry.options.raw.empty())
                apparent = look(true);
        }
        if (!apparent)
            return false;
        m_rules.configure(entry, place, apparent->kind);
        entry.bytesIfUnreadable = apparent->isGuess;
        return true;
    }

    /// Masks and accepted files often lie among the references, where they are not missing tests.
    void skipMasks()
    {
        const std::set<fs::path> helpers = m_rules.helperFiles();
        const auto isHelper = [&](const Entry& entry) {
            return entry.test.empty() &&
                   helpers.contains(absolute(entry.reference).lexically_normal());
        };
        for (const Entry& entry : m_suite.entries) {
            if (isHelper(entry))
                m_suite.skipped.push_back(entry.name);
        }
        std::erase_if(m_suite.entries, isHelper);
        std::erase_if(m_differing, isHelper);
    }

    Suite finish()
    {
        std::ranges::sort(m_suite.entries, {}, &Entry::name);
        m_suite.info.skipped = std::ssize(m_suite.skipped);
        for (const Entry& entry : m_differing)
            m_suite.info.skippedDiffering.push_back(entry.name);
        std::ranges::sort(m_suite.info.skippedDiffering);
        return std::move(m_suite);
    }

    const Search& m_search;
    Suite m_suite;
    std::vector<Entry> m_differing; ///< Skipped, although the two sides are not the same.
    Listing m_references;
    Listing m_tests;
    RuleFinder m_rules;
};

} // namespace

bool namesTwoFiles(std::span<const fs::path> paths)
{
    std::error_code none;
    return paths.size() == 2 && !is_directory(paths[0], none) && !is_directory(paths[1], none);
}

bool Search::isOfOnePair() const
{
    if (since.empty())
        return namesTwoFiles(paths);
    // A folder that has been removed whole is known by having no extension.
    std::error_code absent;
    return paths.size() == 1 &&
           (exists(paths[0], absent) ? !is_directory(paths[0], absent) : paths[0].has_extension());
}

Suite discover(const Search& search, const std::stop_token& stop)
{
    const std::vector<fs::path>& paths = search.paths;
    if (paths.empty())
        throw Error("the paths", "there are none",
                    "Name two folders, two files, or one folder of a test framework's results");
    if ((search.history || !search.since.empty()) && (paths.size() > 1 || paths[0].empty()))
        throw Error("--since", "it compares one file or folder with its own past", "Name only one");
    if (search.history)
        return Finder(search).ofHistory(paths[0]);
    if (!search.since.empty())
        return Finder(search).sinceRevision(paths[0], stop);
    if (namesCandidates(paths))
        return discoverCandidates(search, stop);
    Finder finder(search);
    return namesTwoFiles(paths) ? finder.ofFiles(paths[0], paths[1])
                                : finder.ofFolders(paths.front(), paths.back(), stop);
}

} // namespace deltascope::core
