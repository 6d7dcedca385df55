#include "core/base/file.h"

#include "core/base/error.h"

#include <fmt/core.h>

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <random>
#include <shared_mutex>
#include <utility>

namespace deltascope::core {

namespace fs = std::filesystem;

namespace {

template <class T>
T checked(T result)
{
    if (result < 0)
        throw std::system_error(errno, std::generic_category());
    return result;
}

void writeInPlace(const fs::path& path, std::string_view content)
{
    Descriptor file(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    file.write(content);
    file.close();
}

/// Every thread that has a draft on the disk holds this, shared.
std::shared_mutex drafting;

constexpr std::string_view draftStart = ".deltascope-";
constexpr std::string_view draftEnd = ".tmp";

/// Random, because processes in different containers share their numbers.
fs::path newDraftPath(const fs::path& folder)
{
    std::random_device random;
    return folder / fmt::format("{}{:08x}{:08x}{}", draftStart, random(), random(), draftEnd);
}

void fill(const Descriptor& file, std::string_view content, Flush flush)
{
    file.write(content);
    if (flush == Flush::ToDisk)
        checked(::fsync(file.number()));
}

/// Writes a file that gets its name only once it is whole, so that a kill leaves nothing behind.
/// Returns false where the file system cannot do that.
bool writeThenName(const fs::path& draft, std::string_view content, Flush flush)
{
    const int number =
        ::open(draft.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, DEFFILEMODE);
    if (number < 0)
        return false;
    Descriptor file(number);
    fill(file, content, flush);
    if (::linkat(AT_FDCWD, file.path().c_str(), AT_FDCWD, draft.c_str(), AT_SYMLINK_FOLLOW) != 0)
        return false;
    file.close();
    return true;
}

/// Has `create` make a draft, which must not exist yet, and then moves it to `path`.
void replace(const fs::path& path, Flush flush, const std::function<void(const fs::path&)>& create)
{
    const std::shared_lock lock(drafting);
    fs::create_directories(path.parent_path());
    const fs::path draft = newDraftPath(path.parent_path());
    try {
        create(draft);
        fs::rename(draft, path);
        // The file is in place by now, so a failure here is no failure to write it.
        if (flush == Flush::ToDisk)
            ::fsync(Descriptor(path.parent_path()).number());
    } catch (const std::system_error& error) {
        if (error.code() != std::errc::file_exists) // That draft would be someone else's.
            ::unlink(draft.c_str());
        throw;
    }
}

void replaceContent(const fs::path& path, std::string_view content, Flush flush)
{
    replace(path, flush, [&](const fs::path& draft) {
        if (!writeThenName(draft, content, flush)) {
            Descriptor file(
                ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE));
            fill(file, content, flush);
            file.close();
        }
        if (const fs::file_status old = fs::symlink_status(path); is_regular_file(old))
            fs::permissions(draft, old.permissions());
    });
}

[[noreturn]] void throwUnwritable(const fs::path& path, const std::system_error& error)
{
    throw Error(path.string(), "cannot be written: " + error.code().message(),
                "Choose a file in a writable folder with free space");
}

} // namespace

Descriptor::Descriptor(const fs::path& path)
    : Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC))
{
}

Descriptor::Descriptor(int number) : m_number(checked(number)) {}

Descriptor::~Descriptor()
{
    if (m_number >= 0)
        ::close(m_number);
}

Descriptor Descriptor::inMemory()
{
    return Descriptor(::memfd_create("deltascope", MFD_CLOEXEC));
}

std::string Descriptor::path() const
{
    return "/proc/self/fd/" + std::to_string(m_number);
}

std::optional<Index> Descriptor::size() const
{
    struct stat status{};
    checked(::fstat(m_number, &status));
    return S_ISREG(status.st_mode) ? std::optional(status.st_size) : std::nullopt;
}

Index Descriptor::read(std::span<std::uint8_t> into, std::optional<Index> offset) const
{
    return checked(TEMP_FAILURE_RETRY(offset ? ::pread(m_number, into.data(), into.size(), *offset)
                                             : ::read(m_number, into.data(), into.size())));
}

std::string Descriptor::readRest() const
{
    std::string content;
    std::array<std::uint8_t, 1 << 16> piece{};
    while (const Index count = read(piece)) {
        if (content.size() + count > std::size_t{4} << 30)
            throw std::length_error("the stream does not end");
        content += asText(std::span(piece).first(count));
    }
    return content;
}

void Descriptor::write(std::string_view content) const
{
    while (!content.empty())
        content.remove_prefix(
            checked(TEMP_FAILURE_RETRY(::write(m_number, content.data(), content.size()))));
}

void Descriptor::close()
{
    checked(::close(std::exchange(m_number, -1)));
}

FolderLock::FolderLock(const std::filesystem::path& folder)
try : m_folder(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    checked(TEMP_FAILURE_RETRY(::flock(m_folder.number(), LOCK_EX)));
} catch (const std::system_error& error) {
    throw Error(folder.string(), "cannot be locked: " + error.code().message(),
                "Check the path and its permissions");
}

void writeFile(const fs::path& path, std::string_view content, Flush flush)
try {
    if (fs::exists(path) && !fs::is_regular_file(path))
        writeInPlace(path, content);
    else
        replaceContent(fs::weakly_canonical(fs::absolute(path)), content, flush);
} catch (const std::system_error& error) {
    throwUnwritable(path, error);
}

void replaceFile(const fs::path& path, std::string_view content)
try {
    replaceContent(fs::absolute(path), content, Flush::ToDisk);
} catch (const std::system_error& error) {
    throwUnwritable(path, error);
}

void replaceWithLink(const fs::path& path, const fs::path& target)
try {
    replace(fs::absolute(path), Flush::ToDisk,
            [&](const fs::path& draft) { fs::create_symlink(target, draft); });
} catch (const std::system_error& error) {
    throwUnwritable(path, error);
}

bool isDraftName(std::string_view name)
{
    return name.starts_with(draftStart) && name.ends_with(draftEnd);
}

void finishWrites()
{
    drafting.lock();
}

std::optional<fs::path> pathWithin(const fs::path& folder, const fs::path& path)
{
    if (path.empty())
        return std::nullopt;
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

bool matchesGlob(const std::string& glob, const std::string& name, LetterCase letterCase)
{
    return ::fnmatch(glob.c_str(), name.c_str(),
                     letterCase == LetterCase::Ignored ? FNM_CASEFOLD : 0) == 0;
}

} // namespace deltascope::core
