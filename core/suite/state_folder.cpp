#include "core/suite/state_folder.h"

#include "core/data/error.h"
#include "core/io/file.h"
#include "core/suite/decisions.h"

#include <fcntl.h>
#include <sys/file.h>

namespace deltascope::core {

FolderLock::FolderLock(const std::filesystem::path& folder)
try : m_folder(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    Descriptor::check(TEMP_FAILURE_RETRY(::flock(m_folder.number(), LOCK_EX)));
} catch (const std::system_error& error) {
    throw Error(folder.string(), "cannot be locked: " + error.code().message(),
                "Check the path and its permissions");
}

std::filesystem::path makeStateFolder(const std::filesystem::path& references)
{
    std::error_code absent;
    if (!is_directory(references / ".", absent))
        throw Error(references.string(), "the folder of the references is not on this machine",
                    "Put the result beside the folders that it describes");
    std::filesystem::path folder = references / stateFolderName;
    if (!exists(folder / ".gitignore", absent))
        writeFile(folder / ".gitignore", "*\n");
    return folder;
}

void removeFile(const std::filesystem::path& path)
{
    std::error_code error;
    if (remove(path, error); error)
        throw Error(path.string(), "cannot be removed: " + error.message(),
                    "Check its folder's permissions");
}

} // namespace deltascope::core
