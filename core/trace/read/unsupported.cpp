#include "core/trace/read/unsupported.h"

#include "core/trace/read/read_trace.h"

#include <array>

namespace deltascope::core {

namespace {

using namespace std::string_view_literals;

struct UnsupportedFormat {
    std::string_view name;
    std::string_view signature;  ///< The first bytes. Empty if the format has none of its own.
    std::string_view extensions; ///< Each is followed by a blank.
};

constexpr auto unsupportedFormats = std::to_array<UnsupportedFormat>({
    {"MATLAB MAT", "MATLAB ", ".mat "},
    {"HDF5", "\x89HDF\r\n", ".h5 .hdf5 .hdf "},
    {"NetCDF", "CDF", ".nc "},
    {"NI TDMS", "TDSm", ".tdms "},
    {"ASAM MDF", "MDF     ", ".mdf .mf4 "},
    {"ASAM MDF", "UnFinMF ", ""},
    {"PX4 ULog", "ULog\x01", ".ulg "},
    {"Parquet", "PAR1", ".parquet "},
    {"Arrow", "ARROW1", ".arrow .feather "},
    {"SQLite", "SQLite format 3", ""},
    {"MCAP", "\x89MCAP", ".mcap "},
    {"ROS bag", "#ROSBAG", ".bag "},
    {"Vector BLF", "LOGG", ".blf "},
    {"Saleae capture", "<SALEAE>", ".sal "},
    {"SPICE raw", "Title:", ""},
    {"SPICE raw", "T\0i\0t\0l\0e\0:\0"sv, ""},
    {"Ogg", "OggS", ".ogg .opus "},
    {"Core Audio", "caff", ".caf "},
    {"Sun audio", ".snd", ".au "},
    {"Gzip", "\x1f\x8b\x08", ""},
    {"AIFF", "", ".aif .aiff .aifc "},
    {"Wave64", "", ".w64 "},
    {"MP3 and AAC", "", ".mp3 .aac .m4a "},
    {"Excel and OpenDocument", "", ".xlsx .xlsm .xls .ods "},
    {"EDF and BDF", "", ".edf .bdf "},
    {"Oscilloscope waveform", "", ".wfm .isf .trc "},
    {"OpenFAST binary", "", ".outb "},
    {"FST waveform", "", ".fst "},
    {"Python pickle", "", ".pkl .pickle "},
});

} // namespace

std::optional<std::string_view> unsupportedSignalFormat(std::string_view start,
                                                        const std::filesystem::path& path)
{
    // SPICE raw files and ROS bags start with many lines of text. A table may have any title.
    const bool spice = start.find("\nPlotname:") != std::string_view::npos;
    if (start.starts_with("Title:") ? !spice : isText(start) && !start.starts_with("#ROSBAG"))
        return std::nullopt;
    for (const UnsupportedFormat& format : unsupportedFormats) {
        if (!format.signature.empty() && start.starts_with(format.signature))
            return format.name;
    }
    const std::string extension = extensionOf(path) + ' ';
    for (const UnsupportedFormat& format : unsupportedFormats) {
        if (extension.size() > 1 && format.extensions.find(extension) != std::string_view::npos)
            return format.name;
    }
    return std::nullopt;
}

} // namespace deltascope::core
