#include "core/suite/listing.h"

#include "core/data/error.h"
#include "core/io/format.h"
#include "core/suite/config.h"
#include "core/suite/decisions.h"
#include "core/trace/read/readers.h"

#include <fstream>

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words)
{
    return std::ranges::count(words, word) > 0;
}

class Walk {
public:
    Walk(std::span<const fs::path> excluded, std::stop_token stop) : m_stop(std::move(stop))
    {
        for (std::error_code absent; const fs::path& path : excluded)
            m_excluded.push_back(weakly_canonical(absolute(path, absent), absent));
    }

    /// `real` is the folder without links.
    void enter(const fs::path& real, const std::string& prefix)
    {
        if (m_stop.stop_requested())
            throw Cancelled();
        m_open.push_back(real);
        for (const fs::directory_entry& entry : fs::directory_iterator(real)) {
            const std::string name = entry.path().filename();
            if (!isAmong(name,
                         {".git", ".hg", ".svn", stateFolderName, configName, maskFolderName}) &&
                std::ranges::count(m_excluded, entry.path()) == 0)
                add(entry, prefix + name);
        }
        m_open.pop_back();
    }

    Listing files;

private:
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
    std::vector<fs::path> m_open;
    std::stop_token m_stop;
};

/// Whether some line holds nothing but numbers, as few lines of prose do.
bool hasNumericLine(std::string text)
{
    std::erase(text, '\0'); // Of UTF-16.
    for (std::size_t start = 0; start < text.size();) {
        const std::string_view line =
            std::string_view(text).substr(start, text.find('\n', start) - start);
        if (line.find_first_of("0123456789") != std::string_view::npos &&
            line.find_first_not_of("0123456789+-.eE,;:TZ\"()dB°\xb0 \t\rNnaIif") ==
                std::string::npos)
            return true;
        start += line.size() + 1;
    }
    return false;
}

} // namespace

Listing listFiles(const fs::path& folder, std::span<const fs::path> excluded,
                  const std::stop_token& stop)
try {
    Walk walk(excluded, stop);
    walk.enter(canonical(folder), "");
    return std::move(walk.files);
} catch (const fs::filesystem_error& error) {
    throw Error(folder.string(), "cannot be read as a folder: " + error.code().message(),
                "Name two folders, two files, or one folder of a test framework's results");
}

std::optional<PairKind> apparentKind(const fs::path& file)
{
    // macOS leaves such companions on foreign file systems, and BackstopJS its own pictures.
    if (const std::string name = file.filename();
        name.starts_with("._") || name.starts_with("failed_diff_"))
        return std::nullopt;
    if (isNamedAsImage(file))
        return PairKind::Image;
    const std::string extension = extensionOf(file);
    if (isAmong(extension, {".csv", ".tsv", ".npy", ".wav", ".flac"}))
        return PairKind::Trace;
    std::error_code broken;
    if (is_other(file, broken) || is_directory(file, broken))
        return std::nullopt;

    std::ifstream stream(file, std::ios::binary);
    const bool maybeTable = isAmong(extension, {".txt", ".dat", ".prn", ".asc", ".out"});
    // Nothing shows that it is no trace, so it is left to the reader, which says what is wrong.
    if (!stream && maybeTable)
        return PairKind::Trace;
    std::string start(1 << 16, '\0');
    start.resize(stream.read(start.data(), std::ssize(start)).gcount());
    const bool binary = isAmong(extension, {".bin", ".raw", ".iq"});
    if (const Format* format = imageFormatOf(asBytes(start));
        format && (!binary || format->decoder != Decoder::OpenImageIo))
        return PairKind::Image;
    if (start.starts_with(npyMagic) || (maybeTable && hasNumericLine(start)))
        return PairKind::Trace;
    return std::nullopt;
}

} // namespace deltascope::core
