#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace deltascope::core {

/// The name of the well-known format of signals, such as "HDF5", that a file is in and that no
/// reader here takes. It goes by the file's first bytes, and for binary files by the extension too.
[[nodiscard]] std::optional<std::string_view>
unsupportedSignalFormat(std::string_view start, const std::filesystem::path& path);

} // namespace deltascope::core
