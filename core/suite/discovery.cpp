#include "core/suite/discovery.h"

#include "core/base/error.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/engine/compare_bytes.h"
#include "core/engine/kinds.h"
#include "core/suite/candidates.h"
#include "core/suite/listing.h"
#include "core/suite/output_guard.h"

#include <set>

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

fs::path folderOf(const fs::path& file)
{
    return file.has_parent_path() ? file.parent_path() : ".";
}

fs::path normal(const fs::path& path)
{
    return absolute(path).lexically_normal();
}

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
    explicit Finder(const Search& search) : m_search(search)
    {
        if (!search.config.empty())
            std::ignore = configIn(search.config);
    }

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
        const auto own = matchLayouts({{reference.filename(), ""}, {test.filename(), ""}});
        if (own.size() == 1 && own[0].isCopy && own[0].reference == reference.filename() &&
            folderOf(reference) == folderOf(test))
            entry.baseline.clear();
        const fs::path& known = isFile ? reference : test;
        // Two files that the user has named are read, so that a refusal says what is wrong.
        const auto apparent = apparentKind(known);
        const bool readable = apparent && apparent->kind != PairKind::FileBytes;
        configure(entry, known, readable ? std::optional(apparent->kind) : std::nullopt);
        entry.bytesIfUnreadable = m_search.allFiles && (!readable || apparent->isGuess);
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
        std::vector<Match> matches = single ? matchLayouts(all) : std::vector<Match>();
        for (const auto& [name, problem] : all) {
            if (!single || (!problem.empty() && mayBeFolder(references / name)))
                matches.push_back({name, name, name, false});
        }
        for (const Match& match : matches) {
            throwIfStopped(stop);
            if (add(match)) {
                all.erase(match.reference);
                all.erase(match.test);
            }
        }
        for (const auto& [name, problem] : all) {
            if (!single || !isSurelyOutput(tests / name))
                m_suite.skipped.push_back(name);
        }
        skipMasks();
        if (m_suite.entries.empty())
            throw Error(single ? references.string()
                               : references.string() + " and " + tests.string(),
                        "there is nothing to compare among " + countText(std::ssize(all), "file"),
                        single ? "Name two folders, or one with pairs such as x-expected.png and "
                                 "x-actual.png"
                               : "Check the paths, and that the tests have run");
        return finish();
    }

private:
    /// Returns whether the pair is to be compared.
    bool add(const Match& match)
    {
        const fs::path home = m_suite.info.referenceFolder / match.reference;
        Entry entry;
        entry.name = match.name;
        entry.baseline = match.isCopy ? "" : home;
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
        entry.test = side(m_tests, m_suite.info.testFolder, match.test);
        const bool known = classify(entry) && !isByProduct(entry, match);
        if (!known && !isFolder && !m_search.allFiles) {
            if (!haveSameBytes(entry.reference, entry.test))
                m_differing.push_back(std::move(entry));
            return false;
        }
        if (!known && !isFolder)
            entry.kind = PairKind::FileBytes;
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
            configure(entry, place, std::nullopt);
            if (!entry.options.raw.empty())
                apparent = look(true);
        }
        if (!apparent)
            return false;
        configure(entry, place, apparent->kind);
        entry.bytesIfUnreadable = apparent->isGuess;
        return true;
    }

    /// Jest's own difference pictures, and a drawing that matplotlib judges by its rendering.
    [[nodiscard]] bool isByProduct(const Entry& entry, const Match& match) const
    {
        if (isDifferenceOfJest(match.name))
            return true;
        if (!match.isCopy || entry.kind != PairKind::FileBytes)
            return false;
        std::string rendering = match.test;
        if (const std::size_t dot = rendering.rfind('.'); dot != std::string::npos)
            rendering[dot] = '_';
        return m_tests.contains(rendering + ".png");
    }

    void configure(Entry& entry, const fs::path& place, std::optional<PairKind> kind)
    {
        entry.kind = kind.value_or(PairKind::Trace);
        entry.options = {};
        entry.config = m_suite.info.referenceFolder / configName;
        entry.ruleName = pathWithin(m_suite.info.referenceFolder, place).value_or(entry.name);
        if (const Config* config = configFor(folderOf(place))) {
            std::vector<std::string> names{config->nameOf(place, entry.ruleName)};
            if (!m_search.config.empty())
                names.push_back(entry.ruleName);
            entry.options = config->optionsFor(names, kind);
            entry.config = config->file();
            entry.ruleName = names.front();
        }
        applySettings(entry.options, m_search.overrides);
    }

    const Config* configFor(const fs::path& folder)
    {
        if (!m_search.config.empty())
            return configIn(m_search.config);
        if (m_search.ignoreConfigs)
            return nullptr;
        const auto [known, isNew] = m_nearest.try_emplace(folder);
        if (const auto file = isNew ? findConfig(folder) : std::nullopt)
            known->second = configIn(*file);
        return known->second;
    }

    const Config* configIn(const fs::path& file)
    {
        const auto [known, isNew] = m_configs.try_emplace(file, file);
        if (isNew)
            m_suite.configs.push_back(file);
        return &known->second;
    }

    /// Masks and accepted files often lie among the references, where they are not missing tests.
    void skipMasks()
    {
        std::set<fs::path> helpers;
        const auto note = [&](const fs::path& path) { return *helpers.insert(normal(path)).first; };
        for (const Setting& setting : m_search.overrides)
            std::ignore = withPath(setting, note);
        for (const auto& [file, config] : m_configs) {
            note(file);
            for (const Config::Rule& rule : config.rules()) {
                for (const Setting& setting : rule.settings)
                    std::ignore = withPath(setting, note);
            }
        }
        const auto isHelper = [&](const Entry& entry) {
            return entry.test.empty() && helpers.contains(normal(entry.reference));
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
    std::map<fs::path, Config> m_configs;
    std::map<fs::path, const Config*> m_nearest;
};

} // namespace

bool namesTwoFiles(std::span<const fs::path> paths)
{
    std::error_code none;
    return paths.size() == 2 && !is_directory(paths[0], none) && !is_directory(paths[1], none);
}

Suite discover(const Search& search, const std::stop_token& stop)
{
    const std::vector<fs::path>& paths = search.paths;
    if (paths.empty())
        throw Error("the paths", "there are none",
                    "Name two folders, two files, or one folder of a test framework's results");
    if (namesCandidates(paths))
        return discoverCandidates(search, stop);
    Finder finder(search);
    return namesTwoFiles(paths) ? finder.ofFiles(paths[0], paths[1])
                                : finder.ofFolders(paths.front(), paths.back(), stop);
}

} // namespace deltascope::core
