#include "core/suite/state_folder.h"

#include "core/base/error.h"
#include "core/base/file.h"
#include "core/suite/decisions.h"

namespace deltascope::core {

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
