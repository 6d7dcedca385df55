#pragma once

#include "core/base/bytes.h"

#include <filesystem>
#include <optional>

namespace deltascope::core {

/// Owns an open file. Every failure is a std::system_error.
class Descriptor {
public:
    /// Opens a file or a folder for reading.
    explicit Descriptor(const std::filesystem::path& path);
    /// Takes over what open() or the like has just returned.
    explicit Descriptor(int number);
    ~Descriptor();
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;

    /// A new file that lives in memory, for code that can only work through a path.
    [[nodiscard]] static Descriptor inMemory();

    [[nodiscard]] int number() const { return m_number; }
    /// A path that opens this very file again.
    [[nodiscard]] std::string path() const;
    /// Nothing unless it is a regular file.
    [[nodiscard]] std::optional<Index> size() const;

    /// Reads at `offset`, or without one at the current position. Returns 0 at the end.
    [[nodiscard]] Index read(std::span<std::uint8_t> into, std::optional<Index> offset = {}) const;
    /// From the current position to the end. Throws std::length_error beyond 4 GiB.
    [[nodiscard]] std::string readRest() const;
    void write(std::string_view content) const;
    /// Some file systems report a full disk only here.
    void close();

private:
    int m_number;
};

/// While it lives, other threads and processes wait for their own lock on the folder.
class FolderLock {
public:
    /// Throws Error.
    explicit FolderLock(const std::filesystem::path& folder);

private:
    Descriptor m_folder;
};

/// Whether a written file must outlast a power cut too, which takes far longer.
enum class Flush { No, ToDisk };

/// Replaces the file in one step, so that a failure leaves what was there before. Creates missing
/// folders, follows a link, and writes straight into a device or pipe. Throws Error.
void writeFile(const std::filesystem::path& path, std::string_view content,
               Flush flush = Flush::No);

/// Like writeFile() with Flush::ToDisk, except that a link is itself replaced, and the file that it
/// led to stays as it is.
void replaceFile(const std::filesystem::path& path, std::string_view content);

/// Makes `path` a symbolic link to `target`, in one step. Throws Error.
void replaceWithLink(const std::filesystem::path& path, const std::filesystem::path& target);

/// Whether this is the name that a new file has just before it takes its place. A process that was
/// killed may have left one.
[[nodiscard]] bool isDraftName(std::string_view name);

/// Waits for every writeFile() that is replacing a file, and blocks those to come. For a process
/// that is about to end, so that it leaves no draft behind.
void finishWrites();

/// Empty if it has been removed.
[[nodiscard]] inline std::filesystem::path currentFolder()
{
    std::error_code removed;
    return std::filesystem::current_path(removed);
}

/// The way from the folder to a path in or below it, judged by their names alone.
[[nodiscard]] std::optional<std::filesystem::path> pathWithin(const std::filesystem::path& folder,
                                                              const std::filesystem::path& path);

/// The extension in lower case, with its dot.
[[nodiscard]] std::string extensionOf(const std::filesystem::path& path);

[[nodiscard]] inline bool hasExtension(const std::filesystem::path& path,
                                       std::initializer_list<std::string_view> extensions)
{
    return std::ranges::count(extensions, extensionOf(path)) > 0;
}

enum class LetterCase { Matters, Ignored };

/// Whether the name fits a shell's pattern of *, ? and [...].
[[nodiscard]] bool matchesGlob(const std::string& glob, const std::string& name,
                               LetterCase letterCase = LetterCase::Matters);

} // namespace deltascope::core
