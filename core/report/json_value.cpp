#include "core/report/json_value.h"

#include "core/data/error.h"
#include "core/io/file.h"

#include <fmt/core.h>

namespace deltascope::core {

std::string jsonText(const Json& json, int indent)
{
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void readJsonFile(const std::filesystem::path& file, int format, std::string_view noun,
                  const std::function<void(const Json&)>& take)
{
    const FileContent content(file);
    try {
        const Json json = Json::parse(asText(content.bytes()));
        if (const int found = json.at("format"); found != format)
            throw Error(file.string(),
                        fmt::format("its format is {}, and this release reads {}", found, format),
                        "Use a newer Deltascope");
        take(json);
    } catch (const Error&) {
        throw;
    } catch (const std::exception& error) {
        throw Error(file.string(), fmt::format("it is not a whole {} ({})", noun, error.what()),
                    "Restore the file, or remove it and run again");
    }
}

void addReview(const Review& review, Json& json)
{
    if (review == Review{})
        return;
    json["decision"] = nameOf(review.decision);
    json["comment"] = review.comment;
}

Review reviewOf(const Json& json)
{
    using enum Decision;
    return {
        valueNamed(json.value("decision", "undecided"), std::array{Undecided, Approved, Rejected}),
        json.value("comment", "")};
}

} // namespace deltascope::core
