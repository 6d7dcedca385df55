#pragma once

#include "core/base/file.h"
#include "deltascope/kernels/buffer.h"

namespace deltascope::core {

/// One side of a comparison: a file, bytes in memory, or nothing. A file is opened once, so all
/// that is read and hashed comes from the same one. Copies share it. Safe on any thread.
class Input {
public:
    using Buffer = kernels::HostBuffer<std::uint8_t>;

    Input() = default;
    /// Opens a regular file, and reads anything else, such as a pipe or a GitFile, to its end. An
    /// empty path is nothing. Throws Error.
    explicit Input(const std::filesystem::path& path);
    /// A copy of `bytes`. `name` appears in messages.
    Input(std::string name, Bytes bytes);
    Input(std::string name, Buffer buffer);

    [[nodiscard]] bool isNothing() const { return !m_file && !m_buffer; }
    [[nodiscard]] const std::string& name() const { return m_name; }
    [[nodiscard]] Index size() const { return m_size; }
    [[nodiscard]] bool isInMemory() const { return !m_file; }
    /// Only if isInMemory().
    [[nodiscard]] Bytes bytes() const;

    // These throw Error if the file cannot be read or has become shorter.
    /// A copy that no later change to the file can harm.
    [[nodiscard]] Input inMemory() const;
    void copy(Index offset, std::span<std::uint8_t> into) const;
    /// Up to `count` bytes from `offset` on.
    [[nodiscard]] std::string text(Index offset, Index count) const;
    /// Empty for nothing, and for a pipe, whose bytes cannot be found again.
    [[nodiscard]] std::string hash() const;

private:
    std::string m_name;
    Index m_size = 0;
    bool m_wasPipe = false;
    std::shared_ptr<const Buffer> m_buffer;
    std::shared_ptr<const Descriptor> m_file;
};

/// All of a file or pipe. Throws Error.
[[nodiscard]] std::string readFile(const std::filesystem::path& path);

/// Whether it names a regular file or a GitFile, whose bytes can be read any number of times.
[[nodiscard]] bool isStoredFile(const std::filesystem::path& path);

/// A checkout that has not fetched its large files has a stand-in for each, which begins so.
inline constexpr std::string_view lfsPointerStart = "version https://git-lfs";

/// Up to `count` first bytes. Nothing unless it is a regular file that can be read: a named pipe is
/// not tried, as that would wait for ever.
[[nodiscard]] std::optional<std::string> startOfFile(const std::filesystem::path& path,
                                                     Index count);

/// Empty unless it is a regular file that can be read.
[[nodiscard]] std::string hashOfFile(const std::filesystem::path& path);

/// How arguments and stored results spell a side that has no file. Within the core, such a side
/// has an empty path.
inline constexpr const char* noFileName = "/dev/null";

[[nodiscard]] inline std::string sideFromText(const std::string& text)
{
    return text == noFileName ? "" : text;
}

[[nodiscard]] inline std::string sideText(const std::string& path)
{
    return path.empty() ? noFileName : path;
}

} // namespace deltascope::core
