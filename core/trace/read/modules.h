#pragma once

#include "core/trace/samples.h"

/// libsndfile and ICU would slow every start, so each lives in a module that exports one of these.
namespace deltascope::core {

/// Interleaved frames.
struct Audio {
    Source::Buffer bytes;
    SignalType type;
    int bits = 0; ///< Of an integer sample in the file.
    int channels = 0;
    Index frames = 0;
    int rate = 0;
};

struct AudioModule {
    static constexpr const char* file = "audio.so";
    /// Throws DecodeError.
    Audio (*decode)(Bytes bytes) = nullptr;
};

struct EncodingsModule {
    static constexpr const char* file = "encodings.so";
    /// A byte order mark outranks `encoding`. Throws DecodeError for an unknown one.
    std::string (*toUtf8)(std::string_view bytes, const std::string& encoding) = nullptr;
};

} // namespace deltascope::core
