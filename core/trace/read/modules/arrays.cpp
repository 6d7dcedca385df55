#include "core/trace/read/modules/arrays.h"

namespace deltascope::core {

namespace {

std::mutex libraries;

} // namespace

LibraryFile::LibraryFile(Bytes bytes) : m_turn(libraries), m_fileBytes(std::ssize(bytes))
{
    m_file.write(asText(bytes));
}

Index LibraryFile::claim(std::span<const Index> shape, Index elementBytes)
{
    // Deflate packs 1,032 bytes into one at best, and MATLAB stores whole doubles as single bytes.
    constexpr Index bestRatio = Index{1032} * 8;
    // HDF5 stores nothing of an array that was never written.
    constexpr Index alwaysAllowed = Index{64} << 20;
    double bytes = elementBytes;
    for (const Index length : shape)
        bytes *= static_cast<std::uint64_t>(length);
    m_claimed += bytes;
    if (!(m_claimed <= maxDecodedBytes))
        throw DecodeError("its arrays would take more than 16 GiB", "Save fewer of them");
    if (m_claimed > std::max(alwaysAllowed, m_fileBytes * bestRatio))
        throwDamaged("it is too short for the sizes that it states");
    return static_cast<Index>(bytes);
}

extern "C"
    [[gnu::visibility("default")]] const ArraysModule deltascopeModule{{}, decodeMat, decodeHdf5};

} // namespace deltascope::core
