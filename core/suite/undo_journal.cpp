#include "core/suite/undo_journal.h"

#include "core/base/error.h"
#include "core/base/file.h"
#include "core/base/numbers.h"
#include "core/report/json_value.h"
#include "core/suite/approval.h"

#include <map>
#include <set>

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

/// Format 1 has every path as an array of its bytes.
constexpr int journalFormat = 2;

fs::path undoFolder(const fs::path& references)
{
    return references / stateFolderName / "undo";
}

fs::path madeUndoFolder(const fs::path& references)
{
    std::error_code reportedByTheLock;
    create_directory(makeStateFolder(references) / "undo", reportedByTheLock);
    return undoFolder(references);
}

/// By their numbers.
std::map<Index, fs::path> approvalsIn(const fs::path& references)
{
    std::map<Index, fs::path> files;
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(undoFolder(references), absent)) {
        const fs::path& file = entry.path();
        const auto number = parseInteger(file.stem().string());
        if (number && *number < 0x1p62 && file.extension() == ".json")
            files.emplace(static_cast<Index>(*number), file);
    }
    return files;
}

} // namespace

fs::path keptReference(const fs::path& folder, const std::string& hash)
{
    return undoFolder(folder) / hash;
}

bool canUndo(const fs::path& folder)
{
    return !approvalsIn(folder).empty();
}

UndoJournal::UndoJournal(const fs::path& references)
    : m_references(references), m_lock(madeUndoFolder(references))
{
}

std::vector<ApprovalStep> UndoJournal::latest() const
{
    const auto approvals = approvalsIn(m_references);
    return approvals.empty() ? std::vector<ApprovalStep>() : read(approvals.rbegin()->second);
}

/// Paths are relative, so that the project may move between an approval and its undoing.
void UndoJournal::add(std::span<const ApprovalStep> steps)
{
    Json json;
    json["format"] = journalFormat;
    for (const ApprovalStep& step : steps) {
        Json& entry = json["steps"].emplace_back();
        entry["name"] = step.name;
        for (const fs::path& file : step.files) {
            const std::string path =
                fs::relative(absolute(file).parent_path(), absolute(m_references / ".")) /
                file.filename();
            entry["files"].push_back(pathJson(path));
        }
        entry["before"] = step.before;
        entry["after"] = step.after;
        if (!step.link.empty())
            entry["link"] = pathJson(step.link);
    }
    const auto approvals = approvalsIn(m_references);
    const Index number = approvals.empty() ? 1 : approvals.rbegin()->first + 1;
    writeFile(undoFolder(m_references) / (std::to_string(number) + ".json"), jsonText(json),
              Flush::ToDisk);
}

void UndoJournal::removeLatest()
{
    if (const auto approvals = approvalsIn(m_references); !approvals.empty())
        removeFile(approvals.rbegin()->second);
}

void UndoJournal::prune()
try {
    const auto limit = fs::file_time_type::clock::now() - lifetime;
    std::set<fs::path> old;
    for (const fs::directory_entry& entry : fs::directory_iterator(undoFolder(m_references))) {
        if (entry.last_write_time() < limit)
            old.insert(entry);
    }
    if (old.empty())
        return;
    const auto approvals = approvalsIn(m_references);
    auto kept = approvals.begin();
    for (; kept != approvals.end() && old.contains(kept->second); ++kept)
        removeFile(kept->second);
    for (; kept != approvals.end(); ++kept) {
        old.erase(kept->second);
        for (const ApprovalStep& step : read(kept->second))
            old.erase(keptReference(m_references, step.before));
    }
    std::ranges::for_each(old, removeFile);
} catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch): what stays does no harm.
}

std::vector<ApprovalStep> UndoJournal::read(const fs::path& file) const
{
    std::vector<ApprovalStep> steps;
    readJsonFile(file, journalFormat, "journal", [&](const ParsedJson& json) {
        for (const ParsedJson& entry : json.at("steps")) {
            steps.push_back({entry.at("name"), {}, entry.at("before"), entry.at("after")});
            for (const ParsedJson& path : entry.at("files"))
                steps.back().files.push_back(m_references / pathOf(path));
            steps.back().link = pathOf(entry.value("link", ParsedJson("")));
        }
    });
    return steps;
}

} // namespace deltascope::core
