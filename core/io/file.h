#pragma once

#include "deltascope/kernels/buffer.h"

#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

namespace deltascope::core {

using Bytes = std::span<const std::uint8_t>;

[[nodiscard]] inline Bytes asBytes(std::string_view text)
{
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

[[nodiscard]] inline std::string_view asText(Bytes bytes)
{
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// A whole file or pipe, read rather than mapped, so that a later change to it does no harm.
class FileContent {
public:
    /// Throws Error if the path is absent, a folder or unreadable.
    explicit FileContent(const std::filesystem::path& path);

    [[nodiscard]] Bytes bytes() const { return {m_buffer.view().data, m_size}; }

private:
    kernels::HostBuffer<std::uint8_t> m_buffer;
    std::size_t m_size = 0;
};

/// Whether a written file must outlast a power cut too, which takes far longer.
enum class Flush { No, ToDisk };

/// Replaces the file in one step, so that a failure leaves what was there before. Creates missing
/// folders, follows a link, and writes straight into a device or pipe. Throws Error.
void writeFile(const std::filesystem::path& path, std::string_view content,
               Flush flush = Flush::No);

/// Waits for every writeFile() that is replacing a file, and blocks those to come. For a process
/// that is about to end, so that it leaves no draft behind.
void finishWrites();

/// The way from the folder to a path in or below it, judged by their names alone.
[[nodiscard]] std::optional<std::filesystem::path> pathWithin(const std::filesystem::path& folder,
                                                              const std::filesystem::path& path);

/// The extension in lower case, with its dot.
[[nodiscard]] std::string extensionOf(const std::filesystem::path& path);

/// The folder that holds the running program.
[[nodiscard]] std::filesystem::path programFolder();

} // namespace deltascope::core
