#pragma once

#include "core/base/exact.h"
#include "core/model/result.h"

#include <nlohmann/json.hpp>

#include <functional>

/// What our stored JSON formats share. Slow to compile: keep it out of other headers.
namespace deltascope::core {

/// For writing, with keys in the order that we give them.
using Json = nlohmann::ordered_json;
/// For reading. An ordered object copies its members as it grows, recursively, which a deeply
/// nested file would turn into a stack overflow.
using ParsedJson = nlohmann::json;

inline constexpr int resultFormat = 1;

/// In the order of Diagnosis::Kind.
inline constexpr std::array diagnosisWords{
    "non_finite",  "rows_inserted", "rows_removed", "size_change", "hidden_colour",
    "alpha_only",  "offset",        "rounding",     "gain",        "channels_swapped",
    "flipped",     "moved",         "antialiasing", "delay",       "sign_flip",
    "ended_early", "noise",         "bias",         "noisier",     "layout",
    "units",       "renamed"};

/// On one line unless there is an indent. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string jsonText(const Json& json, int indent = -1);

/// A path as text, or as an array of its bytes if it is not UTF-8, which a JSON string must be.
[[nodiscard]] Json pathJson(const std::string& path);
[[nodiscard]] std::string pathOf(const ParsedJson& json);

/// Parses the file, checks that its "format" is no later than `format`, and calls `take`. Whatever
/// is amiss, in `take` too, becomes an Error that calls the file a `noun`.
void readJsonFile(const std::filesystem::path& file, int format, std::string_view noun,
                  const std::function<void(const ParsedJson&)>& take);

/// For another program's file, which may be anything. Returns whether `take` ran to its end.
bool readForeignJson(const std::filesystem::path& file,
                     const std::function<void(const ParsedJson&)>& take);

/// Throws std::invalid_argument unless it is a whole number from `low` to `high`.
[[nodiscard]] Index integerOf(const ParsedJson& json, Index low, Index high);
/// Long integers keep all their digits.
[[nodiscard]] Exact numberOf(const ParsedJson& json);

/// The value among `values` whose nameOf() is `word`. Throws std::invalid_argument.
template <class Enum, std::size_t N>
[[nodiscard]] Enum valueNamed(const std::string& word, const std::array<Enum, N>& values)
{
    for (const Enum value : values) {
        if (nameOf(value) == word)
            return value;
    }
    throw std::invalid_argument("unknown word '" + word + "'");
}

/// A hash may name a file. Throws std::invalid_argument unless it is hexadecimal.
[[nodiscard]] std::string checkedHash(std::string hash);

/// As the members "decision", "comment" and so on, where there is something to say.
void addReview(const Review& review, Json& json);
[[nodiscard]] Review reviewOf(const ParsedJson& json);

} // namespace deltascope::core
