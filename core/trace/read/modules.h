#pragma once

#include "core/base/process.h"
#include "core/model/attributes.h"
#include "core/model/npy_header.h"
#include "core/trace/samples.h"

/// Loading the libraries for audio, archives, arrays and encodings would slow every start, so they
/// live in modules, each of which exports one of these.
namespace deltascope::core {

/// Interleaved frames.
struct Audio {
    Input samples;
    SignalType type;
    int bits = 0; ///< Of an integer sample in the file.
    int channels = 0;
    Index frames = 0;
    int rate = 0;
    std::vector<Attribute> attributes;
    std::vector<std::string> notes;
};

struct AudioModule : ModuleExports {
    // Both throw DecodeError.
    Audio (*decodeWav)(Bytes bytes) = nullptr;
    Audio (*decodeFlac)(Bytes bytes) = nullptr;
};

struct ArchiveModule : ModuleExports {
    /// Every entry of a ZIP file, under its name there. Throws DecodeError.
    std::vector<Input> (*unzip)(Bytes bytes) = nullptr;
};

/// One array of a file that holds many.
struct StoredArray {
    std::string name; ///< With the groups or structures around it.
    NpyHeader header; ///< How `content` is laid out.
    Input content{};
    std::string unit{};
    /// In place of the content: its strings, or the rows of its matrix of letters.
    std::optional<std::vector<std::string>> texts{};
};

struct StoredArrays {
    std::vector<StoredArray> arrays;
    std::vector<Attribute> attributes;
};

struct ArraysModule : ModuleExports {
    // Both throw DecodeError, also for anything in the file that they cannot return.
    StoredArrays (*decodeMat)(Bytes bytes) = nullptr;
    StoredArrays (*decodeHdf5)(Bytes bytes) = nullptr;
};

struct EncodingsModule : ModuleExports {
    /// A byte order mark outranks `encoding`. Throws DecodeError for an unknown one.
    std::string (*toUtf8)(std::string_view bytes, const std::string& encoding) = nullptr;
};

} // namespace deltascope::core
