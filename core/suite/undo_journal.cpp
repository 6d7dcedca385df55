#include "core/suite/undo_journal.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/model/input.h"
#include "core/report/json_value.h"
#include "core/suite/output_guard.h"
#include "core/suite/state_folder.h"

#include <map>
#include <set>

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

/// In formats 1 and 2 all files of a step share its hashes, and in 1 paths are arrays of bytes.
constexpr int journalFormat = 3;
constexpr std::string_view undoFolderName = "undo";

fs::path madeUndoFolder(const fs::path& stateFolder)
{
    std::error_code reportedByTheLock;
    create_directory(stateFolder / undoFolderName, reportedByTheLock);
    return stateFolder / undoFolderName;
}

/// By their numbers.
std::map<Index, fs::path> approvalsIn(const fs::path& folder)
{
    std::map<Index, fs::path> files;
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(folder, absent)) {
        const fs::path& file = entry.path();
        const auto number = parseInteger(file.stem().string());
        if (number && *number < 0x1p62 && file.extension() == ".json")
            files.emplace(static_cast<Index>(*number), file);
    }
    return files;
}

void appendApproval(const fs::path& folder, std::string_view text)
{
    const auto approvals = approvalsIn(folder);
    const Index number = approvals.empty() ? 1 : approvals.rbegin()->first + 1;
    writeFile(folder / (std::to_string(number) + ".json"), text, Flush::ToDisk);
}

ApprovalStep stepOf(const ParsedJson& json)
{
    ApprovalStep step{json.at("name"), json.at("before"), json.at("after"), {}};
    for (const ParsedJson& file : json.at("files")) {
        const ParsedJson& facts = file.is_object() ? file : json;
        const bool hasLink = facts.contains("link") && (file.is_object() || step.files.empty());
        step.files.push_back({pathOf(file.is_object() ? file.at("path") : file),
                              checkedHash(facts.at("before")), checkedHash(facts.at("after")),
                              hasLink ? pathOf(facts.at("link")) : ""});
    }
    std::ignore = step.files.at(0);
    return step;
}

} // namespace

fs::path findUndoFolder(const RunInfo& run)
{
    return findStateFolder(run) / undoFolderName;
}

bool canUndo(const RunInfo& run)
{
    return !approvalsIn(findUndoFolder(run)).empty();
}

std::map<std::string, fs::path> revertedBaselines(const RunInfo& run)
{
    std::map<std::string, fs::path> reverted;
    if (!canUndo(run))
        return reverted;
    for (const ApprovalStep& step : UndoJournal(run).all()) {
        const Replacement& baseline = step.files.front();
        const Replacement& copy = step.files.back();
        if (step.files.size() < 2 || hashOfFile(copy.file) != copy.after)
            continue;
        if (hashOfFile(baseline.file) == baseline.after)
            reverted.erase(step.name);
        else
            reverted[step.name] = baseline.file;
    }
    return reverted;
}

void copyApprovals(const fs::path& from, const fs::path& to)
{
    if (!exists(from / undoFolderName))
        return;
    const fs::path target = madeUndoFolder(to);
    const FolderLock lock(target);
    for (const fs::directory_entry& kept : fs::directory_iterator(from / undoFolderName)) {
        if (kept.path().extension() != ".json")
            writeFile(target / kept.path().filename(), readFile(kept), Flush::ToDisk);
    }
    for (const auto& [number, file] : approvalsIn(from / undoFolderName))
        appendApproval(target, readFile(file));
}

UndoJournal::UndoJournal(const RunInfo& run)
    : m_references(realPath(run.referenceFolder / ".")),
      m_folder(madeUndoFolder(makeStateFolder(run))), m_lock(m_folder)
{
}

std::vector<ApprovalStep> UndoJournal::latest() const
{
    const auto approvals = approvalsIn(m_folder);
    return approvals.empty() ? std::vector<ApprovalStep>() : read(approvals.rbegin()->second);
}

std::vector<ApprovalStep> UndoJournal::all() const
{
    std::vector<ApprovalStep> steps;
    for (const auto& [number, file] : approvalsIn(m_folder))
        std::ranges::move(read(file), std::back_inserter(steps));
    return steps;
}

/// Paths start from the references, so that the project may move before an approval is undone.
void UndoJournal::add(std::span<const ApprovalStep> steps)
{
    Json json;
    json["format"] = journalFormat;
    for (const ApprovalStep& step : steps) {
        Json& entry = json["steps"].emplace_back(
            Json{{"name", step.name}, {"before", step.referenceHash}, {"after", step.testHash}});
        for (const Replacement& each : step.files) {
            const fs::path path =
                realPath(absolute(each.file).parent_path()) / each.file.filename();
            Json& file = entry["files"].emplace_back(
                Json{{"path", pathJson(path.lexically_relative(m_references))},
                     {"before", each.before},
                     {"after", each.after}});
            if (!each.link.empty())
                file["link"] = pathJson(each.link);
        }
    }
    appendApproval(m_folder, jsonText(json));
}

void UndoJournal::removeLatest()
{
    if (const auto approvals = approvalsIn(m_folder); !approvals.empty())
        removeFile(approvals.rbegin()->second);
}

void UndoJournal::prune()
try {
    const auto limit = fs::file_time_type::clock::now() - lifetime;
    std::set<fs::path> old;
    for (const fs::directory_entry& entry : fs::directory_iterator(m_folder)) {
        if (entry.last_write_time() < limit)
            old.insert(entry);
    }
    if (old.empty())
        return;
    const auto approvals = approvalsIn(m_folder);
    auto recent = approvals.begin();
    for (; recent != approvals.end() && old.contains(recent->second); ++recent)
        removeFile(recent->second);
    for (; recent != approvals.end(); ++recent) {
        old.erase(recent->second);
        for (const ApprovalStep& step : read(recent->second)) {
            for (const Replacement& each : step.files)
                old.erase(kept(each.before));
        }
    }
    std::ranges::for_each(old, removeFile);
} catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch): what stays does no harm.
}

std::vector<ApprovalStep> UndoJournal::read(const fs::path& file) const
{
    std::vector<ApprovalStep> steps;
    readJsonFile(file, journalFormat, "journal", [&](const ParsedJson& json) {
        for (const ParsedJson& entry : json.at("steps")) {
            // A framework may have removed the folder that the paths start from.
            for (Replacement& each : steps.emplace_back(stepOf(entry)).files)
                each.file = (m_references / each.file).lexically_normal();
        }
    });
    return steps;
}

} // namespace deltascope::core
