#pragma once

#include "core/data/geometry.h"
#include "core/io/file.h"

namespace deltascope::core {

class Descriptor;

/// Bytes in memory, or in an open file that is read piece by piece. Copies share them.
class Source {
public:
    using Buffer = kernels::HostBuffer<std::uint8_t>;

    Source() = default;
    /// Opens a regular file, and reads anything else, such as a pipe, to its end. Throws Error.
    explicit Source(const std::filesystem::path& path);
    /// A copy of `bytes`. `name` appears in messages.
    Source(std::string name, Bytes bytes);
    Source(std::string name, Buffer buffer);

    [[nodiscard]] const std::string& name() const { return m_name; }
    [[nodiscard]] Index size() const { return m_size; }
    [[nodiscard]] bool isInMemory() const { return !m_file; }
    /// Only if isInMemory().
    [[nodiscard]] Bytes bytes() const;

    // These throw Error if the file cannot be read or has become shorter.
    [[nodiscard]] Source inMemory() const;
    void copy(Index offset, std::span<std::uint8_t> into) const;
    /// Up to `count` bytes from `offset` on.
    [[nodiscard]] std::string text(Index offset, Index count) const;

private:
    std::string m_name;
    Index m_size = 0;
    std::shared_ptr<const Buffer> m_buffer;
    std::shared_ptr<const Descriptor> m_file;
};

} // namespace deltascope::core
