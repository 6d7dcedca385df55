#pragma once

#include "core/engine/loaded_pair.h"

#include <mutex>

namespace deltascope::core {

/// One reference for several tests. It is read, hashed and decoded once, on first need, and
/// again if the file changes. All comparisons on the device share one upload of it. Safe on any
/// thread.
class SharedReference {
public:
    explicit SharedReference(std::filesystem::path path) : m_path(std::move(path)) {}

    /// As loadPair() with this reference. Throws Error.
    [[nodiscard]] LoadedPair pairWith(const Input& test, const Options& options,
                                      LoadSettings settings = {});

private:
    std::filesystem::path m_path;
    std::mutex m_mutex;
    std::filesystem::file_time_type m_written; ///< When the file that was read was written.
    std::optional<Input> m_input;
    std::string m_hash;
    std::optional<Image> m_image;
};

} // namespace deltascope::core
