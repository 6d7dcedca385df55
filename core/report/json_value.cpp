#include "core/report/json_value.h"

#include "core/base/error.h"
#include "core/base/exact.h"
#include "core/model/input.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

std::string jsonText(const Json& json, int indent)
{
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json pathJson(const std::string& path)
{
    const bool isAscii = std::ranges::all_of(path, [](unsigned char byte) { return byte < 128; });
    const bool isText = isAscii || Json::parse(jsonText(path)) == path;
    return isText ? Json(path) : Json(std::vector<std::uint8_t>(path.begin(), path.end()));
}

std::string pathOf(const ParsedJson& json)
{
    return json.is_string() ? json.get<std::string>()
                            : std::string(asText(json.get<std::vector<std::uint8_t>>()));
}

void readJsonFile(const std::filesystem::path& file, int format, std::string_view noun,
                  const std::function<void(const ParsedJson&)>& take)
{
    const std::string content = readFile(file);
    Index found = 0;
    try {
        const ParsedJson json = ParsedJson::parse(content);
        found = integerOf(json.at("format"), 1, std::numeric_limits<int>::max());
        if (found <= format)
            return take(json);
    } catch (const std::exception& error) {
        std::string_view detail = error.what();
        // The library leads its messages with a code in brackets.
        if (detail.starts_with("[json."))
            detail.remove_prefix(detail.find(' ') + 1);
        throw Error(file.string(), fmt::format("it is not a whole {} ({:.200})", noun, detail),
                    "Restore the file, or remove it and run again");
    }
    throw Error(file.string(),
                fmt::format("its format is {}, and this release reads up to {}", found, format),
                "Use a newer Deltascope");
}

bool readForeignJson(const std::filesystem::path& file,
                     const std::function<void(const ParsedJson&)>& take)
try {
    if (!isStoredFile(file))
        return false;
    take(ParsedJson::parse(readFile(file)));
    return true;
} catch (const std::exception&) {
    return false;
}

Exact numberOf(const ParsedJson& json)
{
    if (json.is_number_unsigned())
        return json.get<std::uint64_t>();
    return json.is_number_integer() ? Exact(json.get<std::int64_t>()) : Exact(json.get<double>());
}

Index integerOf(const ParsedJson& json, Index low, Index high)
{
    const Exact value = numberOf(json);
    if (value < low || value > high || !value.isWhole())
        throw std::invalid_argument(
            fmt::format("{} is no whole number from {} to {}", value.text(), low, high));
    return static_cast<Index>(value);
}

std::string checkedHash(std::string hash)
{
    if (hash.find_first_not_of("0123456789abcdef") != std::string::npos)
        throw std::invalid_argument("a hash is not hexadecimal");
    return hash;
}

void addReview(const Review& review, Json& json)
{
    if (review.isEmpty())
        return;
    json["decision"] = nameOf(review.decision);
    json["comment"] = review.comment;
    if (!review.reviewer.empty())
        json["reviewer"] = review.reviewer;
    if (!review.time.empty())
        json["decided"] = review.time;
    if (review.replaced)
        json["replaced_hash"] = *review.replaced;
}

Review reviewOf(const ParsedJson& json)
{
    using enum Decision;
    Review review{
        valueNamed(json.value("decision", "undecided"), std::array{Undecided, Approved, Rejected}),
        json.value("comment", ""), json.value("reviewer", ""), json.value("decided", "")};
    if (json.contains("replaced_hash"))
        review.replaced = checkedHash(json.at("replaced_hash"));
    return review;
}

} // namespace deltascope::core
