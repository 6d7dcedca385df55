#include "core/suite/output_guard.h"

#include "core/base/error.h"
#include "core/engine/compare_files.h"
#include "core/model/input.h"
#include "core/suite/decisions.h"
#include "core/suite/state_folder.h"
#include "core/suite/undo_journal.h"

namespace deltascope::core {

namespace fs = std::filesystem;

void OutputGuard::add(const fs::path& input)
{
    if (input.empty())
        return;
    // Resolving each folder only once saves most of the time in a large suite.
    const auto [folder, isNew] = m_realFolders.try_emplace(input.parent_path());
    if (isNew)
        folder->second = realPath(input.has_parent_path() ? input.parent_path() : ".");
    const fs::path place = folder->second / input.filename();
    m_inputs.insert(place);
    if (std::error_code absent; is_symlink(place, absent))
        m_inputs.insert(realPath(place));
}

void OutputGuard::add(const Options& options)
{
    for (const Setting& setting : settingsOf(options)) {
        std::ignore = withPath(setting, [this](const fs::path& file) {
            add(file);
            return file;
        });
    }
}

void OutputGuard::add(const Suite& suite)
{
    const RunInfo& info = suite.info;
    addFilesOfRun(info);
    for (const fs::path& config : suite.configs)
        add(config);
    for (const Entry& entry : suite.entries) {
        add(entry.reference.empty() ? entry.baseline : entry.reference);
        const bool hasPlace = entry.test.empty() && info.testFolder != info.referenceFolder;
        add(hasPlace ? info.testFolder / entry.name : entry.test);
        add(entry.options);
    }
}

void OutputGuard::add(std::span<const PairResult> results, const RunInfo& info)
{
    addFilesOfRun(info);
    for (const PairResult& result : results) {
        add(fs::path(result.reference.empty() ? result.baseline : result.reference));
        add(fs::path(result.test));
        add(result.options);
    }
}

void OutputGuard::addFilesOfRun(const RunInfo& info)
{
    m_undoFolder = realPath(findUndoFolder(info));
    add(decisionsFile(findStateFolder(info)));
    add(findConfig(info.referenceFolder).value_or(info.referenceFolder / configName));
}

void OutputGuard::check(const fs::path& output) const
{
    std::error_code absent;
    // Writing to a device or a pipe replaces nothing.
    if (output.empty() || is_other(output, absent))
        return;
    const bool hasOtherNames =
        is_regular_file(output, absent) && hard_link_count(output, absent) > 1;
    const auto isOutput = [&](const fs::path& input) { return equivalent(output, input, absent); };
    const fs::path real = realPath(output);
    if (m_inputs.contains(real) || real.parent_path() == m_undoFolder ||
        (hasOtherNames && std::ranges::any_of(m_inputs, isOutput)))
        throw Error(output.string(), "this output is also an input", "Write to another file");
}

void OutputGuard::checkFolder(const fs::path& folder) const
{
    const fs::path real = realPath(folder);
    // The paths within a folder sort directly after it.
    const auto next = m_inputs.lower_bound(real);
    if (const auto name = next == m_inputs.end() ? std::nullopt : pathWithin(real, *next))
        throw Error(folder.string(),
                    "this output is also an input, as it is the place of " + name->string(),
                    "Write to another folder, or empty this one if it holds only old outputs");
}

fs::path realPath(const fs::path& path)
{
    std::error_code unreachable;
    const fs::path whole = absolute(path, unreachable);
    const fs::path real = weakly_canonical(whole, unreachable);
    const fs::path found = unreachable ? whole.lexically_normal() : real;
    return found.has_filename() ? found : found.parent_path();
}

bool isEarlierOutput(const fs::path& file)
try {
    if (std::error_code absent; !is_regular_file(file, absent))
        return false;
    constexpr Index nearStart = 4096;
    constexpr Index nearEnd = 64;
    const Input content(file);
    const std::string end = content.text(std::max<Index>(0, content.size() - nearEnd), nearEnd);
    return end.empty() || end.find(differenceMark) != std::string::npos || isResultFile(file) ||
           isReport(file, content.text(0, nearStart));
} catch (const Error&) {
    return false;
}

} // namespace deltascope::core
