#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace deltascope::core {

struct UnsupportedFormat {
    std::string_view name;
    std::string_view signature;  ///< The first bytes. Empty if the format has none of its own.
    std::string_view extensions; ///< Each is followed by a blank.
    std::string_view remedy = "Export the signals as CSV, NPY, NPZ or WAV";
};

/// The well-known format of signals, such as TDMS, that a file is in and that no
/// reader here takes. It goes by the file's first bytes, and for binary files by the extension too.
[[nodiscard]] std::optional<UnsupportedFormat>
unsupportedSignalFormat(std::string_view start, const std::filesystem::path& path);

} // namespace deltascope::core
