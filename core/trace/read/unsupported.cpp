#include "core/trace/read/unsupported.h"

#include "core/trace/read/read_trace.h"

#include <array>

namespace deltascope::core {

namespace {

constexpr std::string_view mdfRemedy =
    "Export it as CSV with `MDF(path).export('csv', single_time_base=True)` of Python's asammdf";

constexpr auto unsupportedFormats = std::to_array<UnsupportedFormat>({
    {"HDF4", "\x0e\x03\x13\x01", ".hdf ", "Convert it to HDF5 with h4toh5"},
    {"Classic NetCDF", "CDF", ".nc ",
     "Convert it to NetCDF-4, which is HDF5, with `nccopy -k nc4`"},
    {"NI TDMS", "TDSm", ".tdms ",
     "Save it as .lvm in LabVIEW, or as HDF5 with `TdmsFile.read(path).as_hdf(new)` of Python's "
     "npTDMS"},
    {"ASAM MDF", "MDF     ", ".mdf .mf4 ", mdfRemedy},
    {"ASAM MDF", "UnFinMF ", "", mdfRemedy},
    {"PX4 ULog", "ULog\x01", ".ulg ", "Export its topics as CSV with ulog2csv, of Python's pyulog"},
    {"Parquet", "PAR1", ".parquet ",
     "Export it as CSV with `pandas.read_parquet(path).to_csv(new, index=False)`"},
    {"Arrow", "ARROW1", ".arrow .feather "},
    {"SQLite", "SQLite format 3", ""},
    {"MCAP", "\x89MCAP", ".mcap "},
    {"ROS bag", "#ROSBAG", ".bag "},
    {"Vector BLF", "LOGG", ".blf "},
    {"Saleae capture", "<SALEAE>", ".sal "},
    {"Ogg", "OggS", ".ogg .opus "},
    {"Core Audio", "caff", ".caf "},
    {"Sun audio", ".snd", ".au "},
    {"Gzip", "\x1f\x8b\x08", ""},
    {"AIFF", "", ".aif .aiff .aifc "},
    {"Wave64", "", ".w64 "},
    {"MP3 and AAC", "", ".mp3 .aac .m4a "},
    {"Excel and OpenDocument", "", ".xlsx .xlsm .xls .ods ",
     "Save the sheet as CSV, with File > Save As in the spreadsheet program"},
    {"EDF and BDF", "", ".edf .bdf "},
    {"Oscilloscope waveform", "", ".wfm .isf .trc "},
    {"OpenFAST binary", "", ".outb "},
    {"FST waveform", "", ".fst "},
    {"Python pickle", "", ".pkl .pickle "},
});

} // namespace

std::optional<UnsupportedFormat> unsupportedSignalFormat(std::string_view start,
                                                         const std::filesystem::path& path)
{
    // ROS bags start with many lines of text.
    if (isText(start) && !start.starts_with("#ROSBAG"))
        return std::nullopt;
    for (const UnsupportedFormat& format : unsupportedFormats) {
        if (!format.signature.empty() && start.starts_with(format.signature))
            return format;
    }
    const std::string extension = extensionOf(path) + ' ';
    for (const UnsupportedFormat& format : unsupportedFormats) {
        if (extension.size() > 1 && format.extensions.find(extension) != std::string_view::npos)
            return format;
    }
    return std::nullopt;
}

} // namespace deltascope::core
