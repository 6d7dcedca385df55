#pragma once

#include "core/trace/read/modules.h"

#include <mutex>

namespace deltascope::core {

[[nodiscard]] StoredArrays decodeMat(Bytes bytes);
[[nodiscard]] StoredArrays decodeHdf5(Bytes bytes);

/// A file's bytes under a path, since neither library reads from memory. While it lives, no other
/// thread uses the libraries, which keep global state.
class LibraryFile {
public:
    explicit LibraryFile(Bytes bytes);

    [[nodiscard]] std::string path() const { return m_file.path(); }

    /// The bytes of an array. Throws DecodeError if, with the arrays before it, that is more than
    /// the file can hold or than the limit.
    [[nodiscard]] Index claim(std::span<const Index> shape, Index elementBytes);

private:
    std::scoped_lock<std::mutex> m_turn;
    Descriptor m_file = Descriptor::inMemory();
    Index m_fileBytes;
    double m_claimed = 0;
};

} // namespace deltascope::core
