#pragma once

#include "core/base/process.h"
#include "core/trace/samples.h"

/// libsndfile and ICU would slow every start, so each lives in a module that exports one of these.
namespace deltascope::core {

/// Interleaved frames.
struct Audio {
    Input::Buffer bytes;
    SignalType type;
    int bits = 0; ///< Of an integer sample in the file.
    int channels = 0;
    Index frames = 0;
    int rate = 0;
};

struct AudioModule : ModuleExports {
    /// Throws DecodeError.
    Audio (*decode)(Bytes bytes) = nullptr;
};

struct EncodingsModule : ModuleExports {
    /// A byte order mark outranks `encoding`. Throws DecodeError for an unknown one.
    std::string (*toUtf8)(std::string_view bytes, const std::string& encoding) = nullptr;
};

} // namespace deltascope::core
