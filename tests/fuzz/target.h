#pragma once

#include "core/base/error.h"

#include <filesystem>
#include <optional>
#include <random>
#include <vector>

/// What is fuzzed. Each target is a program fuzz-NAME, and a row of the test `fuzz`.
namespace deltascope::fuzz {

using Texts = std::vector<std::string>;

struct Target {
    /// Whether the product took the input. Any exception is a fault: a refusal is `false`.
    bool (*check)(std::string_view input) = nullptr;
    /// Inputs that the product takes.
    Texts (*seeds)() = nullptr;
    /// Blank-separated values at the edge of the format, for swapWord().
    std::string_view words;
};

extern const Target configTarget;
extern const Target decisionsTarget;
extern const Target labviewTarget;
extern const Target modelicaTarget;
extern const Target netpbmTarget;
extern const Target npyTarget;
extern const Target pngTarget;
extern const Target resultTarget;
extern const Target spiceTarget;
extern const Target textTarget;
extern const Target touchstoneTarget;
extern const Target vcdTarget;

/// Throws std::logic_error unless the promise is kept.
void expect(bool kept, std::string_view promise);

/// What `read` returns, or nothing if it refuses in an Error that names the `file`.
template <class Read>
auto unlessRefused(std::string_view file, Read read) -> std::optional<decltype(read())>
try {
    return read();
} catch (const core::Error& error) {
    expect(std::string_view(error.what()).find(file) != std::string_view::npos,
           std::string("the message names the file: ") + error.what());
    return std::nullopt;
}

/// The input with one of its values replaced by one of `words` or by another of its own, which
/// keeps the syntax of a text format whole far more often than changing bytes does.
[[nodiscard]] std::string swapWord(std::string input, std::string_view words,
                                   std::minstd_rand& random);

/// A folder that lasts as long as the process.
[[nodiscard]] const std::filesystem::path& scratchFolder();

} // namespace deltascope::fuzz
