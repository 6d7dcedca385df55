#include "core/suite/discovery.h"

#include "core/base/error.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/engine/kinds.h"
#include "core/suite/listing.h"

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
        configure(entry, known, apparentKind(known));
        m_suite.entries.push_back(std::move(entry));
        return finish();
    }

    Suite ofFolders(const fs::path& references, const fs::path& tests, const std::stop_token& stop)
    {
        m_suite.info.referenceFolder = references;
        m_suite.info.testFolder = tests;
        // Either folder may lie within the other.
        std::vector<fs::path> excluded = m_search.outputs;
        excluded.insert(excluded.end(), {references, tests});
        m_references = listFiles(references, excluded, stop);
        const bool single = m_search.paths.size() == 1;
        m_tests = single ? m_references : listFiles(tests, excluded, stop);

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
        for (const auto& [name, problem] : all)
            m_suite.skipped.push_back(name);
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
    bool add(const Match& match)
    {
        const fs::path home = m_suite.info.referenceFolder / match.reference;
        Entry entry;
        entry.name = match.name;
        entry.baseline = match.isCopy ? "" : home;
        std::optional<PairKind> kind;
        bool isFolder = false;
        const auto side = [&](const Listing& files, const std::string& name, const fs::path& path) {
            const auto found = files.find(name);
            if (found == files.end())
                return fs::path();
            if (!found->second.empty()) {
                entry.problem = Error(path.string(), found->second, "Mend or remove it").what();
                isFolder = isFolder || mayBeFolder(path);
            }
            kind = kind ? kind : apparentKind(path);
            return path;
        };
        entry.reference = side(m_references, match.reference, home);
        entry.test = side(m_tests, match.test, m_suite.info.testFolder / match.test);
        // One folder may hold several files of a pair, so rules know it by its plain name.
        configure(entry, m_suite.info.referenceFolder / match.name, kind);
        const bool wanted = (kind || isFolder || !entry.options.raw.empty()) &&
                            match.name.find("__diff_output__/") == std::string::npos;
        if (wanted)
            m_suite.entries.push_back(std::move(entry));
        return wanted;
    }

    void configure(Entry& entry, const fs::path& place, std::optional<PairKind> kind)
    {
        entry.kind = kind.value_or(PairKind::Trace);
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
            for (const Config::Rule& rule : config.rules()) {
                for (const Setting& setting : rule.settings)
                    std::ignore = withPath(setting, note);
            }
        }
        std::erase_if(m_suite.entries, [&](const Entry& entry) {
            const bool helper = entry.test.empty() && helpers.contains(normal(entry.reference));
            if (helper)
                m_suite.skipped.push_back(entry.name);
            return helper;
        });
    }

    Suite finish()
    {
        std::ranges::sort(m_suite.entries, {}, &Entry::name);
        m_suite.info.skipped = std::ssize(m_suite.skipped);

        return std::move(m_suite);
    }

    const Search& m_search;
    Suite m_suite;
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
    if (paths.empty() || paths.size() > 2)
        throw Error("the paths", "there are " + countText(std::ssize(paths)),
                    "Name two folders, two files, or one folder of a test framework's results");
    Finder finder(search);
    return namesTwoFiles(paths) ? finder.ofFiles(paths[0], paths[1])
                                : finder.ofFolders(paths.front(), paths.back(), stop);
}

} // namespace deltascope::core
