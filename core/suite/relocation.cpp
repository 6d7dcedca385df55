#include "core/suite/stored_results.h"

#include "core/model/git.h"
#include "core/model/input.h"
#include "core/suite/config.h"

#include <map>

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

class Relocator {
public:
    Relocator(fs::path directory, const fs::path& file)
        : m_directory(std::move(directory)), m_home(absolute(file).parent_path())
    {
    }

    /// The first of the path's possible places that `fits`.
    [[nodiscard]] std::optional<fs::path>
    find(const fs::path& path, const std::function<bool(const fs::path&)>& fits) const
    {
        for (const fs::path& place : placesOf(path)) {
            if (std::error_code absent; fits(place))
                return equivalent(place, path, absent) ? path : place.lexically_normal();
        }
        return std::nullopt;
    }

    /// Moves one side of every pair to the folder that holds the very files, or else their names.
    void moveSide(RunResult& run, fs::path& folder, std::string PairResult::* file,
                  std::string PairResult::* hash) const
    {
        constexpr std::size_t mostSamples = 8;
        std::vector<const PairResult*> samples;
        for (const PairResult& pair : run.pairs) {
            if (!(pair.*hash).empty() && samples.size() < mostSamples)
                samples.push_back(&pair);
        }
        const auto holds = [&](const fs::path& place, bool exactly) {
            return std::ranges::any_of(samples, [&](const PairResult* pair) {
                const std::string found = hashOfFile(moved(pair->*file, folder, place));
                return exactly ? found == pair->*hash : !found.empty();
            });
        };
        auto place = find(folder, [&](const fs::path& at) { return holds(at, true); });
        // Artifacts are often flattened, but only the very files prove that.
        if (!place && holds(m_home, true))
            place = m_home;
        if (!place)
            place = find(folder, [&](const fs::path& at) { return holds(at, false); });
        if (!place && samples.empty())
            place = find(folder, isPresent);
        if (!place || *place == folder)
            return;
        for (PairResult& pair : run.pairs) {
            pair.*file = moved(pair.*file, folder, *place);
            if (file == &PairResult::reference)
                pair.baseline = moved(pair.baseline, folder, *place);
        }
        folder = *place;
    }

    void moveFilesOf(Options& options)
    {
        std::vector<Setting> settings = settingsOf(options);
        for (Setting& setting : settings) {
            setting = withPath(setting, [&](const fs::path& path) {
                if (!m_known.contains(path))
                    m_known[path] = find(path, isPresent).value_or(path);
                return m_known[path];
            });
        }
        applySettings(options = {}, settings);
    }

private:
    static bool isPresent(const fs::path& path)
    {
        std::error_code absent;
        return exists(path, absent);
    }

    static fs::path moved(const fs::path& path, const fs::path& from, const fs::path& to)
    {
        if (const std::optional<GitFile> stored = gitFileOf(path))
            return GitFile{stored->commit, moved(stored->file, from, to)}.spelt();
        const fs::path within = path.lexically_normal().lexically_relative(from.lexically_normal());
        return path.empty() || within.empty() ? path : to / within;
    }

    [[nodiscard]] std::vector<fs::path> placesOf(const fs::path& path) const
    {
        const fs::path original = (m_directory / path).lexically_normal();
        std::vector<fs::path> places;
        // A result that is still within its run's folder has not moved.
        if (!m_directory.empty() && (m_home.string() + '/').starts_with(m_directory.string() + '/'))
            places.push_back(original);
        if (path.is_relative())
            places.insert(places.end(), {m_home / path, m_home.parent_path() / path, path});
        for (auto start = std::next(original.begin(), original.has_root_path());
             start != original.end() && !start->empty(); ++start) {
            fs::path tail;
            std::for_each(start, original.end(), [&](const fs::path& part) { tail /= part; });
            places.push_back(m_home / tail);
        }
        places.push_back(original);
        return places;
    }

    fs::path m_directory;
    fs::path m_home;
    std::map<fs::path, fs::path> m_known;
};

} // namespace

RunResult readResult(const fs::path& path)
{
    RunResult run = parseResult(path);
    Relocator relocator(std::exchange(run.info.directory, currentFolder()), path);
    if (!run.info.referenceFolder.empty() && !run.info.testFolder.empty()) {
        relocator.moveSide(run, run.info.referenceFolder, &PairResult::reference,
                           &PairResult::referenceHash);
        relocator.moveSide(run, run.info.testFolder, &PairResult::test, &PairResult::testHash);
    }
    for (PairResult& pair : run.pairs)
        relocator.moveFilesOf(pair.options);
    return run;
}

} // namespace deltascope::core
