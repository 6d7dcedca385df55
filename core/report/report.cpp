#include "core/report/report.h"

#include "core/base/error.h"

namespace deltascope::core {

std::span<const ReportFormat> reportFormats()
{
    using enum Extra;
    static const std::vector<ReportFormat> formats{
        {".html",
         "Web page",
         {Regions, Diagnosis, Suggestion, Pictures},
         htmlReport,
         "Deltascope report</title>"},
        {".pdf", "PDF for sign-off", {Regions, Diagnosis, Pictures}, nullptr, "Deltascope report"},
        {".xml",
         "JUnit",
         {Regions, Diagnosis, Suggestion},
         junitReport,
         "<testsuites name=\"deltascope\""},
        {".md", "Markdown", {Regions, Diagnosis, Suggestion}, markdownReport, "### Deltascope: "},
        {".csv", "CSV", {Diagnosis}, csvReport, "name,verdict,kind,compared,"},
        {".json", "JSON", {Regions, Diagnosis, Suggestion}, jsonReport, "\"reference_folder\""},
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

bool isReport(const std::filesystem::path& path, std::string start)
{
    std::erase(start, '\0'); // A PDF has its title in UTF-16.
    return std::ranges::any_of(reportFormats(), [&](const ReportFormat& format) {
        return format.extension == extensionOf(path) &&
               start.find(format.mark) != std::string::npos;
    });
}

} // namespace deltascope::core
