#include "core/suite/rule_finder.h"

#include "core/model/input.h"
#include "core/suite/output_guard.h"
#include "core/suite/project.h"
#include "core/suite/state_folder.h"

namespace deltascope::core {

namespace fs = std::filesystem;

RuleFinder::RuleFinder(const Search& search, Suite& suite) : m_search(search), m_suite(suite)
{
    if (!search.config.empty())
        std::ignore = configIn(search.config);
}

void RuleFinder::keepRulesOutside()
{
    const fs::path& results = m_suite.info.referenceFolder;
    const fs::path project = projectAround(results);
    // Rules know a pair by its path from the config, which a link would hide.
    if (project == realPath(results / ".") || !pathWithin(project, results))
        return;
    m_home = project.lexically_proximate(currentFolder());
    const fs::path doomed = results / configName;
    if (!m_search.config.empty() || m_search.ignoreConfigs || !isStoredFile(doomed))
        return;
    try {
        const fs::path safe =
            findConfig(realPath(results).parent_path()).value_or(project / configName);
        const FolderLock lock(safe.parent_path());
        // With its comments, which the rules lose.
        writeFile(makeStateFolder(m_suite.info) / "deltascope.toml.old", readFile(doomed),
                  Flush::ToDisk);
        copyRules(doomed, safe);
        removeFile(doomed);
        std::error_code harmless;
        remove_all(results / maskFolderName, harmless);
        m_suite.notices.push_back("The rules of " + doomed.string() + " are now in " +
                                  safe.lexically_proximate(currentFolder()).string() +
                                  ", where the next test run cannot erase them.");
    } catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch): they hold where they are.
    }
}

void RuleFinder::configure(Entry& entry, const fs::path& place, std::optional<PairKind> kind)
{
    const fs::path& references = m_suite.info.referenceFolder;
    const std::string plainName = pathWithin(references, place).value_or(entry.name);
    entry.kind = kind.value_or(PairKind::Trace);
    entry.options = {};
    entry.config = (m_home.value_or(references) / configName).lexically_normal();
    entry.ruleName = m_home ? pathWithin(*m_home, place).value_or(plainName).string() : plainName;
    if (const Config* config = configFor(folderOf(place))) {
        std::vector<std::string> names{config->nameOf(place, plainName)};
        if (!m_search.config.empty())
            names.push_back(plainName);
        entry.options = config->optionsFor(names, kind);
        entry.config = config->file();
        entry.ruleName = names.front();
    }
    applySettings(entry.options, m_search.overrides);
}

std::set<fs::path> RuleFinder::helperFiles() const
{
    std::set<fs::path> helpers;
    const auto note = [&](const fs::path& path) {
        return *helpers.insert(absolute(path).lexically_normal()).first;
    };
    for (const Setting& setting : m_search.overrides)
        std::ignore = withPath(setting, note);
    for (const auto& [file, config] : m_configs) {
        note(file);
        for (const Config::Rule& rule : config.rules()) {
            for (const Setting& setting : rule.settings)
                std::ignore = withPath(setting, note);
        }
    }
    return helpers;
}

const Config* RuleFinder::configFor(const fs::path& folder)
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

const Config* RuleFinder::configIn(const fs::path& file)
{
    const auto [known, isNew] = m_configs.try_emplace(file, file);
    if (isNew)
        m_suite.configs.push_back(file);
    return &known->second;
}

} // namespace deltascope::core
