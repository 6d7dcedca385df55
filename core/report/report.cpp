#include "core/report/report.h"

#include "core/data/error.h"
#include "core/data/text.h"
#include "core/io/file.h"
#include "core/report/illustrate.h"
#include "core/report/pdf.h"

#include <ctime>

namespace deltascope::core {

namespace {

struct ReportKind {
    std::string extension;
    std::vector<Extra> extras;
    std::string (*render)(std::span<const PairResult>, const RunInfo&);
};

ReportKind kindOf(const std::filesystem::path& path)
{
    using enum Extra;
    const std::vector<ReportKind> kinds{
        {".html", {Regions, Diagnosis, Suggestion, Pictures}, htmlReport},
        {".pdf", {Regions, Diagnosis, Pictures}, pdfReport},
        {".xml", {Regions, Diagnosis, Suggestion}, junitReport},
        {".md", {Regions, Diagnosis, Suggestion}, markdownReport},
        {".csv", {Diagnosis}, csvReport},
        {".json", {Regions, Diagnosis, Suggestion}, jsonReport},
    };
    std::vector<std::string> extensions;
    for (const ReportKind& kind : kinds) {
        if (kind.extension == extensionOf(path))
            return kind;
        extensions.push_back(kind.extension);
    }
    throw Error(path.string(), "its extension names no kind of report",
                "End it with one of " + joined(extensions));
}

} // namespace

std::string_view version()
{
    return DELTASCOPE_VERSION;
}

std::string timestamp()
{
    const char* fixed = std::getenv("SOURCE_DATE_EPOCH");
    const std::time_t now =
        fixed ? static_cast<std::uint32_t>(std::strtoul(fixed, nullptr, 10)) : std::time(nullptr);
    std::tm parts{};
    std::string text(32, '\0');
    text.resize(std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts)));
    return text;
}

std::vector<Extra> extrasOfReport(const std::filesystem::path& path)
{
    return kindOf(path).extras;
}

void writeReport(const std::filesystem::path& path, std::span<const PairResult> results,
                 const RunInfo& info, const std::stop_token& stop)
{
    const ReportKind kind = kindOf(path);
    std::vector<PairResult> illustrated;
    if (kind.render == htmlReport) {
        illustrated.assign(results.begin(), results.end());
        illustrate(illustrated, info, stop);
        results = illustrated;
    }
    writeFile(path, kind.render(results, info));
}

} // namespace deltascope::core
