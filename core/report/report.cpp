#include "core/report/report.h"

#include "core/base/error.h"

namespace deltascope::core {

std::span<const ReportFormat> reportFormats()
{
    using enum Extra;
    static const std::vector<ReportFormat> formats{
        {".html", "Web page", {Regions, Diagnosis, Suggestion, Pictures}, htmlReport},
        {".pdf", "PDF for sign-off", {Regions, Diagnosis, Pictures}, nullptr},
        {".xml", "JUnit", {Regions, Diagnosis, Suggestion}, junitReport},
        {".md", "Markdown", {Regions, Diagnosis, Suggestion}, markdownReport},
        {".csv", "CSV", {Diagnosis}, csvReport},
        {".json", "JSON", {Regions, Diagnosis, Suggestion}, jsonReport},
    };
    return formats;
}

const ReportFormat& reportFormatOf(const std::filesystem::path& path)
{
    std::vector<std::string> extensions;
    for (const ReportFormat& format : reportFormats()) {
        if (format.extension == extensionOf(path))
            return format;
        extensions.push_back(format.extension);
    }
    throw Error(path.string(), "its extension names no kind of report",
                "End it with one of " + joined(extensions));
}

} // namespace deltascope::core
