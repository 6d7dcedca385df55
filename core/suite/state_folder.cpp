#include "core/suite/state_folder.h"

#include "core/base/error.h"
#include "core/suite/decisions.h"
#include "core/suite/output_guard.h"
#include "core/suite/project.h"
#include "core/suite/undo_journal.h"

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

void createIgnored(const fs::path& folder)
{
    if (std::error_code absent; !exists(folder / ".gitignore", absent))
        writeFile(folder / ".gitignore", "*\n");
}

/// Everything is on the disk in its new place before anything goes from the old one.
void moveState(const fs::path& from, const fs::path& to)
{
    const FolderLock lock(from);
    if (!exists(from)) // Another process has moved it meanwhile.
        return;
    createIgnored(to);
    copyDecisions(from, to);
    copyApprovals(from, to);
    remove_all(from);
}

} // namespace

fs::path findStateFolder(const RunInfo& run)
{
    fs::path within = run.referenceFolder / stateFolderName;
    if (run.referenceFolder != run.testFolder)
        return within;
    const fs::path project = projectAround(run.referenceFolder);
    const fs::path name = realPath(run.referenceFolder / ".").lexically_relative(project);
    fs::path outside = project / stateFolderName / "suites" / name;
    std::error_code absent;
    if (name == "." || (!run.disposable && !exists(outside, absent)))
        return within;
    try {
        if (exists(within, absent))
            moveState(within, outside);
        return outside;
    } catch (const std::runtime_error&) {
        return exists(within, absent) ? within : outside; // As on a disk that can only be read.
    }
}

fs::path makeStateFolder(const RunInfo& run)
{
    fs::path folder = findStateFolder(run);
    if (std::error_code absent;
        !is_directory(run.referenceFolder / ".", absent) && !exists(folder, absent))
        throw Error(run.referenceFolder.string(),
                    "the folder of the references is not on this machine",
                    "Put the result beside the folders that it describes");
    createIgnored(folder);
    return folder;
}

void removeFile(const fs::path& path)
{
    std::error_code error;
    if (remove(path, error); error)
        throw Error(path.string(), "cannot be removed: " + error.message(),
                    "Check its folder's permissions");
}

} // namespace deltascope::core
