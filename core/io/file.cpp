#include "core/io/file.h"

#include "core/data/error.h"
#include "core/io/descriptor.h"

#include <fmt/core.h>

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cctype>
#include <shared_mutex>

namespace deltascope::core {

namespace fs = std::filesystem;

namespace {

constexpr kernels::Index largestStream = kernels::Index{4} << 30;

void writeInPlace(const fs::path& path, std::string_view content)
{
    Descriptor file(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    file.write(content);
    file.close();
}

/// Shared by those who have a draft on the disk.
std::shared_mutex drafting;

void replace(const fs::path& path, std::string_view content, Flush flush)
{
    const std::shared_lock lock(drafting);
    fs::create_directories(path.parent_path());
    const fs::path draft = path.parent_path() / fmt::format(".deltascope-{}.tmp", ::gettid());
    try {
        Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC,
                               DEFFILEMODE));
        file.write(content);
        if (flush == Flush::ToDisk)
            Descriptor::check(::fsync(file.number()));
        file.close();
        if (fs::exists(path))
            fs::permissions(draft, fs::status(path).permissions());
        fs::rename(draft, path);
        // The file is in place by now, so a failure here is no failure to write it.
        if (flush == Flush::ToDisk)
            ::fsync(Descriptor(::open(path.parent_path().c_str(), O_RDONLY | O_CLOEXEC)).number());
    } catch (const std::system_error&) {
        ::unlink(draft.c_str());
        throw;
    }
}

} // namespace

FileContent::FileContent(const fs::path& path)
try {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status{};
    Descriptor::check(::fstat(file.number(), &status));
    if (S_ISDIR(status.st_mode))
        throw Error(path.string(), "this is a folder, not a file", "Name a file inside it");

    // The spare room lets the end of the file show without growing the buffer.
    m_buffer.reshape({status.st_size + 4096, 1});
    while (const std::size_t count = file.read(
               {m_buffer.view().data + m_size, m_buffer.view().data + m_buffer.size().width})) {
        m_size += count;
        if (std::cmp_less(m_size, m_buffer.size().width))
            continue;
        if (m_buffer.size().width > status.st_size + largestStream)
            throw Error(path.string(), "the stream does not end", "Save it to a file first");
        kernels::HostBuffer<std::uint8_t> larger({2 * m_buffer.size().width, 1});
        std::copy_n(m_buffer.view().data, m_size, larger.view().data);
        m_buffer = std::move(larger);
    }
    if (std::cmp_less(m_size, status.st_size))
        throw Error(path.string(), "the file became shorter while it was read",
                    "Wait until it is written, and try again");
} catch (const std::system_error& error) {
    throw Error(path.string(), "cannot be read: " + error.code().message(),
                "Check the path and its permissions");
}

void writeFile(const fs::path& path, std::string_view content, Flush flush)
try {
    if (fs::exists(path) && !fs::is_regular_file(path))
        writeInPlace(path, content);
    else
        replace(fs::weakly_canonical(fs::absolute(path)), content, flush);
} catch (const std::system_error& error) {
    throw Error(path.string(), "cannot be written: " + error.code().message(),
                "Choose a file in a writable folder with free space");
}

void finishWrites()
{
    drafting.lock();
}

std::optional<fs::path> pathWithin(const fs::path& folder, const fs::path& path)
{
    const fs::path way = absolute(path).lexically_normal().lexically_relative(
        absolute(folder / ".").lexically_normal());
    return way.empty() || *way.begin() == ".." ? std::nullopt : std::optional(way);
}

std::string extensionOf(const fs::path& path)
{
    std::string extension = path.extension().string();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    return extension;
}

fs::path programFolder()
{
    return fs::read_symlink("/proc/self/exe").parent_path();
}

} // namespace deltascope::core
