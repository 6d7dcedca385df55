#include "core/suite/listing.h"

#include "core/base/error.h"
#include "core/suite/config.h"
#include "core/suite/output_guard.h"
#include "core/suite/state_folder.h"

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

constexpr auto unlistedNames = std::to_array<std::string_view>(
    {".git", ".hg", ".svn", stateFolderName, configName, maskFolderName});

class Walk {
public:
    Walk(std::span<const fs::path> excluded, std::span<const fs::path> outputs,
         std::stop_token stop)
        : m_stop(std::move(stop))
    {
        std::ranges::transform(excluded, std::back_inserter(m_excluded), realPath);
        std::ranges::transform(outputs, std::back_inserter(m_outputs), realPath);
    }

    /// `real` is the folder without links.
    void enter(const fs::path& real, const std::string& prefix)
    {
        throwIfStopped(m_stop);
        m_open.push_back(real);
        for (const fs::directory_entry& entry : fs::directory_iterator(real)) {
            const std::string name = entry.path().filename();
            if (!isUnlisted(name) && std::ranges::count(m_excluded, entry.path()) == 0 &&
                !isOwnOutput(entry.path()))
                add(entry, prefix + name);
        }
        m_open.pop_back();
    }

    Listing files;

private:
    [[nodiscard]] bool isOwnOutput(const fs::path& file) const
    {
        const auto covers = [&](const fs::path& output) {
            return file == output || std::ranges::count(m_open, output) > 0;
        };
        return std::ranges::any_of(m_outputs, covers) && isEarlierOutput(file);
    }

    void add(const fs::directory_entry& entry, const std::string& name)
    {
        std::error_code broken;
        if (!entry.is_directory(broken)) {
            if (broken)
                files[name] = "it cannot be reached: " + broken.message();
            else // Opening a named pipe would wait for ever.
                files[name] = entry.is_other(broken) ? "it is not a regular file" : "";
            return;
        }
        const std::size_t depth = m_open.size();
        try {
            const fs::path real = entry.is_symlink() ? canonical(entry) : entry.path();
            if (std::ranges::count(m_open, real) > 0)
                files[name] = "this link leads back to a folder that holds it";
            else
                enter(real, name + '/');
        } catch (const fs::filesystem_error& error) {
            m_open.resize(depth);
            files[name] = "this folder cannot be read: " + error.code().message();
        }
    }

    std::vector<fs::path> m_excluded;
    std::vector<fs::path> m_outputs;
    std::vector<fs::path> m_open;
    std::stop_token m_stop;
};

} // namespace

Listing listFiles(const fs::path& folder, std::span<const fs::path> excluded,
                  std::span<const fs::path> outputs, const std::stop_token& stop)
try {
    Walk walk(excluded, outputs, stop);
    walk.enter(canonical(folder), "");
    return std::move(walk.files);
} catch (const fs::filesystem_error& error) {
    throw Error(folder.string(), "cannot be read as a folder: " + error.code().message(),
                "Name two folders, two files, or one folder of a test framework's results");
}

const Listing::value_type* unlistedFolderOf(const Listing& files, const std::string& name)
{
    for (auto end = name.find('/'); end != std::string::npos; end = name.find('/', end + 1)) {
        const auto found = files.find(name.substr(0, end));
        if (found != files.end() && !found->second.empty())
            return &*found;
    }
    return nullptr;
}

bool isUnlisted(const std::string& name)
{
    return std::ranges::count(unlistedNames, name) > 0 || isDraftName(name);
}

} // namespace deltascope::core
