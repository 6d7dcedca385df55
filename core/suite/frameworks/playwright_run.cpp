#include "core/suite/frameworks/playwright_run.h"

#include "core/base/text.h"
#include "core/model/input.h"
#include "core/report/json_value.h"
#include "core/suite/frameworks/framework.h"
#include "core/suite/output_guard.h"

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

std::vector<std::string_view> allBetween(std::string_view text, std::string_view start,
                                         std::string_view end)
{
    std::vector<std::string_view> found;
    for (auto at = text.find(start); at != std::string_view::npos; at = text.find(start)) {
        text.remove_prefix(at + start.size());
        found.push_back(text.substr(0, text.find(end)));
    }
    return found;
}

/// The baseline that an error message says is absent, if just one of them is for this shot.
fs::path absentBaseline(const Project& project, std::string_view messages, const fs::path& shot)
{
    // Long names are cut in the middle, but begin alike.
    const std::string start = shot.stem().string().substr(0, 24);
    const std::string extension = shot.extension();
    std::set<std::string> named;
    for (const std::string_view line : allBetween(messages, "A snapshot doesn't exist at ", "\n")) {
        const std::size_t end = line.rfind(extension);
        if (end != std::string_view::npos && line.find(start) != std::string_view::npos)
            named.emplace(line.substr(0, end + extension.size()));
    }
    return named.size() == 1 ? project.localPath(*named.begin()) : fs::path();
}

std::string withForwardSlashes(std::string path)
{
    std::ranges::replace(path, '\\', '/');
    return path;
}

/// An attempt's folder ends with its test's title, where signs have become dashes, and the project.
std::string projectOfAttempt(const fs::path& attempt, const std::string& title)
{
    constexpr std::size_t keptWhenShortened = 20;
    std::string ending;
    for (const unsigned char letter : title) {
        if (letter > 127 || letter == '-' || std::isalnum(letter) != 0)
            ending += static_cast<char>(letter);
        else if (!ending.ends_with('-'))
            ending += '-';
    }
    ending = ending.substr(ending.size() - std::min(ending.size(), keptWhenShortened)) + '-';
    const std::string folder = withoutRetry(attempt.filename());
    const std::size_t at = folder.rfind(ending);
    return title.empty() || at == std::string::npos ? "" : folder.substr(at + ending.size());
}

class ReportReader {
public:
    ReportReader(const Project& project, const ParsedJson& report) : m_project(project)
    {
        for (const ParsedJson& each : report.at("config").at("projects"))
            m_outputs[each.at("name")] = withForwardSlashes(each.at("outputDir")) + '/';
        // Without recursion, which a deeply nested file would turn into a stack overflow.
        std::vector<std::pair<const ParsedJson*, std::string>> suites{{&report, ""}};
        while (!suites.empty()) {
            const auto [suite, titles] = suites.back();
            suites.pop_back();
            for (const ParsedJson& inner : listIn(*suite, "suites"))
                suites.emplace_back(&inner,
                                    (titles + inner.value("title", "") + " › ").substr(0, 1000));
            for (const ParsedJson& spec : listIn(*suite, "specs")) {
                for (const ParsedJson& test : listIn(spec, "tests"))
                    addTest(test, titles + spec.value("title", ""));
            }
        }
    }

    /// By the output folder, as the report names it.
    std::map<std::string, PlaywrightShots> shots;

private:
    static const ParsedJson& listIn(const ParsedJson& json, const char* key)
    {
        static const ParsedJson none = ParsedJson::array();
        return json.contains(key) ? json.at(key) : none;
    }

    void addTest(const ParsedJson& test, const std::string& title)
    {
        const std::string project = test.value("projectName", "");
        const std::string& output = m_outputs.at(project);
        const std::string label = title + (project.empty() ? "" : " [" + project + ']');
        for (const ParsedJson& attempt : listIn(test, "results")) {
            std::map<std::string, std::string> files;
            for (const ParsedJson& attachment : listIn(attempt, "attachments"))
                files[attachment.at("name")] = withForwardSlashes(attachment.value("path", ""));
            std::string messages;
            for (const ParsedJson& error : listIn(attempt, "errors"))
                messages += error.value("message", "") + '\n';
            for (const auto& [name, path] : files) {
                const std::optional<std::string> shot = withoutEnding(name, "-actual");
                if (!shot || !path.starts_with(output) || !withoutEnding(path, "-actual"))
                    continue;
                // Older releases attach their copy, and newer ones the baseline itself.
                const auto expected = files.find(withEnding(*shot, "-expected"));
                const bool isBaseline =
                    expected != files.end() && !expected->second.starts_with(output);
                shots[output][path.substr(output.size())] = {
                    label,
                    isBaseline ? m_project.localPath(expected->second)
                               : absentBaseline(m_project, messages, *shot),
                    test.value("status", "") == "flaky"};
            }
        }
    }

    const Project& m_project;
    std::map<std::string, std::string> m_outputs; ///< By the name of the project.
};

/// The JSON files in the output folder, beside it, and in the project's top two levels.
std::set<fs::path> possibleReports(const Project& project, const fs::path& output)
{
    std::set<fs::path> folders{realPath(output), realPath(output).parent_path(), project.root()};
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(project.root(), unreadable)) {
        if (entry.is_directory(unreadable))
            folders.insert(entry);
    }
    std::set<fs::path> files;
    for (const fs::path& folder : folders) {
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
            const std::string start =
                extensionOf(entry) == ".json" ? startOfFile(entry, 32).value_or("") : "";
            if (start.find("\"config\"") != std::string::npos)
                files.insert(entry);
        }
    }
    return files;
}

} // namespace

std::optional<PlaywrightShots> readPlaywrightReport(const Project& project, const fs::path& output,
                                                    const std::set<std::string>& actuals)
{
    std::optional<PlaywrightShots> found;
    fs::file_time_type newest = fs::file_time_type::min();
    for (const fs::path& file : possibleReports(project, output)) {
        readForeignJson(file, [&](const ParsedJson& report) {
            for (ReportReader reader(project, report); auto& [folder, shots] : reader.shots) {
                if (std::ranges::equal(shots, actuals, {}, &PlaywrightShots::value_type::first) &&
                    last_write_time(file) > newest) {
                    newest = last_write_time(file);
                    found = std::move(shots);
                }
            }
        });
    }
    return found;
}

PlaywrightShot readErrorContext(const Project& project, const fs::path& attempt,
                                const std::string& shot)
{
    const std::string text = startOfFile(attempt / "error-context.md", 1 << 16).value_or("");
    const std::vector<std::string_view> names = allBetween(text, "\n- Name: ", "\n");
    std::string label(names.empty() ? "" : names.front());
    const std::size_t last = label.rfind(" >> ");
    if (const std::string name =
            projectOfAttempt(attempt, last == std::string::npos ? "" : label.substr(last + 4));
        !name.empty())
        label += " [" + name + ']';
    for (auto at = label.find(" >> "); at != std::string::npos; at = label.find(" >> ", at))
        label.replace(at, 4, " › ");
    return {label, absentBaseline(project, text, shot)};
}

std::optional<LastRun> readLastRun(const fs::path& output)
{
    std::optional<LastRun> run;
    readForeignJson(output / lastRunName, [&](const ParsedJson& json) {
        run = {json.at("status") == "passed", json.at("failedTests").size()};
    });
    return run;
}

} // namespace deltascope::core
